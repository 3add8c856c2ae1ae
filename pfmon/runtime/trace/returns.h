/* SPDX-License-Identifier: MIT */
/*
 * Return stubs.  Each stands for one return address, for good: it calls trace_return(), and
 * goes on to that address.  So whatever a program does with its stacks, it needs nothing
 * that the tracer has to keep track of.  No locks: any thread and any handler may come here.
 */
#ifndef PFMON_RUNTIME_TRACE_RETURNS_H
#define PFMON_RUNTIME_TRACE_RETURNS_H

#include "runtime/trace/entry.h"

/* Four times as many as there are stubs. */
#define RETURN_NR_BUCKETS (1 << 20)

/* Offsets into the pool, or 0. */
extern uint32_t return_buckets[RETURN_NR_BUCKETS] __attribute__((visibility("hidden")));

static inline bool is_return_stub(uintptr_t address)
{
	return address - (uintptr_t)trace_return_pool < RETURN_POOL_SIZE;
}

static inline uintptr_t *return_target(uintptr_t offset)
{
	return (uintptr_t *)(trace_return_pool + RETURN_POOL_SIZE + offset);
}

/* Where a return to @address would have gone without the tracer. */
static inline uintptr_t real_return_address(uintptr_t address)
{
	return is_return_stub(address) ? *return_target(address - (uintptr_t)trace_return_pool) :
					 address;
}

/* Neighbours stay neighbours, so that few pages are touched. */
static inline size_t return_bucket(uintptr_t address)
{
	return address / 4 % RETURN_NR_BUCKETS;
}

uintptr_t return_stub_slowly(uintptr_t address);

/* 0 if no more can be made. */
static inline uintptr_t return_stub(uintptr_t address)
{
	uint32_t offset = __atomic_load_n(&return_buckets[return_bucket(address)],
					  __ATOMIC_ACQUIRE);

	if (__builtin_expect(offset && *return_target(offset) == address, 1))
		return (uintptr_t)trace_return_pool + offset;
	return return_stub_slowly(address);
}

#endif /* PFMON_RUNTIME_TRACE_RETURNS_H */
