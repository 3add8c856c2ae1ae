// SPDX-License-Identifier: MIT
/*
 * Usage: area-work SCENE
 *
 * Writes once to each of a known number of fresh pages, in every kind of area.  So its exact
 * accesses and its first touches are the same.  It is built with the hooks for exact counts.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <pmu/region.h>

#define SITE __attribute__((noinline))

#define PAGE	   4096L
#define SIZE	   (256 * PAGE)
#define NR_THREADS 4

_Alignas(PAGE) char table[SIZE], unused[SIZE];
__thread char own[16 * PAGE];
void *volatile escaped;

/* The first page is left out, since an allocator may have used it. */
static void touch(volatile char *bytes, long nr_pages)
{
	madvise((void *)(((uintptr_t)bytes + PAGE) & -PAGE), nr_pages * PAGE, MADV_DONTNEED);
	for (long i = 1; i <= nr_pages; i++)
		bytes[i * PAGE] = 1;
}

static char *checked(void *memory)
{
	if (!memory || memory == MAP_FAILED)
		abort();
	return escaped = memory;
}

#define MAP(place, size, flags, fd) \
	checked(mmap(place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | (flags), fd, 0))

static SITE char *first_block(size_t size)
{
	return checked(malloc(size));
}

static SITE char *second_block(size_t size)
{
	return checked(calloc(size, 1));
}

static SITE char *grown_block(char *block)
{
	return checked(realloc(block, 2 * SIZE));
}

static SITE char *first_mapping(void)
{
	return MAP(NULL, SIZE, MAP_ANONYMOUS, -1);
}

static SITE char *second_mapping(char *place, size_t size)
{
	return MAP(place, size, MAP_ANONYMOUS | MAP_FIXED, -1);
}

static void statics(void)
{
	touch(table, 10);
}

static void blocks(void)
{
	char *block = first_block(16 * PAGE);
	uintptr_t address = (uintptr_t)block;

	touch(block, 10);
	free(block);
	block = first_block(16 * PAGE);
	touch(block + 10 * PAGE, 2);
	block = grown_block(block);
	touch(block, 30);
	free(block);
	block = second_block(16 * PAGE);
	printf("%s\n", (uintptr_t)block == address ? "reused" : "elsewhere");
	touch(block, 7);
	free(block);
}

static void mappings(void)
{
	char *start = first_mapping(), *moved;
	int fd = open("mapped file", O_RDWR | O_CREAT, 0600);

	touch(start, 10);
	touch(second_mapping(start + 100 * PAGE, 8 * PAGE), 5);
	touch(start + 200 * PAGE, 3);
	moved = checked(mremap(start, 100 * PAGE, 4 * SIZE, MREMAP_MAYMOVE));
	touch(moved + 2 * SIZE, 20);
	munmap(moved, 4 * SIZE);
	if (ftruncate(fd, SIZE))
		abort();
	touch(MAP(moved, SIZE, MAP_FIXED, fd), 6);
}

static void names(void)
{
	char *block = first_block(SIZE);

	pmu_memory_name("halo", block + 100 * PAGE, 20 * PAGE);
	pmu_memory_name("halo", table, 20 * PAGE);
	pmu_memory_name("idle", table + 100 * PAGE, 1);
	touch(block + 95 * PAGE, 10);
	touch(table, 3);
	pmu_memory_forget(table, SIZE);
	touch(table + 10 * PAGE, 2);
	free(block);
	touch(second_block(SIZE) + 110 * PAGE, 5);
}

static void *use_stack(void *result)
{
	static int nr_started;
	char local[32 * PAGE];

	*(int *)result = gettid();
	touch(checked(local), 10);
	escaped = NULL;
	touch(own + 4 * PAGE * nr_started++, 3);
	return result;
}

/* The second thread gets the stack that the first has left. */
static void stacks(void)
{
	touch(own, 2);
	for (int i = 0, tid; i < 2; i++) {
		pthread_t thread;
		void *result;

		if (pthread_create(&thread, NULL, use_stack, &tid) ||
		    pthread_join(thread, &result) || result != &tid)
			abort();
		printf("%d\n", tid);
	}
}

/* The parent has freed the block before the child uses it. */
static void family(void)
{
	char *block = first_block(SIZE), byte;
	int ends[2];

	if (pipe(ends))
		abort();
	if (!fork()) {
		close(ends[1]);
		touch(block, 10 + read(ends[0], &byte, 1));
		execl("/proc/self/exe", "area-work", "statics", NULL);
		abort();
	}
	free(block);
	touch(second_block(SIZE), 4);
	close(ends[1]);
	wait(NULL);
}

static void *churn(void *unused_argument)
{
	for (int i = 0; i < 5000; i++) {
		volatile char *block = malloc(24 + i % 100), *other = second_block(40);

		block[23 + i % 100] = other[0];
		other[39] = block[0] = 1;
		free((void *)block);
		free((void *)other);
	}
	return NULL;
}

static void crowd(void)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		if (pthread_create(&threads[i], NULL, churn, NULL))
			abort();
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "statics", statics }, { "blocks", blocks }, { "mappings", mappings },
		{ "names", names },	{ "stacks", stacks }, { "family", family },
		{ "crowd", crowd },
	};

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	for (size_t i = 0; argc == 2 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	fputs("usage: area-work SCENE\n", stderr);
	return 2;
}
