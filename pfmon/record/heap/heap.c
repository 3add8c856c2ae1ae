// SPDX-License-Identifier: MIT
#include <signal.h>

#include "protocol/heap.h"
#include "record/calls/functions.h"
#include "record/heap/blocks.h"
#include "record/heap/heap.h"
#include "record/heap/stacks.h"
#include "record/instances/instances.h"
#include "record/source.h"
#include "record/tracer.h"

#define MAX_WORDS  (sizeof(struct pmui_heap_record) / 8 + HEAP_MAX_FRAMES)
#define LOOK_AHEAD 8 /* records; a ring is mapped twice in a row, so there is memory there */

#define UNTIDY_NOTE                                                                       \
	"with other threads at the exit, or another allocator, libc cannot name its own " \
	"caches; any, such as locales, count as leaks of whoever first used them"

/* Of one process.  A child starts with none, so a block is only ever its allocator's leak. */
struct heap {
	uint64_t image;
	unsigned int nr_streams;
	struct blocks blocks;
	struct heap_stacks stacks;
};

struct heap_stream {
	struct heap *heap;
	uint64_t resizing; /* the allocation that is inside realloc() */
};

static void free_heap(void *data)
{
	struct heap *heap = data;

	blocks_release(&heap->blocks);
	heap_stacks_forget(&heap->stacks);
	g_free(heap);
}

static int prepare(struct capture *capture)
{
	if (!(capture->config->sources & SOURCE_BIT(SOURCE_HEAP)))
		return 0;
	capture->states[SOURCE_HEAP] = g_hash_table_new_full(NULL, NULL, NULL, free_heap);
	return tracer_preload(capture->config);
}

static void release(struct capture *capture)
{
	if (capture->states[SOURCE_HEAP])
		g_hash_table_unref(capture->states[SOURCE_HEAP]);
}

static struct heap *find_heap(const struct stream *stream)
{
	GHashTable *heaps = stream->capture->states[SOURCE_HEAP];

	return heaps ? g_hash_table_lookup(heaps, GINT_TO_POINTER(stream->pid)) : NULL;
}

uint64_t heap_block_at(const struct stream *stream, uint64_t address)
{
	const struct heap *heap = find_heap(stream);

	return heap ? blocks_find(&heap->blocks, address) : 0;
}

static void add_free(struct stream *stream, uint64_t time_ns, uint64_t allocation,
		     enum pmu_free_cause cause)
{
	const uint64_t fields[] = { [PMU_FREE_ALLOCATION] = allocation, [PMU_FREE_CAUSE] = cause };

	/* A field that is left out is 0. */
	stream_add(stream,
		   (struct pmu_record){ PMU_RECORD_FREE, .time_ns = time_ns, .fields = fields,
					.nr_fields = G_N_ELEMENTS(fields) - !cause });
}

static void replace_image(struct stream *stream, struct heap *heap, uint64_t time_ns)
{
	struct blocks *blocks = &heap->blocks;

	for (size_t i = 0; i < blocks->nr_slots; i++)
		if (blocks->slots[i].allocation)
			add_free(stream, time_ns, blocks->slots[i].allocation, PMU_FREE_EXEC);
	blocks_release(blocks);
	blocks_init(blocks);
}

static int read_begin(struct stream *stream, const struct pmui_heap_record *record)
{
	GHashTable *heaps = stream->capture->states[SOURCE_HEAP];
	struct heap *heap = find_heap(stream);
	struct heap_stream *state;

	if (!heaps || stream->states[SOURCE_HEAP])
		return 0;
	if (!heap) {
		heap = g_new0(struct heap, 1);
		blocks_init(&heap->blocks);
		g_hash_table_insert(heaps, GINT_TO_POINTER(stream->pid), heap);
	}
	if (heap->image != record->address)
		replace_image(stream, heap, record->time_ns);
	heap->image = record->address;
	heap->nr_streams++;
	state = stream->states[SOURCE_HEAP] = g_new0(struct heap_stream, 1);
	state->heap = heap;
	return 0;
}

/* The thread waits for this, so the process is still as it was. */
static void read_code(struct stream *stream, struct heap *heap)
{
	space_load(&tasks_process(stream->capture->tasks, stream->pid)->space, false);
	heap_stacks_forget(&heap->stacks);
}

static void read_allocation(struct stream *stream, struct heap_stream *state,
			    struct pmui_record header, const struct pmui_heap_record *record)
{
	const struct raw_stack raw = { record->stack, header.nr_words - sizeof(*record) / 8,
				       header.id };
	uint64_t time_ns = record->time_ns, address = record->address, stale, stack;

