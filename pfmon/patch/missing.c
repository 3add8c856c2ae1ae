// SPDX-License-Identifier: MIT
/* Stands in for x86_64.c where there is no Capstone. */
#include <errno.h>

#include "patch/machine.h"

static int refuse(size_t *decoder)
{
	return -ENOTSUP;
}

const struct machine machine_x86_64 = { .open = refuse };
