// SPDX-License-Identifier: MIT
/*
 * Usage: two-nodes SCENARIO
 *
 * Places and uses memory in known ways.  With two nodes, the first CPU is on one and the last
 * on the other.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE	 4096
#define NR_PAGES 256
#define SIZE	 ((size_t)NR_PAGES * PAGE)
#define HUGE	 ((size_t)2 << 20)

#define PAGES __attribute__((aligned(PAGE), used))
#define NAMED __attribute__((noinline))

static char misplaced[SIZE] PAGES, well_placed[SIZE] PAGES;
static cpu_set_t allowed;

static void go_to(int node)
{
	cpu_set_t one;
	int cpu = node ? CPU_SETSIZE - 1 : 0;

	while (!CPU_ISSET(cpu, &allowed))
		cpu += node ? -1 : 1;
	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	if (sched_setaffinity(0, sizeof(one), &one))
		err(1, "sched_setaffinity");
}

static void touch(volatile char *data, size_t nr_pages)
{
	for (size_t i = 0; i < nr_pages; i++)
		data[i * PAGE + PAGE / 2] = 1;
}

static long cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void use(const volatile char *one, const volatile char *other, long ms)
{
	for (long end = cpu_ms() + ms; cpu_ms() < end;)
		for (size_t i = 0; i < 64 * SIZE; i += PAGE) {
			one[i % SIZE];
			other[i % SIZE];
		}
}

static char *map(size_t size)
{
	char *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (data == MAP_FAILED)
		err(1, "mmap");
	return data;
}

static void place(void)
{
	madvise(misplaced, SIZE, MADV_NOHUGEPAGE);
	madvise(well_placed, SIZE, MADV_NOHUGEPAGE);
	go_to(0);
	touch(misplaced, NR_PAGES);
	go_to(1);
	touch(well_placed, NR_PAGES);
}

static void run_remote(void)
{
	place();
	use(misplaced, well_placed, 1000);
}

static void run_migrate(void)
{
	unsigned long second_node = 2;

	run_remote();
	if (syscall(SYS_mbind, misplaced, SIZE, MPOL_BIND, &second_node, 3, MPOL_MF_MOVE))
		err(1, "mbind");
	use(misplaced, well_placed, 1000);
}

static void run_quick_exit(void)
{
	place();
	_exit(0);
}

static void run_exec(void)
{
	place();
	execvp("true", (char *[]){ "true", NULL });
	err(1, "true");
}

static NAMED void on_first_node(void)
{
	char *block = malloc(SIZE);

	go_to(0);
	touch(block, 100);
	free(block);
}

static NAMED void on_second_node(void)
{
	char *data = map(SIZE);

	go_to(1);
	touch(data, 200);
	munmap(data, SIZE);
}

/* Both are likely to have the same address. */
static void run_unmap(void)
{
	on_first_node();
	on_second_node();
}

/* Reading maps the page of zeroes, and a fork makes the pages fault a third time. */
static void run_refault(void)
{
	madvise(misplaced, SIZE, MADV_NOHUGEPAGE);
	use(misplaced, misplaced, 1);
	touch(misplaced, NR_PAGES);
	if (!fork())
		_exit(0);
	wait(NULL);
	touch(misplaced, NR_PAGES);
}

static void print_file(const char *path)
{
	FILE *file = fopen(path, "r");

	for (int c; file && (c = getc(file)) != EOF;)
		putchar(c);
}

static void run_huge(void)
{
	static char huge[2 * HUGE] PAGES;
	char *start = huge + (-(size_t)huge & (HUGE - 1));

	madvise(start, HUGE, MADV_HUGEPAGE);
	touch(start, 1);
	touch(start, HUGE / PAGE);
	print_file("/proc/self/smaps_rollup");
}

static void run_read(void)
{
	madvise(misplaced, SIZE, MADV_NOHUGEPAGE);
	if (read(open("/dev/zero", O_RDONLY), misplaced, SIZE) != SIZE)
		err(1, "read");
}

/* Uses 100 pages of the file "data" once, and 30 in a child. */
static void run_file(void)
{
	int fd = open("data", O_RDWR | O_CREAT, 0600);
	char *data = ftruncate(fd, SIZE) ?
			     MAP_FAILED :
			     mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);

	if (data == MAP_FAILED)
		err(1, "data");
	if (!fork()) {
		touch(data, 30);
		_exit(0);
	}
	touch(data, 100);
	wait(NULL);
	/* Each interval would add them again, if their bits were not cleared. */
	usleep(300000);
}

static void *succeed(void *first_thread)
{
	pthread_join((pthread_t)first_thread, NULL);
	touch(misplaced, NR_PAGES);
	usleep(120000);
	touch(misplaced, NR_PAGES);
	exit(0);
}

/* Uses pages after the first thread has exited; twice, since a look may miss what it meets. */
static void run_successor(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, succeed, (void *)pthread_self()))
		errx(1, "cannot create a thread");
	pthread_exit(NULL);
}

/* A namespace's first process gives up its memory, but is no zombie until the others are reaped. */
static void run_slow_exit(void)
{
	int gate[2];
	char byte;

	if (pipe(gate) || unshare(CLONE_NEWUSER | CLONE_NEWPID))
		err(1, "unshare");
	if (!fork()) {
		close(gate[1]);
		_exit(read(gate[0], &byte, 1) != 0);
	}
	if (!fork())
		_exit(0);
	close(gate[1]);
	usleep(250000);
	while (wait(NULL) > 0)
		;
}

static void run_undumpable(void)
{
	prctl(PR_SET_DUMPABLE, 0);
	usleep(250000);
}

static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = {
	{ "exit", place },
	{ "_exit", run_quick_exit },
	{ "exec", run_exec },
	{ "unmap", run_unmap },
	{ "remote", run_remote },
	{ "migrate", run_migrate },
	{ "refault", run_refault },
	{ "huge", run_huge },
	{ "read", run_read },
	{ "file", run_file },
	{ "successor", run_successor },
	{ "slow-exit", run_slow_exit },
	{ "undumpable", run_undumpable },
};

int main(int argc, char **argv)
{
	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (size_t i = 0; argc == 2 && i < sizeof(scenarios) / sizeof(*scenarios); i++)
		if (!strcmp(argv[1], scenarios[i].name)) {
			scenarios[i].run();
			return 0;
		}
	errx(2, "usage: two-nodes SCENARIO");
}
