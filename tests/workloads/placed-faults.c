// SPDX-License-Identifier: MIT
/*
 * Usage: placed-faults STEP...
 *
 * Takes page faults in known places.  Sampling each one gives an exact profile.
 *
 *	near=N		take N in near(), which main() calls through take_steps()
 *	far=N		take N in far(), with outer() and inner() in between
 *	deep=N		take N in far(), under more stack than a sample copies
 *	library=PATH	load it, have its plugin() take 100, and unload it
 *	jit=NAME	take 100 in new code, which /tmp/perf-PID.map gives that name
 *	fork		take the remaining steps in a child
 *	exec		take them after an exec
 *	thread=NAME	take them on a new thread
 *	wait=FIFO	print "ready", and wait until it is opened for writing
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __clang__
#define DISTINCT __attribute__((noinline))
#else
#define DISTINCT __attribute__((noipa))
#endif

#define NR_FOREIGN_FAULTS 100

typedef void toucher(volatile char *page);

/* A store to this after a call keeps the caller on the stack. */
static volatile int calls;

static DISTINCT void near(volatile char *page)
{
	*page = 1;
}

static DISTINCT void far(volatile char *page)
{
	*page = 2;
}

static DISTINCT void inner(volatile char *page)
{
	far(page);
	calls++;
}

static DISTINCT void outer(volatile char *page)
{
	inner(page);
	calls++;
}

static DISTINCT void deep(volatile char *page)
{
	volatile char ballast[128 << 10];

	ballast[0] = 0;
	inner(page);
	calls += ballast[0];
}

static DISTINCT void touch_pages(toucher *touch, size_t nr_pages)
{
	size_t page_size = sysconf(_SC_PAGESIZE), size = nr_pages * page_size;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		err(1, "mmap");
	madvise(pages, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page_size)
		touch(pages + offset);
	munmap(pages, size);
}

static void call_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library)
		errx(1, "%s", dlerror());
	touch_pages((toucher *)dlsym(library, "plugin"), NR_FOREIGN_FAULTS);
	dlclose(library);
}

static void call_new_code(const char *name)
{
#ifdef __aarch64__
	static const uint32_t code[] = { 0x3900001f, 0xd65f03c0 }; /* strb wzr, [x0]; ret */
#else
	static const uint8_t code[] = { 0xc6, 0x07, 0x01, 0xc3 }; /* movb $1, (%rdi); ret */
#endif
	char *place = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "a");
	if (place == MAP_FAILED || !map)
		err(1, "cannot make code");
	__builtin___clear_cache(place, (char *)mempcpy(place, code, sizeof(code)));
	fprintf(map, "%lx %zx %s\n", (unsigned long)place, sizeof(code), name);
	fclose(map);
	puts(path);
	touch_pages((toucher *)place, NR_FOREIGN_FAULTS);
}

static void wait_for(const char *fifo)
{
	puts("ready");
	fflush(stdout);
	close(open(fifo, O_RDONLY));
}

static const char *value_of(const char *step, const char *name)
{
	return strncmp(step, name, strlen(name)) ? NULL : step + strlen(name);
}

static void take_steps(char **steps);

static void *run_thread(void *data)
{
	char **steps = data;

	pthread_setname_np(pthread_self(), value_of(*steps, "thread="));
	take_steps(steps + 1);
	return NULL;
}

static void hand_over(char **steps)
{
	pthread_t thread;

	if (!strcmp(*steps, "exec")) {
		execv("/proc/self/exe", steps);
		err(1, "exec");
	} else if (value_of(*steps, "thread=")) {
		if (pthread_create(&thread, NULL, run_thread, steps) || pthread_join(thread, NULL))
			errx(1, "cannot run a thread");
	} else if (strcmp(*steps, "fork") != 0) {
		errx(2, "unknown step '%s'", *steps);
	} else if (fork()) {
		wait(NULL);
	} else {
		take_steps(steps + 1);
	}
}

static DISTINCT void take_steps(char **steps)
{
	for (const char *value; *steps; steps++) {
		if ((value = value_of(*steps, "near=")))
			touch_pages(near, atoi(value));
		else if ((value = value_of(*steps, "far=")))
			touch_pages(outer, atoi(value));
		else if ((value = value_of(*steps, "deep=")))
			touch_pages(deep, atoi(value));
		else if ((value = value_of(*steps, "library=")))
			call_library(value);
		else if ((value = value_of(*steps, "jit=")))
			call_new_code(value);
		else if ((value = value_of(*steps, "wait=")))
			wait_for(value);
		else
			break;
	}
	if (*steps)
		hand_over(steps);
}

int main(int argc, char **argv)
{
	take_steps(argv + 1);
	calls++;
	return 0;
}
