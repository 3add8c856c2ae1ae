/* SPDX-License-Identifier: MIT */
/* DWARF's stack machine, as far as call frame information uses it.  libdw keeps its own private. */
#ifndef PFMON_DEBUGINFO_UNWIND_EXPRESSION_H
#define PFMON_DEBUGINFO_UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "debuginfo/unwind/frame.h"

struct expression {
	const Dwarf_Op *ops;
	size_t nr_ops;
};

/* @cfa is the canonical frame address.  False if it needs what @frame does not have. */
bool expression_evaluate(const struct expression *expression, const struct frame *frame,
			 uint64_t cfa, uint64_t *result);

/* Whether the result is the value itself, rather than its address. */
bool expression_is_value(const struct expression *expression);

#endif /* PFMON_DEBUGINFO_UNWIND_EXPRESSION_H */
