// SPDX-License-Identifier: MIT
/* Calls whose nesting, times and counts are known, and easy to get wrong. */
#include <dlfcn.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "scenario.h"

#define TEN(code) code code code code code code code code code code

static sigjmp_buf target;
static volatile sig_atomic_t nr_signals;

static TRACED int leaf(int n)
{
	return 3 * n + 1;
}

static TRACED int spin(int n)
{
	return 5 * n + 1;
}

static void handle(int number, void (*handler)(int))
{
	sigaction(number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
}

/* Most of these signals find the thread inside a hook. */
static TRACED void await_signal(void)
{
	int before = nr_signals;

	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 200 }, NULL);
	while (nr_signals == before)
		spin(1);
}

static int calls_in_handler;

static TRACED void make_calls(int number)
{
	for (int i = 0; i < calls_in_handler; i++)
		leaf(i);
	nr_signals++;
}

static void interruptions(void)
{
	calls_in_handler = 10;
	handle(SIGALRM, make_calls);
	while (nr_signals < 100)
		await_signal();
}

static void long_interruptions(void)
{
	calls_in_handler = 10000;
	handle(SIGALRM, make_calls);
	while (nr_signals < 30)
		await_signal();
}

static TRACED void jump_out(int number)
{
	nr_signals++;
	siglongjmp(target, 1);
}

static void abandoned_hooks(void)
{
	handle(SIGALRM, jump_out);
	sigsetjmp(target, 1);
	while (nr_signals < 100)
		await_signal();
	for (int i = 0; i < 1000; i++)
		leaf(i);
}

static TRACED void signal_self(void)
{
	raise(SIGUSR1);
	stay();
}

/* The handler's frames lie above those that it interrupts. */
static void local_signal_stack(void)
{
	char stack[1 << 16];

	calls_in_handler = 1;
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	handle(SIGUSR1, make_calls);
	signal_self();
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
}

static TRACED int compare(const void *a, const void *b)
{
	return leaf(*(const int *)a) - *(const int *)b;
}

/* After the jump, the next traced call is deeper than the one that was left. */
static void callback_after_jump(void)
{
	int numbers[] = { 2, 1 };

	if (!sigsetjmp(target, 0))
		jump_out(0);
	qsort(numbers, 2, sizeof(*numbers), compare);
}

static void last_jump(void)
{
	if (!sigsetjmp(target, 0))
		jump_out(0);
}

static TRACED void descend(int depth)
{
	if (depth > 1)
		descend(depth - 1);
	leaf(depth);
	stay();
}

static void nesting(void)
{
	descend(10);
	stay();
}

static void many_sites(void)
{
	TEN(TEN(TEN(leaf(1); leaf(2); leaf(3); leaf(4); leaf(5);)))
	stay();
}

static TRACED void look_back(int depth, int size)
{
	void *frames[64];

	if (depth > 1)
		look_back(depth - 1, size);
	else
		printf("%d frames\n", backtrace(frames, size));
	stay();
}

static void backtraces(void)
{
	look_back(10, 64);
	look_back(10, 5);
	look_back(10, 0);
}

/* These are tail calls. */
static TRACED void *load(const char *name)
{
	return dlopen(name, RTLD_NOW);
}

static TRACED void *find_next(const char *name)
{
	return dlsym(RTLD_NEXT, name);
}

/* Only the program's RUNPATH leads to the plugin, and what follows the program is the tracer. */
static void loader(void)
{
	printf("%d\n", !!load("plugin.so"));
	printf("%d\n", find_next("dlopen") == dlsym(RTLD_DEFAULT, "dlopen"));
}

static TRACED void touch(char *pages, int nr)
{
	for (int i = 0; i < nr; i++)
		pages[i * getpagesize()] = 1;
}

/* Its many calls fill the ring, and take the tracer to new pages of its own. */
static TRACED void touch_and_call(char *pages)
{
	touch(pages, 30);
	for (int i = 0; i < 10000; i++)
		leaf(i);
	for (int i = 30; i < 100; i++)
		pages[i * getpagesize()] = 1;
}

static void faults(void)
{
	size_t size = 100 * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, size, MADV_NOHUGEPAGE);
	touch_and_call(pages);
	stay();
}

static inline __attribute__((always_inline, no_instrument_function)) long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static TRACED long long linger(void)
{
	long long begin = now_ns(), end;

	do
		end = now_ns();
	while (end - begin < 50000);
	return end - begin;
}

/* Prints the least and the most that the calls can have taken. */
static void times(void)
{
	long long inside = 0, begin = now_ns();

	for (int i = 0; i < 200; i++)
		inside += linger();
	fprintf(stderr, "between %lld %lld\n", inside, now_ns() - begin);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "interruptions", interruptions },
		{ "long-interruptions", long_interruptions },
		{ "abandoned-hooks", abandoned_hooks },
		{ "local-signal-stack", local_signal_stack },
		{ "callback-after-jump", callback_after_jump },
		{ "last-jump", last_jump },
		{ "nesting", nesting },
		{ "many-sites", many_sites },
		{ "backtraces", backtraces },
		{ "loader", loader },
		{ "faults", faults },
		{ "times", times },
		{ 0 },
	};

	return play(scenarios, argv[1]);
}
