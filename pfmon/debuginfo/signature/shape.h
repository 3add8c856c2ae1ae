/* SPDX-License-Identifier: MIT */
/* What calling conventions ask about a type. */
#ifndef PFMON_DEBUGINFO_SIGNATURE_SHAPE_H
#define PFMON_DEBUGINFO_SIGNATURE_SHAPE_H

#include "debuginfo/dwarf/type.h"

/* No larger value travels in registers. */
#define SHAPE_MAX_SIZE	 64
#define SHAPE_MAX_LEAVES 256

/* A number, a pointer or a vector within a value. */
struct leaf {
	const struct type *type;
	uint64_t offset;
	uint64_t size;
	bool is_bit_field;
};

struct shape {
	bool is_unknown;
	bool is_pinned; /* a C++ object that cannot be copied bit by bit, so goes by its address */
	uint64_t size;
	uint64_t alignment;
	uint64_t natural_alignment; /* were none declared for it as a whole */
	bool is_complex;	    /* itself, rather than a struct of two numbers */
	size_t nr_leaves;	    /* 0 beyond SHAPE_MAX_SIZE */
	struct leaf leaves[SHAPE_MAX_LEAVES];
};

/* @is_clang tells whose DWARF it is. */
void shape_of(const struct type *type, bool is_clang, struct shape *shape);

#endif /* PFMON_DEBUGINFO_SIGNATURE_SHAPE_H */
