/* SPDX-License-Identifier: MIT */
/* How to get from the frame of one instruction to its caller's. */
#ifndef PFMON_DEBUGINFO_UNWIND_RECIPE_H
#define PFMON_DEBUGINFO_UNWIND_RECIPE_H

#include "debuginfo/unwind/expression.h"

enum recipe_kind {
	RECIPE_NONE,
	RECIPE_OUTERMOST,
	RECIPE_RULES, /* from call frame information.  The rest are for code that has none */
	RECIPE_STUB,  /* it has left the stack alone */
	RECIPE_FRAME_POINTER,
	RECIPE_LEAF,	  /* arm64: it calls nothing, but may have a frame */
	RECIPE_SIGRETURN, /* arm64 */
};

struct rule {
	unsigned int number; /* of a register.  One without a rule keeps its value */
	struct expression where;
};

struct recipe {
	const struct binary *binary;
	uint64_t address;
	enum recipe_kind kind;
	bool is_signal; /* a handler returns here */
	struct expression cfa;
	size_t nr_rules;
	struct rule rules[];
};

struct recipe *recipe_new(struct binary *binary, uint64_t address);
void recipe_free(struct recipe *recipe);

/* Turns @frame into its caller's, if it can. */
bool recipe_follow(const struct recipe *recipe, struct frame *frame);

#endif /* PFMON_DEBUGINFO_UNWIND_RECIPE_H */
