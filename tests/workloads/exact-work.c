// SPDX-License-Identifier: MIT
/*
 * Usage: exact-work SCENE NUMBER
 *
 * Makes known numbers of accesses.  It is built with the hooks for exact counts.
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define SITE __attribute__((noinline))

#define PAGE	   4096L
#define WORDS	   (PAGE / sizeof(long))
#define NR_WORDS   (256 * WORDS)
#define NR_THREADS 4

long eighty[NR_WORDS], fifteen[NR_WORDS], four[NR_WORDS], one[NR_WORDS], none[NR_WORDS];
long shared[NR_WORDS], in_handler[4];
char left[3], right[3];
void *volatile escaped;

static void read_words(const volatile long *words, size_t nr_words, long times)
{
	for (long i = 0; i < times; i++)
		(void)words[i * 7919 % nr_words];
}

static void write_words(volatile long *words, size_t nr_words, long times)
{
	for (long i = 0; i < times; i++)
		words[i * 7919 % nr_words] = i;
}

static void shares(long nr)
{
	read_words(eighty, NR_WORDS, 60 * nr);
	write_words(eighty, NR_WORDS, 20 * nr);
	read_words(fifteen, NR_WORDS, 15 * nr);
	write_words(four, NR_WORDS, 4 * nr);
	read_words(one, NR_WORDS, nr);
}

static void neighbours(long nr)
{
	for (long i = 0; i < nr; i++) {
		((volatile char *)left)[i % 3] = 1;
		((volatile char *)right)[i % 3]++;
	}
}

static SITE long *first_site(size_t size)
{
	return escaped = malloc(size);
}

static SITE long *second_site(size_t size)
{
	return escaped = calloc(1, size);
}

static void *free_block(void *block)
{
	free(block);
	return NULL;
}

/* Blocks of all sizes take each other's addresses, and some are freed by another thread. */
static void reuse(long nr)
{
	for (long i = 0; i < nr; i++) {
		size_t nr_words = 2L << i % 16;
		long *block = first_site(nr_words * sizeof(long));
		pthread_t thread;

		write_words(block, nr_words, 300);
		if (i % 5 || pthread_create(&thread, NULL, free_block, block))
			free(block);
		else
			pthread_join(thread, NULL);
		block = second_site(nr_words * sizeof(long));
		read_words(block, nr_words, 200);
		free(block);
	}
}

static void *work(void *nr)
{
	read_words(shared, NR_WORDS, (long)nr);
	for (long i = 0; i < (long)nr; i++)
		__atomic_fetch_add(&one[0], 1, __ATOMIC_RELAXED);
	return NULL;
}

/* The second round inherits the first's counters. */
static void threads(long nr)
{
	pthread_t workers[NR_THREADS];

	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < NR_THREADS; i++)
			pthread_create(&workers[i], NULL, work, (void *)nr);
		for (int i = 0; i < NR_THREADS; i++)
			pthread_join(workers[i], NULL);
	}
	printf("%ld\n", one[0]);
}

static void family(long nr)
{
	read_words(shared, NR_WORDS, nr);
	if (fork()) {
		wait(NULL);
		return;
	}
	write_words(shared, NR_WORDS, nr);
	execl("/proc/self/exe", "exact-work", "shares", "1", NULL);
}

static void killed(long nr)
{
	shares(nr);
	raise(SIGKILL);
}

static long *map_terabyte(void)
{
	long *words = mmap(NULL, 1L << 40, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
			   -1, 0);

	if (words == MAP_FAILED)
		exit(1);
	return words;
}

/* These pages all want the same row of a table. */
static void clashes(long nr)
{
	const volatile long *words = map_terabyte();

	for (long i = 0; i < nr; i++)
		(void)words[(i % 200 << 20) * WORDS];
}

static void scattered(long nr)
{
	const volatile long *words = map_terabyte();

	for (long i = 0; i < nr; i++)
		(void)words[i * 2654435761 % (1 << 28) * WORDS];
}

static void handle(int signal)
{
	((volatile long *)in_handler)[0]++;
}

/* The handler mostly interrupts the tracer, since the neighbours share a page. */
static void signals(long nr)
{
	const struct itimerval often = { { 0, 200 }, { 0, 200 } };
	long nr_reads = 1, nr_rounds = 0;

	neighbours(1);
	signal(SIGALRM, handle);
	setitimer(ITIMER_REAL, &often, NULL);
	for (; ((volatile long *)in_handler)[0] < nr; nr_reads++, nr_rounds++)
		neighbours(100);
	signal(SIGALRM, SIG_IGN);
	nr = ((volatile long *)in_handler)[0];
	printf("%ld %ld %ld\n", nr + nr_reads + 1, nr, 100 * nr_rounds + 1);
}

static void as_if_alone(long nr)
{
	int lowest = dup(0);

	close(lowest);
	errno = EDOM;
	shares(nr);
	printf("%d %d\n", *(volatile int *)&errno == EDOM, dup(0) == lowest);
}

static const struct {
	const char *name;
	void (*play)(long nr);
} scenes[] = {
	{ "shares", shares },	  { "neighbours", neighbours }, { "reuse", reuse },
	{ "threads", threads },	  { "family", family },		{ "killed", killed },
	{ "clashes", clashes },	  { "scattered", scattered },	{ "signals", signals },
	{ "alone", as_if_alone },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < sizeof(scenes) / sizeof(*scenes); i++)
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play(strtol(argv[2], NULL, 0));
			return 0;
		}
	fputs("usage: exact-work SCENE NUMBER\n", stderr);
	return 2;
}
