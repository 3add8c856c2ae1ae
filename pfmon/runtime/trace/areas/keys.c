// SPDX-License-Identifier: MIT
/*
 * Each layer is a radix tree like a page table, in which an entry at any level is either the
 * key of all its bytes, or a node that divides them.  No node is ever taken away, so readers
 * need no lock.
 */
#include <errno.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/base/areas.h"
#include "runtime/trace/areas/keys.h"

#define IS_NODE	      (UINT64_C(1) << 63)
#define ADDRESS_LIMIT (UINT64_C(1) << PMUI_AREA_ADDRESS_BITS)
#define CHUNK_SIZE    (1 << 20)
#define PAGE_LEVEL    4

/* An entry of each level stands for 2^this bytes: down to pages, malloc()'s units, and bytes. */
static const uint8_t shifts[] = { PMUI_AREA_ADDRESS_BITS, 39, 30, 21, 12, 4, 0 };

static uint64_t roots[PMUI_NR_AREA_LAYERS];
static area_listener *the_listener;

static size_t nr_children(int level)
{
	return 1UL << (shifts[level] - shifts[level + 1]);
}

static size_t child_index(int level, uintptr_t address)
{
	return address >> shifts[level + 1] & (nr_children(level) - 1);
}

static uint64_t *node_of(uint64_t entry)
{
	return (uint64_t *)(entry & ~IS_NODE);
}

static uint64_t load(const uint64_t *entry)
{
	return __atomic_load_n(entry, __ATOMIC_ACQUIRE);
}

static uint64_t *new_node(size_t nr)
{
	static __thread uint64_t *next;
	static __thread size_t nr_left;

	if (nr_left < nr) {
		int saved_errno = errno;
		long chunk = syscall(SYS_mmap, NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

		errno = saved_errno;
		if (chunk == -1)
			return NULL;
		next = (uint64_t *)chunk;
		nr_left = CHUNK_SIZE / sizeof(*next);
	}
	nr_left -= nr;
	next += nr;
	return next - nr;
}

/* Another thread may be dividing it too, for a neighbouring block.  NULL without memory. */
static uint64_t *divide(uint64_t *entry, int level)
{
	uint64_t old = load(entry), *node = NULL;

	while (!(old & IS_NODE)) {
		node = node ?: new_node(nr_children(level));
		if (!node)
			return NULL;
		for (size_t i = 0; i < nr_children(level); i++)
			node[i] = old;
		if (__atomic_compare_exchange_n(entry, &old, (uintptr_t)node | IS_NODE, false,
						__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
			return node;
	}
	return node_of(old);
}

/* The range lies within the entry's.  NOLINTNEXTLINE(misc-no-recursion): once for each level */
static void set(uint64_t *entry, int level, uintptr_t start, uintptr_t end, uint64_t key)
{
	uint64_t old = load(entry), *node;

	if (old == key)
		return;
	if (!(old & IS_NODE) && end - start == 1UL << shifts[level]) {
		__atomic_store_n(entry, key, __ATOMIC_RELEASE);
		return;
	}
	node = divide(entry, level);
	for (uintptr_t next; node && start < end; start = next) {
		next = MIN(end, (start | ((1UL << shifts[level + 1]) - 1)) + 1);
		set(&node[child_index(level, start)], level + 1, start, next, key);
	}
}

void keys_set(enum pmui_area_layer layer, uintptr_t start, size_t length, uint64_t key)
{
	if (length && start < ADDRESS_LIMIT)
		set(&roots[layer], 0, start, start + MIN(length, ADDRESS_LIMIT - start), key);
}

/* Within a page, neighbours with the same key are part of the piece. */
static void widen(struct area_piece *piece, const uint64_t *node, size_t index, int level)
{
	for (size_t i = index; i && load(&node[i - 1]) == piece->key; i--)
		piece->start -= 1UL << shifts[level];
	for (size_t i = index + 1; i < nr_children(level - 1) && load(&node[i]) == piece->key; i++)
		piece->end += 1UL << shifts[level];
}

static struct area_piece find(enum pmui_area_layer layer, uintptr_t address)
{
	struct area_piece piece = { .key = load(&roots[layer]) };
	const uint64_t *node = NULL;
	size_t index = 0;
	int level = 0;

	while (piece.key & IS_NODE) {
		node = node_of(piece.key);
		index = child_index(level++, address);
		piece.key = load(&node[index]);
	}
	piece.start = address >> shifts[level] << shifts[level];
	piece.end = piece.start + (1UL << shifts[level]);
	if (level > PAGE_LEVEL)
		widen(&piece, node, index, level);
	return piece;
}

uint64_t keys_get(enum pmui_area_layer layer, uintptr_t address)
{
	uint64_t entry = load(&roots[layer]);

#pragma GCC unroll 6
	for (int level = 0; level < (int)sizeof(shifts) - 1; level++) {
		if (!(entry & IS_NODE))
			break;
		entry = load(&node_of(entry)[child_index(level, address)]);
	}
	return entry;
}

uint64_t keys_get_topmost(uintptr_t address)
{
	uint64_t key = 0;

	for (int layer = 0; layer < PMUI_NR_AREA_LAYERS && !key; layer++)
		key = keys_get(layer, address);
	return key;
}

void pfmon_area_find(uintptr_t address, struct area_piece *piece)
{
	*piece = (struct area_piece){ .end = UINTPTR_MAX };
	for (int layer = 0; layer < PMUI_NR_AREA_LAYERS && !piece->key; layer++) {
		struct area_piece found = find(layer, address);

		*piece = (struct area_piece){ MAX(piece->start, found.start),
					      MIN(piece->end, found.end), found.key };
	}
}

void pfmon_area_listen(area_listener *listener)
{
	__atomic_store_n(&the_listener, listener, __ATOMIC_RELEASE);
}

void keys_announce(uintptr_t start, size_t length)
{
	area_listener *listener = __atomic_load_n(&the_listener, __ATOMIC_ACQUIRE);

	if (listener && length)
		listener(start, start + length);
}
