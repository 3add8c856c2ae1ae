// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "plan.h"

unsigned long stress_size(unsigned long brief, unsigned long full)
{
	const char *form = getenv("STRESS");

	return form && !strcmp(form, "full") ? full : brief;
}

unsigned int stress_seed(void)
{
	const char *seed = getenv("SEED");

	return seed ? strtoul(seed, NULL, 10) : 1;
}
