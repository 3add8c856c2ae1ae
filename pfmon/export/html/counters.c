// SPDX-License-Identifier: MIT
#include "export/html/counters.h"
#include "model/reading.h"

/* Past so many, neighbours are added up. */
#define MAX_STEPS 2048

struct step {
	uint64_t begin_ns;
	uint64_t duration_ns; /* without the gaps between steps that were added up */
	uint64_t value;
};

/* Of one event on one track. */
struct counter {
	const struct event *event;
	GArray *steps;
	uint64_t grain_ns;
	uint64_t covered_ns;
	enum pmu_status status;

	bool has_begun;
	uint64_t latest_ns;
	struct tally reading;
};

struct counters {
	const struct filter *filter;
	const struct view_options *options;
	GPtrArray *by_track;   /* of arrays of its counters */
	GHashTable *by_thread; /* likewise, and these own them */
};

static void free_counter(void *counter)
{
	g_array_unref(((struct counter *)counter)->steps);
	g_free(counter);
}

static void free_list(void *list)
{
	if (list)
		g_ptr_array_unref(list);
}

struct counters *counters_new(const struct filter *filter, const struct view_options *options)
{
	struct counters *counters = g_new(struct counters, 1);

	*counters = (struct counters){ filter, options, g_ptr_array_new_with_free_func(free_list),
				       g_hash_table_new_full(NULL, NULL, NULL, free_list) };
	return counters;
}

void counters_free(struct counters *counters)
{
	g_ptr_array_unref(counters->by_track);
	g_hash_table_unref(counters->by_thread);
	g_free(counters);
}

static struct counter *add_counter(struct counters *counters, const struct thread *thread,
				   const struct event *event)
{
	GPtrArray *list = g_hash_table_lookup(counters->by_thread, thread);
	struct counter *counter = g_new0(struct counter, 1);

	if (!list) {
		list = g_ptr_array_new_with_free_func(free_counter);
		g_hash_table_insert(counters->by_thread, (void *)thread, list);
	}
	counter->event = event;
	counter->steps = g_array_new(false, false, sizeof(struct step));
	g_ptr_array_add(list, counter);
	return counter;
}

static struct counter *counter_of(struct counters *counters, const struct track *track,
				  const struct event *event)
{
	void **slot = track_slot(counters->by_track, track);
	GPtrArray *list = *slot ?: (*slot = g_ptr_array_new());

	for (guint i = 0; i < list->len; i++)
		if (((struct counter *)list->pdata[i])->event == event)
			return list->pdata[i];
	g_ptr_array_add(list, add_counter(counters, track->thread, event));
	return list->pdata[list->len - 1];
}

static struct step *step_at(const struct counter *counter, guint nth)
{
	return &g_array_index(counter->steps, struct step, nth);
}

static bool join(struct step *earlier, const struct step *step, uint64_t grain_ns)
{
	if (step->begin_ns + step->duration_ns - earlier->begin_ns > grain_ns)
		return false;
	earlier->duration_ns += step->duration_ns;
	earlier->value += step->value;
	return true;
}

static void coarsen(struct counter *counter)
{
	uint64_t span_ns = counter->latest_ns - step_at(counter, 0)->begin_ns;
	guint nr = 1;

	/* Any two neighbours then span more than the grain, so half of the steps are left at most. */
	counter->grain_ns = span_ns / (MAX_STEPS / 4) + 1;
	for (guint i = 1; i < counter->steps->len; i++)
		if (!join(step_at(counter, nr - 1), step_at(counter, i), counter->grain_ns))
			*step_at(counter, nr++) = *step_at(counter, i);
	g_array_set_size(counter->steps, nr);
}

/* @begin_ns is not before the counter's latest time. */
static void add_step(struct counter *counter, uint64_t begin_ns, uint64_t end_ns,
		     const struct pmu_count *count)
{
	struct step step = { begin_ns, end_ns - begin_ns, count->value };
	guint nr = counter->steps->len;

	counter->latest_ns = end_ns;
	if (count->status == PMU_STATUS_UNAVAILABLE || !step.duration_ns)
		return;
	counter->status = MAX(counter->status, count->status);
	counter->covered_ns += step.duration_ns;
	if (nr && join(step_at(counter, nr - 1), &step, counter->grain_ns))
		return;
	g_array_append_val(counter->steps, step);
	if (counter->steps->len > MAX_STEPS)
		coarsen(counter);
}

