// SPDX-License-Identifier: MIT
#include <search.h>
#include <string.h>

#include "base/array.h"
#include "tally/regions.h"

/* An open region.  Three rows of tallies follow it. */
struct frame {
	struct frame *outer;
	struct frame *inner;
	struct frame *namesake; /* the next outer one of the same region */
	struct tally rows[];
};

enum {
	AT_BEGIN,
	TOTAL_AT_BEGIN,
	SELF,
	NR_ROWS
};

struct region_thread {
	pid_t pid;
	pid_t tid;
	size_t nr_tallies;
	struct region *regions; /* by id */
	size_t nr_regions;
	struct frame *innermost;
	struct frame *spare;
	struct tally latest[];
};

static struct tally *row_of(const struct region_thread *thread, struct frame *frame, int row)
{
	return frame->rows + row * thread->nr_tallies;
}

int region_thread_open(struct region_thread **thread, pid_t pid, pid_t tid, size_t nr_events)
{
	*thread = calloc(1, sizeof(**thread) + (nr_events + 1) * sizeof(struct tally));
	if (!*thread)
		return fail_no_memory();
	**thread = (struct region_thread){ pid, tid, .nr_tallies = nr_events + 1 };
	return 0;
}

static void release_region(struct region *region)
{
	free(region->name);
	free(region->total);
	free(region->self);
}

int region_thread_add_name(struct region_thread *thread, const char *name)
{
	struct region *region;

	if (array_make_room(&thread->regions, thread->nr_regions, sizeof(*region)))
		return -ENOMEM;
	region = &thread->regions[thread->nr_regions];
	*region = (struct region){
		.name = strdup(name),
		.total = calloc(thread->nr_tallies, sizeof(struct tally)),
		.self = calloc(thread->nr_tallies, sizeof(struct tally)),
		.nr_tallies = thread->nr_tallies,
	};
	if (region->name && region->total && region->self) {
		thread->nr_regions++;
		return 0;
	}
	release_region(region);
	return fail_no_memory();
}

/* NULL for a bad id. */
static struct region *use_region(struct region_thread *thread, uint32_t id, uint64_t time_ns)
{
	struct region *region = id < thread->nr_regions ? &thread->regions[id] : NULL;

	if (region && !region->nr_threads) {
		region->nr_threads = 1;
		region->first_ns = time_ns;
	}
	return region;
}

/* All that has happened since the latest reading is the innermost region's own. */
static void advance(struct region_thread *thread, const struct tally *reading)
{
	for (size_t i = 0; i < thread->nr_tallies; i++) {
		if (thread->innermost)
			tally_add_stretch(&row_of(thread, thread->innermost, SELF)[i],
					  &thread->latest[i], &reading[i]);
		thread->latest[i] = reading[i];
	}
}

int region_thread_begin(struct region_thread *thread, uint32_t id, const struct tally *reading)
{
	struct region *region = use_region(thread, id, reading->raw);
	size_t row_size = thread->nr_tallies * sizeof(struct tally);
	struct frame *frame = thread->spare;

	if (!region)
		return -EBADMSG;
	if (frame)
		thread->spare = frame->outer;
	else
		frame = malloc(sizeof(*frame) + NR_ROWS * row_size);
	if (!frame)
		return fail_no_memory();

	advance(thread, reading);
	*frame = (struct frame){ .outer = thread->innermost, .namesake = region->innermost };
	if (frame->outer)
		frame->outer->inner = frame;
	region->innermost = frame;
	memcpy(row_of(thread, frame, AT_BEGIN), reading, row_size);
	memcpy(row_of(thread, frame, TOTAL_AT_BEGIN), region->total, row_size);
	memset(row_of(thread, frame, SELF), 0, row_size);
	thread->innermost = frame;
	region->unfinished++;
	return 0;
}

/* The total starts again from where it stood, since this call includes any recursive ones. */
static void settle(struct region_thread *thread, struct region *region, struct frame *frame)
{
	for (size_t i = 0; i < thread->nr_tallies; i++) {
		region->total[i] = row_of(thread, frame, TOTAL_AT_BEGIN)[i];
		tally_add_stretch(&region->total[i], &row_of(thread, frame, AT_BEGIN)[i],
				  &thread->latest[i]);
		tally_add(&region->self[i], &row_of(thread, frame, SELF)[i]);
	}
	region->unfinished--;
	region->calls++;
}

static void retire(struct region_thread *thread, struct region *region, struct frame *frame)
{
	region->innermost = frame->namesake;
	if (frame->outer)
		frame->outer->inner = frame->inner;
	if (frame->inner)
		frame->inner->outer = frame->outer;
	else
		thread->innermost = frame->outer;
	frame->outer = thread->spare;
	thread->spare = frame;
}

