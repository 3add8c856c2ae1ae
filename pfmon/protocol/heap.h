/* SPDX-License-Identifier: MIT */
/* What the tracer, the collector and the views agree on about the heap. */
#ifndef PFMON_PROTOCOL_HEAP_H
#define PFMON_PROTOCOL_HEAP_H

#include <stdbool.h>
#include <string.h>

/* The walk takes room for so many on the allocating thread's stack. */
#define HEAP_MAX_FRAMES 128

static inline bool heap_name_begins(const char *name, const char *prefix)
{
	return !strncmp(name, prefix, strlen(prefix));
}

/* These take a file's name, without its directory. */

static inline bool heap_is_loader(const char *name)
{
	return heap_name_begins(name, "ld-linux");
}

/* What these allocate, as strdup() and operator new do, is charged to their caller. */
static inline bool heap_is_language_library(const char *name)
{
	return heap_is_loader(name) || heap_name_begins(name, "libc.so") ||
	       heap_name_begins(name, "libstdc++.so") || heap_name_begins(name, "libc++.so") ||
	       heap_name_begins(name, "libc++abi.so");
}

#endif /* PFMON_PROTOCOL_HEAP_H */
