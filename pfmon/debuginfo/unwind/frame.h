/* SPDX-License-Identifier: MIT */
/* A thread's registers in one frame of a copied stack. */
#ifndef PFMON_DEBUGINFO_UNWIND_FRAME_H
#define PFMON_DEBUGINFO_UNWIND_FRAME_H

#include <string.h>

#include "debuginfo/unwind/unwind.h"

/* By DWARF's numbers.  REGISTER_RETURN is the column that holds the return address. */
#if defined(__x86_64__)
#define REGISTER_FP	  6
#define REGISTER_SP	  7
#define REGISTER_RETURN	  16
#define REGISTER_PC	  16
#define CODE_ADDRESS_MASK UINT64_MAX
#elif defined(__aarch64__)
#define REGISTER_FP	  29
#define REGISTER_RETURN	  30
#define REGISTER_SP	  31
#define REGISTER_PC	  32
/* A return address may be signed, in the bits above these. */
#define CODE_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
#else
#error "this architecture's registers are unknown"
#endif
#define NR_REGISTERS (REGISTER_PC + 1)

struct frame {
	const struct stack_copy *stack;
	uint64_t registers[NR_REGISTERS];
	uint64_t known;	     /* a bit for each */
	bool is_interrupted; /* its program counter is not a return address */
};

static inline bool frame_get(const struct frame *frame, uint64_t number, uint64_t *value)
{
	if (number >= NR_REGISTERS || !(frame->known >> number & 1))
		return false;
	*value = frame->registers[number];
	return true;
}

static inline void frame_set(struct frame *frame, unsigned int number, uint64_t value)
{
	frame->registers[number] = value;
	frame->known |= UINT64_C(1) << number;
}

static inline void frame_forget(struct frame *frame, unsigned int number)
{
	frame->known &= ~(UINT64_C(1) << number);
}

/* Reads a word of the stack, if the copy has it. */
static inline bool frame_load(const struct frame *frame, uint64_t address, uint64_t *value)
{
	const struct stack_copy *stack = frame->stack;
	uint64_t offset = address - stack->registers[REGISTER_SP];

	if (offset > stack->size || stack->size - offset < sizeof(*value))
		return false;
	memcpy(value, (const char *)stack->bytes + offset, sizeof(*value));
	return true;
}

#endif /* PFMON_DEBUGINFO_UNWIND_FRAME_H */
