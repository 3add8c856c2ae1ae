/* SPDX-License-Identifier: MIT */
/* What is known of each instruction that has been on a stack.  All threads share it, unlocked. */
#ifndef PFMON_RUNTIME_TRACE_HEAP_STEPS_H
#define PFMON_RUNTIME_TRACE_HEAP_STEPS_H

#include "base/hash.h"
#include "runtime/base/thread.h"
#include "runtime/trace/heap/cfi.h"

#define STEPS_BITS 15

enum step_owner {
	OWNER_PROGRAM,
	OWNER_LANGUAGE, /* the C or C++ library, or the loader */
	OWNER_TRACER,
};

struct steps {
	uint64_t epoch; /* changes when a module is unloaded */
	struct known_step {
		uint64_t check; /* fails for another instruction or epoch, and after a torn write */
		uint64_t bits;
	} known[1 << STEPS_BITS] __attribute__((aligned(64)));
};

extern struct steps steps __attribute__((visibility("hidden")));

static inline struct known_step *steps_slot(uintptr_t instruction)
{
	return &steps.known[hash_index(instruction, STEPS_BITS)];
}

static inline uint64_t steps_check(uintptr_t instruction, uint64_t bits)
{
	return hash_scramble(bits ^ __atomic_load_n(&steps.epoch, __ATOMIC_RELAXED)) ^ instruction;
}

union step steps_learn(struct runtime_thread *thread, uintptr_t instruction);

/* It may write to the log, since the collector must know of the module before it is named. */
static inline union step steps_find(struct runtime_thread *thread, uintptr_t instruction)
{
	const struct known_step *known = steps_slot(instruction);
	union step step = { __atomic_load_n(&known->bits, __ATOMIC_RELAXED) };

	if (__atomic_load_n(&known->check, __ATOMIC_ACQUIRE) == steps_check(instruction, step.bits))
		return step;
	return steps_learn(thread, instruction);
}

/* Without the log, and without remembering. */
enum step_owner steps_owner(uintptr_t instruction);

/* The loader is freeing @block, which may be its record of a module. */
void steps_hear_loader(const void *block);

#endif /* PFMON_RUNTIME_TRACE_HEAP_STEPS_H */
