// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checkup/work.h"

#define INSTRUCTIONS_PER_TURN 2

static int run_loop(uint64_t nr_instructions)
{
	uint64_t turns = nr_instructions / INSTRUCTIONS_PER_TURN;

#if defined(__aarch64__)
	__asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc");
#elif defined(__x86_64__)
	__asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
#else
	if (turns)
		return -EOPNOTSUPP;
#endif
	return 0;
}

static int touch_pages(uint64_t nr_pages)
{
	size_t page = sysconf(_SC_PAGESIZE), size = nr_pages * page;
	char *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return -errno;
	/* A huge page would serve many with one fault.  This fails only where there are none. */
	madvise(area, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page)
		((volatile char *)area)[offset] = 1;
	munmap(area, size);
	return 0;
}

/* Some CPUs count an instruction more for each interrupt. */
const struct known_work known_loop = {
	.event = "instructions:u",
	.perform = run_loop,
	.amount = 1000000,
	.tolerance = 100,
};

const struct known_work known_faults = {
	.event = "page-faults:u",
	.perform = touch_pages,
	.amount = 250,
};
