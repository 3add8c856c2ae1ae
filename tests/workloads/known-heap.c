// SPDX-License-Identifier: MIT
/*
 * Usage: known-heap SCENE [AMOUNT]
 *
 * Allocates, frees and leaks amounts that are known by function.
 */
#include <alloca.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Each keeps its name, and its frame. */
#ifdef __clang__
#define NAMED static __attribute__((noinline, disable_tail_calls))
#else
#define NAMED static __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

#define NR_PAIRS 3
#define NR_SLOTS 64

/* It leaks on purpose, and raises its signal outside malloc(). */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc,bugprone-signal-handler) */

static long amount;

/* The compiler may not remove the allocation, or know what it gave. */
static void *used(void *block)
{
	__asm__ volatile("" : "+r"(block) : : "memory");
	return block;
}

static void check(int condition)
{
	if (!condition)
		exit(EXIT_FAILURE);
}

NAMED void leak_some(void)
{
	for (int i = 0; i < 10; i++) {
		void *block = used(malloc(100));

		if (i >= 3)
			free(block);
	}
}

NAMED void leak_each_kind(void)
{
	void *block;

	used(calloc(3, 1));
	used(realloc(used(NULL), 20));
	used(reallocarray(used(NULL), 10, 10));
	used(memalign(64, 1000));
	used(aligned_alloc(16, 10000));
	used(valloc(100000));
	used(pvalloc(1000000));
	check(!posix_memalign(&block, 32, 10000000));
}

NAMED void leak_through_libc(void)
{
	char *text;

	used(strdup(used("123456789")));
	check(asprintf(&text, "%d", 1234) == 4);
	free(text);
}

NAMED void *grow(void *block)
{
	return used(realloc(block, 5000));
}

NAMED void start_small(void)
{
	grow(used(malloc(50)));
}

NAMED void fail_to_grow(void)
{
	void *kept = used(malloc(70)), *freed = used(malloc(7));
	size_t huge = (uintptr_t)used((void *)(SIZE_MAX / 2));

	errno = 0;
	check(!realloc(used(kept), huge) && errno == ENOMEM);
	check(!realloc(used(freed), huge) && !used(malloc(huge)));
	check(!realloc(freed, (uintptr_t)used(NULL)));
}

NAMED void keep_errno(void)
{
	errno = EDOM;
	free(used(malloc(1)));
	check(errno == EDOM);
}

static void *held;

NAMED void hold_to_the_end(void)
{
	held = malloc(33);
}

static __attribute__((destructor)) void let_go(void)
{
	free(held);
}

NAMED void use_libc(void)
{
	setlocale(LC_ALL, "C.UTF-8");
	localtime(&(time_t){ 0 });
	puts("done");
}

static void kinds(void)
{
	keep_errno();
	leak_some();
	leak_each_kind();
	leak_through_libc();
	start_small();
	fail_to_grow();
	hold_to_the_end();
	use_libc();
}

/* Blocks go from one thread to another, and their addresses come back. */
static struct channel {
	void *slots[NR_SLOTS];
	sem_t full, empty;
} channels[NR_PAIRS];

static pthread_key_t key;

NAMED void *produce(void *data)
{
	struct channel *channel = data;

	for (long i = 0; i < amount; i++) {
		sem_wait(&channel->empty);
		channel->slots[i % NR_SLOTS] = malloc(2000);
		sem_post(&channel->full);
	}
	return NULL;
}

/* It leaks one block in a hundred. */
NAMED void *consume(void *data)
{
	struct channel *channel = data;

	pthread_setspecific(key, malloc(11));
	used(strerror(-1)); /* libc frees its text after all destructors */
	for (long i = 0; i < amount; i++) {
		sem_wait(&channel->full);
		if (i % 100)
			free(channel->slots[i % NR_SLOTS]);
		sem_post(&channel->empty);
	}
	return NULL;
}

