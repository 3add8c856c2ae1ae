/* SPDX-License-Identifier: MIT */
/* Where an argument is when its function is entered, or a result when it has returned. */
#ifndef PFMON_DEBUGINFO_SIGNATURE_PLACE_H
#define PFMON_DEBUGINFO_SIGNATURE_PLACE_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/fetch.h"

#define PLACE_MAX_PIECES 4

enum place_kind {
	PLACE_UNKNOWN,
	PLACE_OPTIMISED_OUT,
	PLACE_DOUBTFUL, /* a result that the compiler has dropped if no caller uses it */
	PLACE_CONSTANT,
	PLACE_PIECES,
	PLACE_INDIRECT, /* its one piece is the value's address */
};

struct piece {
	struct fetch fetch; /* of a register or the stack */
	uint16_t at;	    /* within the value */
};

struct place {
	enum place_kind kind;
	uint64_t constant;
	unsigned int nr_pieces;
	struct piece pieces[PLACE_MAX_PIECES];
};

/* Adds @size bytes of the value, from @at, which are in a register. */
static inline void place_add_register(struct place *place, enum fetch_kind kind,
				      unsigned int number, uint64_t at, uint64_t size)
{
	uint64_t max = kind == FETCH_GENERAL ? sizeof(uint64_t) : FETCH_VECTOR_SIZE;

	place->kind = PLACE_PIECES;
	if (place->nr_pieces < PLACE_MAX_PIECES && at <= UINT16_MAX)
		place->pieces[place->nr_pieces++] = (struct piece){
			{ .kind = kind, .from = number, .size = size < max ? size : max }, at
		};
}

static inline void place_add_stack(struct place *place, uint64_t offset, uint64_t at, uint64_t size)
{
	place->kind = PLACE_PIECES;
	if (place->nr_pieces < PLACE_MAX_PIECES && at <= UINT16_MAX && offset <= INT32_MAX)
		place->pieces[place->nr_pieces++] =
			(struct piece){ { .kind = FETCH_STACK,
					  .offset = (int32_t)offset,
					  .size = size < UINT16_MAX ? size : UINT16_MAX },
					at };
}

#endif /* PFMON_DEBUGINFO_SIGNATURE_PLACE_H */