	if (state->resizing)
		add_free(stream, time_ns, state->resizing, PMU_FREE_PLAIN);
	state->resizing = 0;
	/* A block that is still there has had its free dropped. */
	stale = blocks_put(&state->heap->blocks, address, ++stream->capture->amounts[SOURCE_HEAP]);
	if (stale)
		add_free(stream, time_ns, stale, PMU_FREE_PLAIN);
	stack = heap_stacks_id(&state->heap->stacks, stream, &raw);
	stream_add(
		stream,
		(struct pmu_record){
			PMU_RECORD_ALLOCATION, .time_ns = time_ns,
			FIELDS([PMU_ALLOCATION_SIZE] = record->size, [PMU_ALLOCATION_STACK] = stack,
			       [PMU_ALLOCATION_ADDRESS] = address) });
}

static void read_free(struct stream *stream, struct heap_stream *state, enum pmui_free_kind kind,
		      const struct pmui_heap_record *record)
{
	uint64_t allocation = blocks_take(&state->heap->blocks, record->address);

	if (kind == PMUI_FREE_RESIZING)
		state->resizing = allocation;
	else if (allocation)
		add_free(stream, record->time_ns, allocation,
			 kind == PMUI_FREE_RUNTIME ? PMU_FREE_RUNTIME : PMU_FREE_PLAIN);
}

static void cancel_free(struct heap_stream *state, uint64_t address)
{
	if (state->resizing)
		blocks_put(&state->heap->blocks, address, state->resizing);
	state->resizing = 0;
}

/* Another allocator may not tell the size. */
static void tell_instances(const struct stream *stream, const struct pmui_heap_record *record)
{
	const struct calls *calls = stream->capture->states[SOURCE_CALLS];

	if (calls && calls->instances)
		instances_forget(calls->instances, stream->pid, record->address, record->size ?: 1);
}

/* Records come in runs of one size, and a wrong guess only fetches a slot in vain. */
static void look_ahead(const struct heap *heap, struct pmui_record header, const uint64_t *record)
{
	const struct pmui_heap_record *later =
		(const void *)(record + LOOK_AHEAD * header.nr_words);

	blocks_expect(&heap->blocks, later->address);
}

static int read_record(struct stream *stream, struct pmui_record header, const void *data)
{
	struct heap_stream *state = stream->states[SOURCE_HEAP];
	const struct pmui_heap_record *record = data;

	if (header.nr_words * 8 < sizeof(*record) || header.nr_words > MAX_WORDS)
		return -EBADMSG;
	if (header.kind == PMUI_RECORD_HEAP_BEGIN)
		return read_begin(stream, record);
	if (header.kind == PMUI_RECORD_HEAP_FREE && header.id != PMUI_FREE_CANCELLED)
		tell_instances(stream, record);
	if (!state)
		return 0;
	look_ahead(state->heap, header, data);
	if (header.kind == PMUI_RECORD_HEAP_ALLOCATION)
		read_allocation(stream, state, header, record);
	else if (header.kind == PMUI_RECORD_HEAP_CODE)
		read_code(stream, state->heap);
	else if (header.kind == PMUI_RECORD_HEAP_UNTIDY)
		journal_note(stream->capture->journal, UNTIDY_NOTE);
	else if (header.id == PMUI_FREE_CANCELLED)
		cancel_free(state, record->address);
	else
		read_free(stream, state, header.id, record);
	return 0;
}

static uint64_t stamp(struct pmui_record header, const void *data)
{
	const struct pmui_heap_record *record = data;

	return header.nr_words * 8 < sizeof(*record) ? 0 : record->time_ns;
}

/* A process that lives may have other threads, which have not yet allocated. */
static void close_stream(struct stream *stream)
{
	g_autofree struct heap_stream *state = stream->states[SOURCE_HEAP];

	if (state && !--state->heap->nr_streams && kill(stream->pid, 0) && errno == ESRCH)
		g_hash_table_remove(stream->capture->states[SOURCE_HEAP],
				    GINT_TO_POINTER(stream->pid));
}

const struct record_source heap_source = {
	.one = "allocation",
	.many = "allocations",
	.serves = SOURCE_BIT(SOURCE_CALLS), /* whose instances end with their blocks */
	.prepare = prepare,
	.release = release,
	.ring_kinds = RING_KIND(PMUI_RECORD_HEAP_BEGIN) | RING_KIND(PMUI_RECORD_HEAP_CODE) |
		      RING_KIND(PMUI_RECORD_HEAP_ALLOCATION) | RING_KIND(PMUI_RECORD_HEAP_FREE) |
		      RING_KIND(PMUI_RECORD_HEAP_UNTIDY),
	.read = read_record,
	.stamp = stamp,
	.close = close_stream,
};
