/* SPDX-License-Identifier: MIT */
/* The ioctls, for tests.  try_*() return 0 or -errno; the others fail the test. */
#ifndef TESTS_MODULE_CONTEXT_H
#define TESTS_MODULE_CONTEXT_H

#include <sys/types.h>
#include <uapi/perfmon.h>

#include "support/skip.h"

#define EVENT_SW_INCR	   0x00
#define EVENT_INSTRUCTIONS 0x08
#define EVENT_CYCLES	   0x11

/* What QEMU has. */
#define NR_GENERAL    6
#define CYCLE_COUNTER (1ULL << PERFMON_FIXED)
#define ALL_COUNTERS  (CYCLE_COUNTER | 0x3f)

int try_ioctl(int context, unsigned long command, void *arg);
int try_vector(int context, unsigned long command, void *entries, size_t size, size_t count);
int try_write_pmc(int context, struct perfmon_pmc pmc);
int try_load(int context, uint32_t kind, int target, uint32_t flags);

int open_context(void);
/* Increments are counted at kernel level, and other events at user level. */
struct perfmon_pmc pmc_for(unsigned int reg, uint64_t event);
/* Opens a context with @event on general counters 0 to @count - 1. */
int open_counting(uint64_t event, unsigned int count);
void write_pmc(int context, struct perfmon_pmc pmc);
void load(int context, uint32_t kind, int target, uint32_t flags);
void control(int context, unsigned long command);
/* Opens a context with one counter, loads it and starts it. */
int start_counting(uint64_t event, uint32_t kind, int target, uint32_t flags);

struct perfmon_pmd read_pmd(int context, struct perfmon_pmd which);
void write_pmd(int context, unsigned int reg, uint64_t value);
/* The value of a counter of set 0, which must have missed nothing. */
uint64_t read_exact(int context, unsigned int reg);
struct perfmon_pmu get_pmu(uint32_t kind, int target);

#endif
