/* SPDX-License-Identifier: MIT */
/* A program whose first argument names what it does.  It prints all that a tracer might spoil. */
#ifndef TESTS_TRACE_PROGRAMS_SCENARIO_H
#define TESTS_TRACE_PROGRAMS_SCENARIO_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each call in the source is one in the program, and to a function of this very name. */
#if __has_attribute(noipa)
#define TRACED __attribute__((noipa))
#else
#define TRACED __attribute__((noinline))
#endif

struct scenario {
	const char *name;
	void (*play)(void);
};

/* What comes before this is no tail call, and no recursion that could become a loop. */
#define stay() __asm__ volatile("" ::: "memory")

/* @scenarios ends with an empty one. */
static inline int play(const struct scenario *scenarios, const char *name)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (; name && scenarios->name; scenarios++) {
		if (!strcmp(scenarios->name, name)) {
			scenarios->play();
			puts("the end");
			return 0;
		}
	}
	fputs("no such scenario\n", stderr);
	return 2;
}

#endif
