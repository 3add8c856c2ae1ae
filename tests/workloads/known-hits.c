// SPDX-License-Identifier: MIT
/*
 * known-hits AMOUNT
 *
 * AMOUNT times each: writes the word at 0x10000000, reads the word after it,
 * and calls getppid().
 */
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define ADDRESS ((void *)0x10000000)

int main(int argc, char **argv)
{
	volatile uint64_t *words;

	if (argc != 2)
		errx(2, "usage: known-hits AMOUNT");
	words = mmap(ADDRESS, 2 * sizeof(*words), PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	if (words != ADDRESS)
		err(1, "mmap");
	for (unsigned long i = strtoul(argv[1], NULL, 10); i; i--)
		words[0] = words[1] + getppid();
	return 0;
}
