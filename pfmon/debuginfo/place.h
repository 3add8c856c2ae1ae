/* SPDX-License-Identifier: MIT */
/* Where an argument is when its function is entered, or a result when it has returned. */
#ifndef PFMON_DEBUGINFO_PLACE_H
#define PFMON_DEBUGINFO_PLACE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/fetch.h"

#define PLACE_MAX_PIECES 4

enum place_kind {
	PLACE_UNKNOWN,
	PLACE_OPTIMISED_OUT,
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

#endif /* PFMON_DEBUGINFO_PLACE_H */