static void advance(struct counter *counter, uint64_t time_ns, const struct pmu_count *count)
{
	if (counter->has_begun && time_ns >= counter->latest_ns)
		add_step(counter, counter->latest_ns, time_ns, count);
	counter->has_begun = true;
	counter->latest_ns = MAX(counter->latest_ns, time_ns);
}

static void add_reading(struct counter *counter, uint64_t time_ns, struct tally reading)
{
	struct tally stretch = { 0 };
	struct pmu_count count;

	/* What was counted in no time goes to the next step. */
	if (counter->has_begun && time_ns <= counter->latest_ns)
		return;
	tally_add_stretch(&stretch, &counter->reading, &reading);
	count = tally_count(&stretch);
	counter->reading = reading;
	advance(counter, time_ns, &count);
}

static void add_sample(struct counters *counters, const struct track *track,
		       const struct pmu_record *record)
{
	const struct event *event = part_event(track->thread->part,
					       record->fields[PMU_SAMPLE_EVENT]);
	struct pmu_count count = { .value = record->fields[PMU_SAMPLE_PERIOD] ?: event->period,
				   .status = PMU_STATUS_ESTIMATED };

	if (view_wants_event(counters->options, event))
		advance(counter_of(counters, track, event), record->time_ns, &count);
}

void counters_hear(struct counters *counters, const struct track *track,
		   const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_SAMPLE)
		add_sample(counters, track, record);
	if ((record->kind != PMU_RECORD_BEGIN && record->kind != PMU_RECORD_END) ||
	    !filter_passes_time(counters->filter, record->time_ns))
		return;
	for (guint i = 0; i < track->nr_events; i++)
		add_reading(counter_of(counters, track, track->events[i]), record->time_ns,
			    reading_of(record, i));
}

void counters_add_call(struct counters *counters, const struct slice *slice)
{
	for (guint i = 0; slice->counts && i < slice->track->nr_events; i++) {
		struct counter *counter = counter_of(counters, slice->track,
						     slice->track->events[i]);

		if (slice->begin_ns >= counter->latest_ns)
			add_step(counter, slice->begin_ns, slice->end_ns, &slice->counts[i]);
	}
}

static void put_counter(const struct packing *packing, const struct counter *counter)
{
	guint nr = counter->steps->len;
	uint64_t end_ns = 0;

	packing_open_extent(packing, NULL, nr);
	json_uint(packing->json, "event", counter->event->index);
	json_string(packing->json, "status", pmu_status_name(counter->status));
	json_close(packing->json, '}');
	for (guint i = 0; i < nr; i++) {
		pack_number(packing->columns, step_at(counter, i)->begin_ns - end_ns);
		end_ns = step_at(counter, i)->begin_ns + step_at(counter, i)->duration_ns;
	}
	for (guint i = 0; i < nr; i++)
		pack_number(packing->columns, step_at(counter, i)->duration_ns);
	for (guint i = 0; i < nr; i++)
		pack_number(packing->columns, step_at(counter, i)->value);
}

/* Several tracks of a thread may count one event.  The one that saw most of its time stands. */
static bool is_best(const GPtrArray *list, guint nth)
{
	const struct counter *counter = list->pdata[nth];

	for (guint i = 0; i < list->len; i++) {
		const struct counter *other = list->pdata[i];

		if (g_str_equal(other->event->name, counter->event->name) &&
		    other->covered_ns + (i < nth) > counter->covered_ns)
			return false;
	}
	return counter->covered_ns;
}

void counters_put(const struct packing *packing, const char *key, const struct counters *counters,
		  const struct thread *thread)
{
	const GPtrArray *list = g_hash_table_lookup(counters->by_thread, thread);

	json_open(packing->json, key, '[');
	for (guint i = 0; list && i < list->len; i++)
		if (is_best(list, i))
			put_counter(packing, list->pdata[i]);
	json_close(packing->json, ']');
}