static void threads(void)
{
	pthread_t ids[NR_PAIRS][2];

	check(!pthread_key_create(&key, free));
	for (int i = 0; i < NR_PAIRS; i++) {
		sem_init(&channels[i].full, 0, 0);
		sem_init(&channels[i].empty, 0, NR_SLOTS);
		check(!pthread_create(&ids[i][0], NULL, produce, &channels[i]));
		check(!pthread_create(&ids[i][1], NULL, consume, &channels[i]));
	}
	for (int i = 0; i < 2 * NR_PAIRS; i++)
		pthread_join(ids[i / 2][i % 2], NULL);
}

static void *wait_for_ever(void *unused)
{
	pause();
	return NULL;
}

static void leave_thread(void)
{
	pthread_t id;

	check(!pthread_create(&id, NULL, wait_for_ever, NULL));
	leak_some();
}

static void *outlive(void *first)
{
	pthread_join((pthread_t)first, NULL);
	leak_some();
	return NULL;
}

static void exit_first(void)
{
	pthread_t id;

	hold_to_the_end();
	check(!pthread_create(&id, NULL, outlive, (void *)pthread_self()));
	pthread_exit(NULL);
}

NAMED void in_child(void)
{
	used(malloc(22));
}

NAMED void before_fork(void)
{
	void *block = used(malloc(44));

	if (fork()) {
		wait(NULL);
		return;
	}
	free(block);
	in_child();
	_exit(0);
}

NAMED void before_exec(void)
{
	used(malloc(55));
	execl("/proc/self/exe", "known-heap", "fork", NULL);
}

NAMED void crash(void)
{
	puts("crashing");
	leak_some();
	raise(SIGKILL);
}

NAMED void innermost(void)
{
	used(malloc(1));
}

NAMED int compare(const void *one, const void *other)
{
	innermost();
	return 0;
}

NAMED void sort(void)
{
	qsort((int[2]){ 0 }, 2, sizeof(int), compare);
}

NAMED void realigned(int a, int b, int c, int d, int e, int f, int size)
{
	_Alignas(256) char aligned[256];

	used(aligned);
	used(alloca(size));
	sort();
}

NAMED void variable(size_t size)
{
	used(alloca(size));
	realigned(1, 2, 3, 4, 5, 6, (int)size);
}

NAMED void large(void)
{
	char room[100000];

	used(room);
	variable(1000);
}

NAMED void on_signal(int number)
{
	innermost();
}

NAMED void interrupted(void)
{
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
}

/* Sizes vary, and blocks live for a while. */
NAMED void churn(void)
{
	void *blocks[NR_SLOTS] = { 0 };

	for (long i = 0; i < amount; i++) {
		free(blocks[i * 7 % NR_SLOTS]);
		blocks[i * 7 % NR_SLOTS] = used(malloc(16 + i * 40 % 1000));
	}
	for (int i = 0; i < NR_SLOTS; i++)
		free(blocks[i]);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
NAMED void descend(int depth, void (*bottom)(void))
{
	if (depth)
		descend(depth - 1, bottom);
	else
		bottom();
}

static void deep(void)
{
	descend(1000, innermost);
}

static void churn_below(void)
{
	descend(10, churn);
}

/* All are live at once, and all but the first of each thousand are freed out of order. */
NAMED void hoard(void)
{
	static void *blocks[1 << 22];

	check(amount <= 1 << 22);
	for (long i = 0; i < amount; i++)
		blocks[i] = used(malloc(24));
	for (int start = 999; start; start--)
		for (long i = start; i < amount; i += 1000)
			free(blocks[i]);
}

/* NOLINTEND(clang-analyzer-unix.Malloc,bugprone-signal-handler) */

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "kinds", kinds },	   { "threads", threads }, { "fork", before_fork },
		{ "exec", before_exec },   { "crash", crash },	   { "frames", large },
		{ "signal", interrupted }, { "deep", deep },	   { "churn", churn_below },
		{ "shallow", churn },	   { "hoard", hoard },	   { "linger", leave_thread },
		{ "orphan", exit_first },
	};

	amount = argc > 2 ? atol(argv[2]) : 0;
	for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	fputs("Usage: known-heap SCENE [AMOUNT]\n", stderr);
	return 2;
}
