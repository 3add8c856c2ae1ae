// SPDX-License-Identifier: MIT
/*
 * Usage: scatter-pages NUMBER
 *
 * Reads so many pages, spread over a terabyte, and prints its peak of resident
 * memory in KiB.  They are all the page of zeroes, and so add nothing to that.
 * It is built with the hooks for exact counts.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define TERABYTE (1UL << 40)

int main(int argc, char **argv)
{
	unsigned long nr_pages = argc == 2 ? strtoul(argv[1], NULL, 0) : 0;
	unsigned long page_size = sysconf(_SC_PAGESIZE);
	unsigned int seed = 1;
	struct rusage usage;
	char *mapping;

	if (!nr_pages || nr_pages > TERABYTE / page_size)
		errx(2, "usage: scatter-pages NUMBER");
	mapping = mmap(NULL, TERABYTE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (mapping == MAP_FAILED)
		err(1, "mmap");
	madvise(mapping, TERABYTE, MADV_NOHUGEPAGE);

	for (unsigned long i = 0, gap = TERABYTE / page_size / nr_pages; i < nr_pages; i++)
		if (((volatile char *)mapping)[(i * gap + rand_r(&seed) % gap) * page_size])
			errx(1, "a new page is not zero");
	getrusage(RUSAGE_SELF, &usage);
	printf("%ld\n", usage.ru_maxrss);
	return 0;
}
