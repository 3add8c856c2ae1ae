// SPDX-License-Identifier: MIT
#include <glib.h>
#include <sys/mman.h>

#include "base/hash.h"
#include "record/heap/blocks.h"

#define FIRST_NR_SLOTS 1024
#define CACHE_LINE     64
#define HUGE_PAGE_SIZE (2 << 20)

/* A large table is probed all over, so faults and misses in the TLB are most of its cost. */
static struct block_slot *new_slots(size_t nr)
{
	size_t size = nr * sizeof(struct block_slot);
	void *slots = g_aligned_alloc(1, size, MIN(size, HUGE_PAGE_SIZE));

	if (size >= HUGE_PAGE_SIZE)
		madvise(slots, size, MADV_HUGEPAGE);
	return memset(slots, 0, size);
}

void blocks_init(struct blocks *blocks)
{
	*blocks = (struct blocks){ new_slots(FIRST_NR_SLOTS), FIRST_NR_SLOTS, 0 };
}

void blocks_release(struct blocks *blocks)
{
	g_aligned_free(blocks->slots);
}

/* Close neighbours stay together, so that a large heap misses the cache less. */
static size_t home_of(const struct blocks *blocks, uint64_t address)
{
	return (hash_number(address >> 9) + (address >> 4)) & (blocks->nr_slots - 1);
}

static size_t next_after(const struct blocks *blocks, size_t place)
{
	return (place + 1) & (blocks->nr_slots - 1);
}

/* Where it is, or else the empty slot where it would go. */
static size_t place_of(const struct blocks *blocks, uint64_t address)
{
	size_t place = home_of(blocks, address);

	while (blocks->slots[place].allocation && blocks->slots[place].address != address)
		place = next_after(blocks, place);
	return place;
}

void blocks_expect(const struct blocks *blocks, uint64_t address)
{
	const struct block_slot *home = &blocks->slots[home_of(blocks, address)];

	__builtin_prefetch(home);
	__builtin_prefetch((const char *)home + CACHE_LINE);
}

uint64_t blocks_find(const struct blocks *blocks, uint64_t address)
{
	return blocks->slots[place_of(blocks, address)].allocation;
}

static void grow(struct blocks *blocks)
{
	struct blocks old = *blocks;

	blocks->nr_slots *= 2;
	blocks->slots = new_slots(blocks->nr_slots);
	for (size_t i = 0; i < old.nr_slots; i++)
		if (old.slots[i].allocation)
			blocks->slots[place_of(blocks, old.slots[i].address)] = old.slots[i];
	blocks_release(&old);
}

uint64_t blocks_put(struct blocks *blocks, uint64_t address, uint64_t allocation)
{
	struct block_slot *slot = &blocks->slots[place_of(blocks, address)];
	uint64_t old = slot->allocation;

	*slot = (struct block_slot){ address, allocation };
	if (!old && ++blocks->nr > blocks->nr_slots / 2)
		grow(blocks);
	return old;
}

/* Those that had to pass the hole move back into it, so a search still ends at an empty slot. */
uint64_t blocks_take(struct blocks *blocks, uint64_t address)
{
	struct block_slot *slots = blocks->slots;
	size_t hole = place_of(blocks, address), mask = blocks->nr_slots - 1;
	uint64_t allocation = slots[hole].allocation;

	if (!allocation)
		return 0;
	for (size_t i = next_after(blocks, hole); slots[i].allocation; i = next_after(blocks, i)) {
		if (((i - home_of(blocks, slots[i].address)) & mask) >= ((i - hole) & mask)) {
			slots[hole] = slots[i];
			hole = i;
		}
	}
	slots[hole].allocation = 0;
	blocks->nr--;
	return allocation;
}
