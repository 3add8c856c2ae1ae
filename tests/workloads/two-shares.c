// SPDX-License-Identifier: MIT
/*
 * two-shares instructions|faults FIRST SECOND
 *
 * Retires so many user instructions (multiples of 1000), or takes so many page
 * faults, in first_share() and then in second_share().
 */
#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/faults.h"
#include "support/loop.h"

/* Each keeps its own code, with all the work in it. */
#define SHARE(name)                                                                    \
	static __attribute__((noipa, flatten)) void name(bool faults, uint64_t amount) \
	{                                                                              \
		if (faults)                                                            \
			touch_new_pages(amount);                                       \
		else                                                                   \
			loop_instructions(amount);                                     \
	}

SHARE(first_share)
SHARE(second_share)

int main(int argc, char **argv)
{
	bool faults;

	if (argc != 4)
		errx(2, "usage: two-shares instructions|faults FIRST SECOND");
	faults = !strcmp(argv[1], "faults");
	first_share(faults, strtoull(argv[2], NULL, 10));
	second_share(faults, strtoull(argv[3], NULL, 10));
	return 0;
}
