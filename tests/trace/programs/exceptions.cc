// SPDX-License-Identifier: MIT
/* Unwinding through traced functions. */
#include <pthread.h>
#include <unistd.h>

#include "scenario.h"

extern "C" {

static TRACED int leaf(int n)
{
	return 3 * n + 1;
}

static TRACED void clean_up(int n)
{
	printf("cleaning up %d\n", n);
}

struct guard {
	int n;

	~guard()
	{
		clean_up(n);
	}
};

static TRACED int thrower(int n)
{
	if (n >= 0)
		throw n;
	return n;
}

static TRACED int tail_caller(int n)
{
	return thrower(n);
}

static TRACED int guarded(int n)
{
	guard held{ n };

	return tail_caller(n) + 1;
}

static TRACED int rethrower(int n)
{
	try {
		return guarded(n);
	} catch (...) {
		leaf(n);
		throw;
	}
}

static TRACED int catcher(int n)
{
	try {
		return rethrower(n);
	} catch (int thrown) {
		return leaf(thrown);
	}
}

static void throwing(void)
{
	for (int i = 0; i < 10; i++)
		printf("%d\n", catcher(i));
}

static TRACED int compare(const void *a, const void *b)
{
	return thrower(1);
}

struct catching_guard {
	~catching_guard()
	{
		printf("%d\n", catcher(2));
	}
};

/* One exception passes through the C library, and another is caught while it is in flight. */
static void nested(void)
{
	int numbers[2] = {};

	try {
		catching_guard held;

		qsort(numbers, 2, sizeof(*numbers), compare);
	} catch (int thrown) {
		printf("%d\n", thrown);
	}
}

static TRACED void end_thread(void *result)
{
	guard held{ 1 };

	if (result)
		pthread_exit(result);
	pthread_cancel(pthread_self());
	pause();
}

static TRACED void *run_thread(void *result)
{
	guard held{ catcher(0) };

	end_thread(result);
	return nullptr;
}

static void ending_threads(void)
{
	for (long result = 0; result < 2; result++) {
		pthread_t id;
		void *got;

		pthread_create(&id, nullptr, run_thread, (void *)result);
		pthread_join(id, &got);
		printf("%p\n", got);
	}
}
}

int main(int argc, char **argv)
{
	static const scenario scenarios[] = {
		{ "throw", throwing },
		{ "nested", nested },
		{ "threads", ending_threads },
		{},
	};

	return play(scenarios, argv[1]);
}
