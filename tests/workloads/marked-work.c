// SPDX-License-Identifier: MIT
/*
 * marked-work faults|instructions AMOUNT once|thrice|recursive|threads|workers|linger
 *
 * Does AMOUNT of work in each call of marked(), and five times as much before
 * and after.  begin_mark() and end_mark() are called around all of those calls.
 *
 *   recursive  marked() calls itself twice over, and works as each call returns
 *   threads    four threads call it, and then the first one does
 *   workers    it is called once, and has four threads do the work
 *   linger     a child calls it once the file "go" exists, and then creates "done"
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/faults.h"
#include "support/loop.h"

#define NR_WORKERS 4

static void (*perform)(uint64_t amount);
static uint64_t amount;
static volatile int last_mark;

static void begin_mark(void)
{
	last_mark = 1;
}

static void end_mark(void)
{
	last_mark = 2;
}

static void marked(void (*inner)(void))
{
	if (inner)
		inner();
	perform(amount);
}

/* Calls through these are neither inlined nor specialised. */
static void (*volatile call_begin_mark)(void) = begin_mark;
static void (*volatile call_end_mark)(void) = end_mark;
static void (*volatile call_marked)(void (*inner)(void)) = marked;

/* Every call returns to the same address, so only the stack tells them apart. */
static void recurse(void)
{
	static int depth;

	call_marked(++depth < 3 ? recurse : NULL);
	last_mark = 3;
}

static void *run_thread(void *data)
{
	call_marked(NULL);
	return NULL;
}

static void run_threads(void)
{
	pthread_t threads[NR_WORKERS];

	for (int i = 0; i < NR_WORKERS; i++)
		if (pthread_create(&threads[i], NULL, run_thread, NULL))
			errx(1, "cannot create a thread");
	for (int i = 0; i < NR_WORKERS; i++)
		pthread_join(threads[i], NULL);
}

static void linger(void)
{
	if (fork())
		return;
	for (int i = 0; i < 3000 && access("go", F_OK); i++)
		usleep(10000);
	call_marked(NULL);
	_exit(creat("done", 0666) < 0);
}

static void run_shape(const char *shape)
{
	if (!strcmp(shape, "once")) {
		call_marked(NULL);
	} else if (!strcmp(shape, "thrice")) {
		for (int i = 0; i < 3; i++) {
			call_marked(NULL);
			perform(amount);
		}
	} else if (!strcmp(shape, "recursive")) {
		recurse();
	} else if (!strcmp(shape, "threads")) {
		run_threads();
		call_marked(NULL);
	} else if (!strcmp(shape, "workers")) {
		call_marked(run_threads);
	} else if (!strcmp(shape, "linger")) {
		linger();
	} else {
		errx(2, "unknown shape '%s'", shape);
	}
}

/* So that no call faults on the stack, wherever in a page that begins. */
static __attribute__((noinline)) void touch_stack(void)
{
	volatile char room[8192];

	for (size_t i = 0; i < sizeof(room); i += 512)
		room[i] = 0;
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, "usage: marked-work faults|instructions AMOUNT SHAPE");
	perform = strcmp(argv[1], "faults") ? loop_instructions : touch_new_pages;
	amount = strtoull(argv[2], NULL, 10);
	touch_stack();

	perform(5 * amount);
	call_begin_mark();
	run_shape(argv[3]);
	call_end_mark();
	perform(5 * amount);
	return 0;
}
