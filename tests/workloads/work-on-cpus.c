// SPDX-License-Identifier: MIT
/*
 * work-on-cpus CPU AMOUNT [CPU AMOUNT]...
 *
 * One thread that moves to each CPU in turn, and there retires AMOUNT user
 * instructions (a multiple of 1000).
 */
#include <ctype.h>
#include <err.h>
#include <sched.h>
#include <stdlib.h>

#include "support/loop.h"

static uint64_t number(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end)
		errx(2, "'%s' is not a number", text);
	return value;
}

static void move_to(const char *cpu)
{
	size_t index = number(cpu);
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(index, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		err(1, "cannot move to CPU %s", cpu);
}

int main(int argc, char **argv)
{
	if (argc < 3 || argc % 2 == 0)
		errx(2, "usage: work-on-cpus CPU AMOUNT [CPU AMOUNT]...");
	for (int i = 1; i < argc; i += 2) {
		move_to(argv[i]);
		loop_instructions(number(argv[i + 1]));
	}
	return 0;
}
