// SPDX-License-Identifier: MIT
#include "scenario.h"

int plugin_run(int nr_steps);

static int total;

static TRACED void plugin_step(int n)
{
	total += n;
}

static TRACED __attribute__((constructor)) void plugin_start(void)
{
	total = 1000;
}

TRACED int plugin_run(int nr_steps)
{
	for (int i = 0; i < nr_steps; i++)
		plugin_step(i);
	return total;
}
