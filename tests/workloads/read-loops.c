// SPDX-License-Identifier: MIT
/*
 * Usage: read-loops random|stream MILLIONS
 *
 * Reads five arrays of 16 MiB: at random, with shares of 80, 15, 4, 1 and 0%, or in order.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NR_ARRAYS 5
#define NR_WORDS  (2L << 20)

static long read_at_random(long *const *arrays, long nr)
{
	const long *first = arrays[0], *second = arrays[1], *third = arrays[2], *fourth = arrays[3];
	uint64_t state = 1;
	long sum = 0;

	while (nr--) {
		unsigned int percent;

		state ^= state << 13;
		state ^= state >> 7;
		state ^= state << 17;
		percent = (state >> 32) % 100;
		sum += (percent < 80 ? first :
			percent < 95 ? second :
			percent < 99 ? third :
				       fourth)[state % NR_WORDS];
	}
	return sum;
}

static long read_in_order(long *const *arrays, long nr)
{
	long sum = 0;

	for (long pass = 0; pass < nr / NR_WORDS; pass++) {
		const long *words = arrays[pass % NR_ARRAYS];

		for (long i = 0; i < NR_WORDS; i++)
			sum += words[i];
	}
	return sum;
}

int main(int argc, char **argv)
{
	long *arrays[NR_ARRAYS], nr;

	if (argc != 3)
		return 2;
	for (int i = 0; i < NR_ARRAYS; i++) {
		arrays[i] = malloc(NR_WORDS * sizeof(long));
		if (!arrays[i])
			abort();
		memset(arrays[i], 1, NR_WORDS * sizeof(long));
	}
	nr = strtol(argv[2], NULL, 0) * 1000000;
	printf("%ld\n", (strcmp(argv[1], "random") ? read_in_order : read_at_random)(arrays, nr));
	for (int i = 0; i < NR_ARRAYS; i++)
		free(arrays[i]);
	return 0;
}
