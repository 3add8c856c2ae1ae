/* SPDX-License-Identifier: MIT */
/*
 * A thread's table of exact sums.  The collector maps it too and reads it as it grows, so
 * nothing has to be flushed before a crash, an exec or a long sleep.
 *
 * A sum that has to give up its place goes through the thread's ring first.
 */
#ifndef PFMON_PROTOCOL_EXACT_H
#define PFMON_PROTOCOL_EXACT_H

#include <stdint.h>

/* It has one of these values while accesses are to be counted. */
#define EXACT_VARIABLE "PFMON_EXACT"
#define EXACT_ONE_NODE "one-node"
#define EXACT_BY_NODE  "by-node"

/* A program that has the hooks has this section. */
#define EXACT_SECTION ".note.pfmon.exact"

/* No machine has smaller pages. */
#define EXACT_PAGE_SHIFT 12

/* A tag is a page, 1 + the accessing node or 0, and whether the hooks must keep off. */
#define EXACT_NODE_SHIFT 52
#define EXACT_PAGE_MASK	 ((UINT64_C(1) << EXACT_NODE_SHIFT) - 1)
#define EXACT_DISARMED	 (UINT64_C(1) << 63)

#define EXACT_MIN_ROWS (1 << 8)
#define EXACT_MAX_ROWS (1 << 20)

enum exact_access {
	EXACT_READ,
	EXACT_WRITE,
};

struct exact_sum {
	uint64_t tag;	    /* 0 while it is unused */
	uint64_t counts[2]; /* by enum exact_access */
	uint64_t key;	    /* of its area */
};

enum exact_half {
	EXACT_DIRECT, /* by page, for those that lie in one area.  The hooks add to these */
	EXACT_HASHED, /* by page and key, for all others */
	EXACT_NR_HALVES,
};

struct exact_table {
	struct exact_sum sums[EXACT_NR_HALVES][EXACT_MAX_ROWS];
	/* Each is odd while its sum is being replaced, and grows by 2 for each record of that. */
	uint32_t serials[EXACT_NR_HALVES][EXACT_MAX_ROWS];
	uint32_t nr_rows; /* in use: a power of two, which only grows */
};

static inline uint64_t exact_tag_address(uint64_t tag)
{
	return (tag & EXACT_PAGE_MASK) << EXACT_PAGE_SHIFT;
}

static inline uint16_t exact_tag_node(uint64_t tag)
{
	return (tag & ~EXACT_DISARMED) >> EXACT_NODE_SHIFT;
}

#endif /* PFMON_PROTOCOL_EXACT_H */
