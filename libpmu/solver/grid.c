// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "solver/fit.h"
#include "solver/grid.h"

#define BIT(n) (UINT64_C(1) << (n))

/* A breadth-first search for a chain of moves that ends in a free cell. */
struct search {
	struct pmui_grid *grid;
	size_t root;
	size_t nr_queued;
	uint64_t searched_everywhere; /* so that each cell is looked at once */
};

bool pmui_grid_init(struct pmui_grid *grid, uint64_t available, size_t nr_pieces, size_t max_sets)
{
	*grid = (struct pmui_grid){
		.available = available,
		.pieces = calloc(nr_pieces, sizeof(*grid->pieces)),
		.nr_pieces = nr_pieces,
		.rows = reallocarray(NULL, max_sets, sizeof(*grid->rows)),
		.queue = calloc(nr_pieces, sizeof(*grid->queue)),
	};
	return grid->pieces && grid->rows && grid->queue;
}

void pmui_grid_release(struct pmui_grid *grid)
{
	free(grid->queue);
	free(grid->rows);
	free(grid->pieces);
}

void pmui_grid_grow(struct pmui_grid *grid, size_t nr_sets)
{
	while (grid->nr_sets < nr_sets)
		grid->rows[grid->nr_sets++].free = grid->available;
}

static void seat(struct pmui_grid *grid, size_t piece, size_t set, unsigned int counter)
{
	grid->pieces[piece].set = set;
	grid->pieces[piece].counter = counter;
	grid->rows[set].owners[counter] = piece;
	grid->rows[set].free &= ~BIT(counter);
}

/* @piece takes the free cell, the one that wanted its cell takes that, and so back to the root. */
static void shift(const struct search *search, size_t piece, size_t set, unsigned int counter)
{
	while (piece != search->root) {
		struct pmui_piece before = search->grid->pieces[piece];

		seat(search->grid, piece, set, counter);
		piece = before.wanted_by;
		set = before.set;
		counter = before.counter;
	}
	seat(search->grid, piece, set, counter);
}

static void queue_owners(struct search *search, size_t piece, size_t set, uint64_t counters)
{
	struct pmui_grid *grid = search->grid;
	struct pmui_grid_row *row = &grid->rows[set];

	counters &= ~row->searched;
	row->searched |= counters;
	for (; counters; counters &= counters - 1) {
		size_t owner = row->owners[__builtin_ctzll(counters)];

		grid->pieces[owner].wanted_by = piece;
		grid->queue[search->nr_queued++] = owner;
	}
}

static bool find_cell(struct search *search, size_t index)
{
	struct pmui_grid *grid = search->grid;
	const struct pmui_piece *piece = &grid->pieces[index];
	uint64_t counters = piece->allowed & ~search->searched_everywhere;
	size_t first = piece->pinned ? piece->set : 0;
	size_t end = piece->pinned ? first + 1 : grid->nr_sets;

	grid->work += counters ? 1 + end - first : 1;
	if (!counters)
		return false;

	for (size_t set = first; set < end; set++) {
		if (counters & grid->rows[set].free) {
			shift(search, index, set,
			      pmui_fit_preferred(counters & grid->rows[set].free));
			return true;
		}
	}
	if (!piece->pinned)
		search->searched_everywhere |= counters;
	for (size_t set = first; set < end; set++)
		queue_owners(search, index, set, counters);
	return false;
}

/* Gives a cell to a piece that has none.  If that fails, nothing has moved. */
static bool insert(struct pmui_grid *grid, size_t piece)
{
	struct search search = { .grid = grid, .root = piece, .nr_queued = 1 };

	for (size_t set = 0; set < grid->nr_sets; set++)
		grid->rows[set].searched = 0;
	grid->work += grid->nr_sets / 4;

	grid->queue[0] = piece;
	for (size_t next = 0; next < search.nr_queued; next++)
		if (find_cell(&search, grid->queue[next]))
			return true;
	return false;
}

void pmui_grid_fill(struct pmui_grid *grid)
{
	grid->nr_sets = 0;
	for (size_t piece = 0; piece < grid->nr_pieces; piece++) {
		grid->pieces[piece].pinned = false;
		while (grid->pieces[piece].allowed && !insert(grid, piece))
			pmui_grid_grow(grid, grid->nr_sets + 1);
	}
}

bool pmui_grid_pin(struct pmui_grid *grid, size_t index, size_t set)
{
	struct pmui_piece *piece = &grid->pieces[index];
	const struct pmui_piece before = *piece;

	piece->pinned = true;
	if (!piece->allowed || piece->set == set)
		return true;

	grid->rows[before.set].free |= BIT(before.counter);
	piece->set = set;
	if (insert(grid, index))
		return true;

	piece->pinned = false;
	seat(grid, index, before.set, before.counter);
	return false;
}
