// SPDX-License-Identifier: MIT
#include "protocol/heap.h"
#include "base/hash.h"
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
	return hash_number(hash ^ hash >> 32);
}

static gboolean are_same(const void *one, const void *other)
{
	const struct raw_stack *a = one, *b = other;

	if (a->nr != b->nr || a->is_cut != b->is_cut)
		return false;
	if (a->nr == 1)
		return *a->instructions == *b->instructions;
	return !memcmp(a->instructions, b->instructions, a->nr * sizeof(*a->instructions));
}

void heap_stacks_forget(struct heap_stacks *stacks)
{
	if (stacks->known)
		g_hash_table_unref(stacks->known);
	*stacks = (struct heap_stacks){ 0 };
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

static const struct known_stack *look_up(struct heap_stacks *stacks, struct stream *stream,
					 const struct raw_stack *stack)
{
	size_t size = stack->nr * sizeof(*stack->instructions);
	struct known_stack *known;

	if (stacks->known && g_hash_table_size(stacks->known) == MAX_STACKS)
		heap_stacks_forget(stacks);
	if (!stacks->known)
		stacks->known = g_hash_table_new_full(hash_stack, are_same, g_free, NULL);
	known = g_hash_table_lookup(stacks->known, stack);
	if (known)
		return known;
	known = g_malloc(sizeof(*known) + size);
	known->key = *stack;
	known->key.instructions = memcpy(known->instructions, stack->instructions, size);
	known->id = define(stream, &known->key);
	g_hash_table_add(stacks->known, known);
	return known;
}

uint32_t heap_stacks_id(struct heap_stacks *stacks, struct stream *stream,
			const struct raw_stack *stack)
{
	size_t place = hash_stack(stack) % G_N_ELEMENTS(stacks->recent);
	const struct known_stack *known = stacks->recent[place];

	if (!known || !are_same(&known->key, stack))
		known = stacks->recent[place] = look_up(stacks, stream, stack);
	return known->id;
}
