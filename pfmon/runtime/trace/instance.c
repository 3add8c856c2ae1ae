// SPDX-License-Identifier: MIT
#include "runtime/trace/instance.h"
#include "runtime/trace/fetch.h"
#include "runtime/trace/heap/hooks.h"
#include "runtime/trace/modules.h"

/* Calls that are farther apart are on different stacks, with anything between them. */
#define MAX_FRAME_SIZE (8 << 20)

struct word_result {
	uint16_t size;
	uint64_t word;
} __attribute__((packed, may_alias));

struct facts_result {
	uint16_t size;
	struct instance_facts facts;
} __attribute__((packed, may_alias));

/* What the Itanium C++ ABI puts just before the place that an object points to */
struct vtable_prefix {
	int64_t offset_to_top;
	const void *type_info;
};

static uint64_t image;

static __attribute__((constructor(101))) void name_image(void)
{
	image = runtime_now();
}

/* A class that has virtual bases but no virtual functions points to its vtable's very end. */
static const struct vtable *find_vtable(const struct vtable_table *table, uint64_t pointer)
{
	uint64_t prefix = pointer - table->bias - sizeof(struct vtable_prefix);
	size_t low = 0, high = table->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct vtable *vtable = &table->vtables[middle];

		if (prefix < vtable->address)
			high = middle;
		else if (prefix - vtable->address > vtable->size - sizeof(struct vtable_prefix))
			low = middle + 1;
		else
			return vtable;
	}
	return NULL;
}

static size_t fetch_dynamic(uint64_t object, uint64_t vptr, uintptr_t stack,
			    struct facts_result *result)
{
	const struct plan *plan = modules_plan_at(vptr - sizeof(struct vtable_prefix));
	const struct vtable_table *table;
	struct fetch_registers registers;
	const struct vtable *vtable;

	if (!plan || !plan->classes || vptr % sizeof(void *))
		return 0;
	table = (const void *)((const char *)plan + plan->classes);
	vtable = find_vtable(table, vptr);
	if (!vtable)
		return 0;
	result->facts.vtable = vtable->id;
	/* The prefix lies within a vtable of a loaded module, so this read cannot fault. */
	registers.general[0] = object + ((const struct vtable_prefix *)vptr)[-1].offset_to_top;
	registers.vectors = NULL;
	registers.stack = stack;
	return fetch_run((const void *)((const char *)table + vtable->fetches), vtable->nr_fetches,
			 &registers, result + 1);
}

/* How many levels up the call is whose stack holds @object; or 0. */
static uint32_t find_frame(const struct trace_frames *frames, uintptr_t object)
{
	uintptr_t depth = frames_depth(frames, object);
	uint32_t low = 0, high = frames->nr;

	if (depth > frames->all[high].depth)
		return 0;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (frames->all[middle].depth < depth)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || frames->all[low].depth - frames->all[low - 1].depth > MAX_FRAME_SIZE)
		return 0;
	return frames->nr - (low - 1);
}

size_t instance_fetch(const struct trace_frames *frames, void *results, size_t size)
{
	const struct word_result *object = (struct word_result *)results + INSTANCE_FETCH_OBJECT;
	const struct word_result *vptr = (struct word_result *)results + INSTANCE_FETCH_VPTR;
	const struct trace_frame *frame = &frames->all[frames->nr];
	struct facts_result *result = (void *)((char *)results + size);

	if (object->size != sizeof(object->word))
		return 0;
	heap_watch_frees();
	result->size = sizeof(result->facts);
	result->facts.image = image;
	result->facts.frame = find_frame(frames, object->word);
	result->facts.vtable = 0;
	if (frame->function->instance != INSTANCE_DYNAMIC || vptr->size != sizeof(vptr->word))
		return sizeof(*result);
	return sizeof(*result) + fetch_dynamic(object->word, vptr->word, frame->stack, result);
}
