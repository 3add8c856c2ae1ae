/* SPDX-License-Identifier: MIT */
/* perf_event's samples of data addresses, or its news of threads, from a command and all that it starts. */
#ifndef PFMON_RECORD_TAP_H
#define PFMON_RECORD_TAP_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define TAP_NAME_SIZE 16

struct tap_sample {
	uint32_t pid;
	uint32_t tid;
	uint64_t time_ns; /* as from clock_now_ns() */
	uint64_t address;
	uint64_t event; /* its place among the attrs */
	uint32_t cpu;
	uint32_t reserved;
	uint64_t data_source; /* a union perf_mem_data_src */
	uint64_t page_size;   /* 0 if the kernel cannot tell */

	/* Other records than samples have only a thread, a time and these. */
	uint32_t type; /* PERF_RECORD_* */
	uint32_t misc;
	uint32_t parent_pid; /* in a fork */
	uint32_t parent_tid;
	char name[TAP_NAME_SIZE]; /* a thread's, or the base name of a mapped file */
};

struct tap;

/*
 * Samples @attrs from the exec of @pid on.  They need only say which events, how often and
 * at what levels, or which news.  Each CPU takes those that its type of core has.
 * Reports nothing; -ENOBUFS if even small rings cannot be locked in memory.
 */
int tap_open(struct tap **tap, const struct perf_event_attr *attrs, size_t nr_attrs, pid_t pid);
void tap_close(struct tap *tap);

/* Why tap_open() failed, for g_free().  @purpose ends "perf_event cannot". */
char *tap_explain(int err, const char *purpose);

/* Readable when a ring wants draining. */
int tap_fd(const struct tap *tap);

/* Visits what waits, in order of time.  Returns how many more samples have been lost. */
uint64_t tap_drain(struct tap *tap, void (*visit)(const struct tap_sample *sample, void *data),
		   void *data);

#endif /* PFMON_RECORD_TAP_H */
