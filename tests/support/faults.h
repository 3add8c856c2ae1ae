/* SPDX-License-Identifier: MIT */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include <err.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Takes exactly @nr_pages page faults at user level, once its own code is paged in. */
static inline void touch_new_pages(uint64_t nr_pages)
{
	size_t page_size = sysconf(_SC_PAGESIZE);
	size_t size = nr_pages * page_size;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		err(1, "mmap");
	/* One huge page would take the place of many faults. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page_size)
		((volatile char *)pages)[offset] = 1;
	munmap(pages, size);
}

#endif
