/* SPDX-License-Identifier: MIT */
/* Calling conventions.  DWARF cannot replace them: without -O, it has no place at the entry. */
#ifndef PFMON_DEBUGINFO_SIGNATURE_ABI_H
#define PFMON_DEBUGINFO_SIGNATURE_ABI_H

#include "debuginfo/signature/place.h"
#include "debuginfo/signature/shape.h"

/* What the arguments so far have taken.  Starts as all zeroes. */
struct abi_call {
	unsigned int nr_general;
	unsigned int nr_vectors;
	uint64_t stack;
};

struct abi {
	/* First the result, unless it is void, and then each argument.  Shapes are known ones. */
	void (*place_result)(struct abi_call *call, const struct shape *shape, struct place *place);
	void (*place_argument)(struct abi_call *call, const struct shape *shape,
			       struct place *place);
	bool can_result_shift_arguments;
	/* By DWARF's numbers */
	uint32_t general_arguments; /* a bit for each */
	unsigned int first_vector;
};

extern const struct abi abi_x86_64, abi_arm64;

static inline void abi_place_on_stack(struct abi_call *call, uint64_t size, uint64_t alignment,
				      struct place *place)
{
	uint64_t step = alignment > sizeof(uint64_t) ? alignment : sizeof(uint64_t);
	uint64_t offset = (call->stack + step - 1) / step * step;

	place_add_stack(place, offset, 0, size);
	call->stack = offset + size;
}

#endif /* PFMON_DEBUGINFO_SIGNATURE_ABI_H */
