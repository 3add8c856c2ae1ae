// SPDX-License-Identifier: MIT
/* Calls that do not simply return. */
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include "scenario.h"

static TRACED int leaf(int n)
{
	return 3 * n + 1;
}

static TRACED int fibonacci(int n)
{
	int sum = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);

	stay();
	return sum;
}

static void plain(void)
{
	long sum = 0;

	for (int i = 0; i < 10000; i++)
		sum += leaf(i);
	printf("%ld %d\n", sum, fibonacci(15));
}

static TRACED long descend(long depth)
{
	long sum = depth > 1 ? depth + descend(depth - 1) : 1;

	stay();
	return sum;
}

static void deep(void)
{
	printf("%ld\n", descend(50000));
	printf("%d\n", leaf(1));
}

static jmp_buf target;

static TRACED void dive(int depth)
{
	if (depth == 1)
		longjmp(target, 1);
	if (depth > 1)
		dive(depth - 1);
	stay();
}

static TRACED int recover(int n)
{
	if (!setjmp(target))
		dive(3);
	n = leaf(n);
	stay();
	return n;
}

static void long_jumps(void)
{
	int sum = 0;

	for (int i = 0; i < 100; i++)
		sum += recover(i);
	printf("%d\n", sum);
}

static TRACED int is_odd(long n);

static TRACED int is_even(long n)
{
	return n ? is_odd(n - 1) : 1;
}

static TRACED int is_odd(long n)
{
	return n ? is_even(n - 1) : 0;
}

static void tail_calls(void)
{
	printf("%d\n", is_even(9999));
	printf("%d\n", leaf(1));
}

static ucontext_t scheduler, coroutines[2];

static TRACED int yield(int id, int n)
{
	swapcontext(&coroutines[id], &scheduler);
	return n + id;
}

static TRACED void coroutine(int id)
{
	for (int i = 0; i < 5; i++)
		printf("%d: %d\n", id, leaf(yield(id, i)));
}

static TRACED void resume(int id)
{
	swapcontext(&scheduler, &coroutines[id]);
	stay();
}

/* One stack is below the scheduler's frames, and the other above them. */
static void contexts(void)
{
	static char low[1 << 16];
	char high[sizeof(low)];

	for (int id = 0; id < 2; id++) {
		getcontext(&coroutines[id]);
		coroutines[id].uc_stack = (stack_t){ .ss_sp = id ? high : low,
						     .ss_size = sizeof(low) };
		coroutines[id].uc_link = &scheduler;
		makecontext(&coroutines[id], (void (*)(void))coroutine, 1, id);
	}
	for (int i = 0; i < 12; i++)
		resume(i % 2);
}

/* A tracer's own frames may come between the program's, but must not hide any. */
static TRACED void look_back(int depth)
{
	extern const char __executable_start[], etext[];
	int nr_frames, nr_ours = 0;
	void *frames[64];

	if (depth > 1) {
		look_back(depth - 1);
		stay();
		return;
	}
	nr_frames = backtrace(frames, 64);
	for (int i = 0; i < nr_frames; i++)
		nr_ours += (char *)frames[i] > __executable_start && (char *)frames[i] < etext;
	printf("%d frames\n", nr_ours);
}

static void stack_trace(void)
{
	look_back(5);
}

static TRACED void last_call(void (*end)(void))
{
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	for (int i = 0; i < 1000; i++)
		leaf(i);
	end();
	stay();
}

static void write_nowhere(void)
{
	static int *volatile nowhere;

	*nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

static void be_killed(void)
{
	raise(SIGKILL);
}

static void leave_at_once(void)
{
	_exit(7);
}

static void fault(void)
{
	last_call(write_nowhere);
}

static void aborted(void)
{
	last_call(abort);
}

static void killed(void)
{
	last_call(be_killed);
}

static void sudden_exit(void)
{
	last_call(leave_at_once);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "plain", plain },
		{ "deep", deep },
		{ "longjmp", long_jumps },
		{ "tail-calls", tail_calls },
		{ "contexts", contexts },
		{ "backtrace", stack_trace },
		{ "fault", fault },
		{ "abort", aborted },
		{ "kill", killed },
		{ "exit", sudden_exit },
		{ 0 },
	};

	return play(scenarios, argv[1]);
}
