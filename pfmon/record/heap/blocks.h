/* SPDX-License-Identifier: MIT */
/*
 * The live blocks of one process, from their addresses to the ids of their allocations.
 * A GHashTable here took a fifth of all the time that recording costs.
 */
#ifndef PFMON_RECORD_HEAP_BLOCKS_H
#define PFMON_RECORD_HEAP_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

struct block_slot {
	uint64_t address;
	uint64_t allocation; /* 0 if the slot is empty */
};

struct blocks {
	struct block_slot *slots;
	size_t nr_slots; /* a power of two */
	size_t nr;
};

void blocks_init(struct blocks *blocks);
void blocks_release(struct blocks *blocks);

/* @address is likely to be asked about soon. */
void blocks_expect(const struct blocks *blocks, uint64_t address);

/* Each returns the allocation that was at @address, or 0. */
uint64_t blocks_find(const struct blocks *blocks, uint64_t address);
uint64_t blocks_put(struct blocks *blocks, uint64_t address, uint64_t allocation);
uint64_t blocks_take(struct blocks *blocks, uint64_t address);

#endif /* PFMON_RECORD_HEAP_BLOCKS_H */
