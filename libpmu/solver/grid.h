/* SPDX-License-Identifier: MIT */
/*
 * One core type's counters, once for each set, with a matching of pieces to
 * these cells.  A piece is one counter's worth of an event.  Until it is pinned
 * to a set it floats, and moves to another whenever that makes room.  So a pin
 * fails as soon as it would leave anything without a counter.  Private to solver/.
 */
#ifndef PMUI_SOLVER_GRID_H
#define PMUI_SOLVER_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pmui_piece {
	uint64_t allowed; /* 0 if there is no such piece */
	bool pinned;
	uint16_t set;
	uint8_t counter;
	uint16_t wanted_by; /* during a search: the piece that would take its cell */
};

struct pmui_grid_row {
	uint64_t free;
	uint64_t searched;
	uint16_t owners[64];
};

struct pmui_grid {
	uint64_t available;
	struct pmui_piece *pieces; /* the caller sets `allowed` */
	size_t nr_pieces;
	struct pmui_grid_row *rows;
	size_t nr_sets;
	uint16_t *queue;
	size_t work; /* a measure of the time spent */
};

/* Release @grid whatever the result. */
bool pmui_grid_init(struct pmui_grid *grid, uint64_t available, size_t nr_pieces, size_t max_sets);
void pmui_grid_release(struct pmui_grid *grid);

/* Starts afresh with all pieces floating, in as few sets as can hold them. */
void pmui_grid_fill(struct pmui_grid *grid);

/* Adds empty sets until there are @nr_sets. */
void pmui_grid_grow(struct pmui_grid *grid, size_t nr_sets);

/* If this fails, the piece still floats.  To undo it, clear `pinned`. */
bool pmui_grid_pin(struct pmui_grid *grid, size_t piece, size_t set);

#endif
