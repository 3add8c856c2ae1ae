/* SPDX-License-Identifier: MIT */
/*
 * The binaries that a recording has met, each once.  They last as long as the catalog.
 * No call fails: a binary that cannot be read has a problem, and no functions.
 */
#ifndef PFMON_DEBUGINFO_CATALOG_H
#define PFMON_DEBUGINFO_CATALOG_H

#include <sys/types.h>

#include "debuginfo/binary.h"

struct mapped_code {
	pid_t pid;	  /* it may have gone */
	const char *path; /* as in /proc/PID/maps, or perf_event's "//anon" */
	uint64_t inode;	  /* 0 if unknown */
	uint64_t start;
	uint64_t length;
	uint64_t time_ns; /* by CLOCK_MONOTONIC, when it was mapped; 0 if unknown */
};

struct catalog *catalog_new(void);
void catalog_free(struct catalog *catalog);

/*
 * Reads only a file's headers.  Call it soon, while the file is still there.  Memory
 * that is of no file gives the process's BINARY_JIT.
 */
struct binary *catalog_mapped(struct catalog *catalog, const struct mapped_code *code);

/* The kernel, or its module at @address.  The first call reads /proc/kallsyms, which is slow. */
struct binary *catalog_kernel(struct catalog *catalog, uint64_t address);

#endif /* PFMON_DEBUGINFO_CATALOG_H */
