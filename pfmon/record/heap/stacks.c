// SPDX-License-Identifier: MIT
#include "base/heap.h"
#include "record/heap/stacks.h"

/* Past this, all are forgotten, and looked up again as they come. */
#define MAX_STACKS (1 << 16)

struct known_stack {
	struct raw_stack key;
	uint32_t id;
	uint64_t instructions[];
};

static guint hash_stack(const void *key)
{
	const struct raw_stack *stack = key;
	uint64_t hash = 0;

	for (size_t i = 0; i < stack->nr; i++)
		hash = (hash << 7 | hash >> 57) + stack->instructions[i];
	return (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static gboolean are_same(const void *one, const void *other)
{
	const struct raw_stack *a = one, *b = other;

	return a->nr == b->nr && a->is_cut == b->is_cut &&
	       !memcmp(a->instructions, b->instructions, a->nr * sizeof(*a->instructions));
}

GHashTable *heap_stacks_new(void)
{
	return g_hash_table_new_full(hash_stack, are_same, g_free, NULL);
}

static uint32_t define(struct stream *stream, const struct raw_stack *stack)
{
	struct tasks *tasks = stream->capture->tasks;
	struct process *process = tasks_process(tasks, stream->pid);
	uint32_t locations[HEAP_MAX_FRAMES];

	for (size_t i = 0; i < stack->nr; i++)
		locations[i] = tasks_locate(tasks, process, stack->instructions[i]);
	return code_stack(stream->capture->code, locations, stack->nr, stack->is_cut);
}

uint32_t heap_stacks_id(GHashTable *stacks, struct stream *stream, const struct raw_stack *stack)
{
	struct known_stack *known = g_hash_table_lookup(stacks, stack);
	size_t size = stack->nr * sizeof(*stack->instructions);

	if (known)
		return known->id;
	if (g_hash_table_size(stacks) == MAX_STACKS)
		g_hash_table_remove_all(stacks);
	known = g_malloc(sizeof(*known) + size);
	known->key = *stack;
	known->key.instructions = memcpy(known->instructions, stack->instructions, size);
	known->id = define(stream, &known->key);
	g_hash_table_add(stacks, known);
	return known->id;
}