int region_thread_end(struct region_thread *thread, uint32_t id, const struct tally *reading)
{
	struct region *region = use_region(thread, id, reading->raw);
	struct frame *frame;

	if (!region)
		return -EBADMSG;
	frame = region->innermost;
	if (!frame) {
		region->stray_ends++;
		return 0;
	}
	advance(thread, reading);
	region->overlaps += frame != thread->innermost;
	settle(thread, region, frame);
	retire(thread, region, frame);
	return 0;
}

int region_thread_mark(struct region_thread *thread, uint32_t id, uint64_t time_ns, int64_t value)
{
	struct region *region = use_region(thread, id, time_ns);

	if (!region)
		return -EBADMSG;
	region->marks++;
	region->last_mark = value;
	region->last_mark_ns = time_ns;
	return 0;
}

static int by_identity(const void *one, const void *other)
{
	const struct region *a = one, *b = other;

	return a->tid != b->tid ? (a->tid < b->tid ? -1 : 1) : strcmp(a->name, b->name);
}

static void swap_tallies(struct region *a, struct region *b)
{
	struct region kept = *a;

	a->total = b->total;
	a->self = b->self;
	a->nr_tallies = b->nr_tallies;
	b->total = kept.total;
	b->self = kept.self;
	b->nr_tallies = kept.nr_tallies;
}

static void merge(struct region *sum, struct region *part)
{
	sum->is_patchy |= sum->nr_tallies != part->nr_tallies;
	if (sum->nr_tallies < part->nr_tallies)
		swap_tallies(sum, part);
	for (size_t i = 0; i < part->nr_tallies; i++) {
		tally_add(&sum->total[i], &part->total[i]);
		tally_add(&sum->self[i], &part->self[i]);
	}
	if (sum->first_ns > part->first_ns)
		sum->first_ns = part->first_ns;
	if (sum->last_mark_ns < part->last_mark_ns) {
		sum->last_mark_ns = part->last_mark_ns;
		sum->last_mark = part->last_mark;
	}
	sum->calls += part->calls;
	sum->nr_threads += part->nr_threads;
	sum->unfinished += part->unfinished;
	sum->stray_ends += part->stray_ends;
	sum->overlaps += part->overlaps;
	sum->marks += part->marks;
}

/* Takes from @part what it needs, and leaves the rest to be released. */
static int add_to_table(struct region_table *table, struct region *part)
{
	struct region **found = tfind(part, &table->index, by_identity), *region;

	if (found) {
		merge(*found, part);
		return 0;
	}
	if (array_make_room(&table->regions, table->nr, sizeof(void *)))
		return -ENOMEM;
	region = malloc(sizeof(*region));
	if (!region)
		return fail_no_memory();
	*region = *part;
	region->is_patchy |= table->has_lost_calls;
	*part = (struct region){ 0 };
	table->regions[table->nr++] = region;
	return tsearch(region, &table->index, by_identity) ? 0 : fail_no_memory();
}

void region_table_note_loss(struct region_table *table)
{
	table->has_lost_calls = true;
	for (size_t i = 0; i < table->nr; i++)
		table->regions[i]->is_patchy = true;
}

static void free_frames(struct frame *frame)
{
	for (struct frame *outer; frame; frame = outer) {
		outer = frame->outer;
		free(frame);
	}
}

int region_thread_close(struct region_thread *thread, struct region_table *table)
{
	int err = 0;

	for (size_t id = 0; id < thread->nr_regions; id++) {
		struct region *region = &thread->regions[id];

		region->pid = table->by_thread ? thread->pid : -1;
		region->tid = table->by_thread ? thread->tid : -1;
		if (!err && region->nr_threads)
			err = add_to_table(table, region);
		release_region(region);
	}
	free_frames(thread->innermost);
	free_frames(thread->spare);
	free(thread->regions);
	free(thread);
	return err;
}

struct pmu_count region_count(const struct region *region, const struct tally *tallies,
			      size_t event)
{
	bool was_counted = event + 1 < region->nr_tallies;
	struct tally tally = was_counted ? tallies[event + 1] : (struct tally){ 0 };

	if (!was_counted || region->is_patchy)
		tally_degrade(&tally, PMU_STATUS_PARTIAL, PMU_REASON_LOST_THREADS);
	return tally_count(&tally);
}

static int by_first_use(const void *one, const void *other)
{
	const struct region *a = *(struct region *const *)one, *b = *(struct region *const *)other;

	if (a->first_ns == b->first_ns)
		return by_identity(a, b);
	return a->first_ns < b->first_ns ? -1 : 1;
}

void region_table_sort(struct region_table *table)
{
	if (table->nr)
		qsort(table->regions, table->nr, sizeof(void *), by_first_use);
}

static void keep(void *region)
{
}

void region_table_free(struct region_table *table)
{
	tdestroy(table->index, keep);
	for (size_t i = 0; i < table->nr; i++) {
		release_region(table->regions[i]);
		free(table->regions[i]);
	}
	free(table->regions);
}
