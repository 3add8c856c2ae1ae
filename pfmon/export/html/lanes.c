// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/compare.h"
#include "export/html/arrows.h"
#include "export/html/counters.h"
#include "export/html/detail.h"
#include "export/html/dots.h"
#include "export/html/lanes.h"
#include "export/html/rows.h"
#include "export/html/strip.h"
#include "view/sync/presence.h"

#define MAX_BARS       2000000
#define FIRST_GRAIN_NS 1000
#define LAST_GRAIN_NS  (UINT64_C(1) << 62)
#define NO_LANE	       G_MAXUINT

enum band {
	BAND_SLICES,
	BAND_WAITS,
	BAND_OFF_CPU,
	NR_BANDS
};

static const char *const band_keys[] = { "slices", "waits", "offCpu" };

struct lane {
	const struct thread *thread;
	uint64_t begin_ns;
	uint64_t end_ns;
	GPtrArray *strips[NR_BANDS];
};

struct lanes {
	const struct recording *recording;
	struct timeline *timeline;
	struct dictionary *dictionary;
	struct counters *counters;
	struct presences presences;
	GPtrArray *all;
	GPtrArray *by_thread;
	GPtrArray *strips[NR_BANDS]; /* by track */
	struct dots marks;
	struct dots samples;
	struct sieve arrows;
	uint64_t nr_slices;
	uint64_t nr_bars;
	uint64_t nr_too_deep;
	uint64_t grain_ns; /* 0 until there are too many bars */
};

static void free_lane(void *data)
{
	struct lane *lane = data;

	for (int band = 0; band < NR_BANDS; band++)
		g_ptr_array_unref(lane->strips[band]);
	g_free(lane);
}

/* Gives the lane of @thread, which from now on covers these times. */
static struct lane *reach(struct lanes *lanes, const struct thread *thread, uint64_t begin_ns,
			  uint64_t end_ns)
{
	struct lane *lane;

	if (thread->index >= lanes->by_thread->len)
		g_ptr_array_set_size(lanes->by_thread, (gint)thread->index + 1);
	lane = lanes->by_thread->pdata[thread->index];
	if (!lane) {
		lane = g_new(struct lane, 1);
		*lane = (struct lane){ thread, begin_ns, .end_ns = end_ns };
		for (int band = 0; band < NR_BANDS; band++)
			lane->strips[band] = g_ptr_array_new();
		lanes->by_thread->pdata[thread->index] = lane;
		g_ptr_array_add(lanes->all, lane);
	}
	lane->begin_ns = MIN(lane->begin_ns, begin_ns);
	lane->end_ns = MAX(lane->end_ns, end_ns);
	return lane;
}

static struct strip *strip_of(struct lanes *lanes, enum band band, const struct slice *slice)
{
	struct lane *lane = reach(lanes, slice->track->thread, slice->begin_ns, slice->end_ns);
	void **slot = track_slot(lanes->strips[band], slice->track);

	if (!*slot) {
		*slot = strip_new();
		g_ptr_array_add(lane->strips[band], *slot);
	}
	return *slot;
}

static void double_grain(struct lanes *lanes)
{
	lanes->grain_ns = MAX(2 * lanes->grain_ns, FIRST_GRAIN_NS);
	lanes->nr_bars = 0;
	for (int band = 0; band < NR_BANDS; band++) {
		for (guint i = 0; i < lanes->strips[band]->len; i++) {
			struct strip *strip = lanes->strips[band]->pdata[i];

			if (!strip)
				continue;
			strip_thin(strip, lanes->grain_ns);
			lanes->nr_bars += strip->bars->len;
		}
	}
}

static void add_bar(struct lanes *lanes, enum band band, const struct slice *slice)
{
	struct strip *strip = strip_of(lanes, band, slice);
	struct bar bar = { .begin_ns = slice->begin_ns,
			   .end_ns = slice->end_ns,
			   .lead_ns = slice->end_ns - slice->begin_ns,
			   .nr_slices = 1,
			   .label = dictionary_label(lanes->dictionary, slice->category,
						     slice->name),
			   .depth = slice->depth,
			   .detail = strip->details->len };

	detail_pack(strip->details, lanes->dictionary, slice);
	lanes->nr_slices++;
	lanes->nr_bars -= strip->bars->len;
	strip_add(strip, bar, lanes->grain_ns);
	lanes->nr_bars += strip->bars->len;
	while (lanes->nr_bars > MAX_BARS && lanes->grain_ns < LAST_GRAIN_NS)
		double_grain(lanes);
}

static void add_slice(void *data, const struct slice *slice)
{
	struct lanes *lanes = data;

	if (slice->call || slice->function)
		counters_add_call(lanes->counters, slice);
	/* The thread that holds the others up may itself never wait. */
	if (slice->wait && slice->wait->waker &&
	    filter_passes_thread(&lanes->recording->filter, slice->wait->waker))
		reach(lanes, slice->wait->waker, slice->wait->woken_ns, slice->wait->woken_ns);
	add_bar(lanes, slice->wait ? BAND_WAITS : BAND_SLICES, slice);
}

static void add_off_cpu(void *lanes, const struct off_cpu *off_cpu)
{
	struct slice slice = { .track = off_cpu->track,
			       .category = "off-cpu",
			       .name = off_cpu->was_preempted ? "preempted" : "asleep",
			       .begin_ns = off_cpu->begin_ns,
			       .end_ns = off_cpu->end_ns };

	add_bar(lanes, BAND_OFF_CPU, &slice);
}

static void add_instant(void *data, const struct instant *instant)
{
	struct lanes *lanes = data;

	reach(lanes, instant->track->thread, instant->time_ns, instant->time_ns);
	dots_add(instant->stack ? &lanes->samples : &lanes->marks, instant,
		 dictionary_label(lanes->dictionary, instant->category, instant->name));
}

static void add_flow(void *data, const struct flow *flow)
{
	const struct message *message = flow->message;
	struct lanes *lanes = data;

	if (!flow->is_whole || !flow->is_send)
		return;
	reach(lanes, message->send.thread, message->send.begin_ns, message->send.end_ns);
	reach(lanes, message->receive.thread, message->receive.begin_ns, message->receive.end_ns);
	arrows_add(&lanes->arrows, message);
}

struct lanes *lanes_new(const struct recording *recording, const struct view_options *options)
{
	struct lanes *lanes = g_new0(struct lanes, 1);
	struct timeline_sink sink = { add_slice, add_instant, add_flow, lanes, add_off_cpu };

	lanes->recording = recording;
	lanes->timeline = timeline_new(recording, options, &sink);
	lanes->dictionary = dictionary_new();
	lanes->counters = counters_new(&recording->filter, options);
	lanes->all = g_ptr_array_new_with_free_func(free_lane);
	lanes->by_thread = g_ptr_array_new();
	for (int band = 0; band < NR_BANDS; band++)
		lanes->strips[band] = g_ptr_array_new_with_free_func(strip_free);
	presences_init(&lanes->presences, &recording->filter);
	dots_init(&lanes->marks);
	dots_init(&lanes->samples);
	arrows_init(&lanes->arrows);
	return lanes;
}

void lanes_free(struct lanes *lanes)
{
	sieve_release(&lanes->arrows);
	dots_release(&lanes->samples);
	dots_release(&lanes->marks);
	for (int band = 0; band < NR_BANDS; band++)
		g_ptr_array_unref(lanes->strips[band]);
	g_ptr_array_unref(lanes->by_thread);
	g_ptr_array_unref(lanes->all);
	presences_clear(&lanes->presences);
	counters_free(lanes->counters);
	dictionary_free(lanes->dictionary);
	timeline_free(lanes->timeline);
	g_free(lanes);
}

void lanes_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct lanes *lanes = data;

	timeline_hear(lanes->timeline, track, record);
	presences_hear(&lanes->presences, track, record);
	counters_hear(lanes->counters, track, record);
}

/* A lane lasts as long as its thread, where the kernel told how long that was. */
static void extend_to_lifetimes(struct lanes *lanes)
{
	for (guint i = 0; i < lanes->all->len; i++) {
		const struct thread *thread = ((struct lane *)lanes->all->pdata[i])->thread;
		const struct presence *presence = presence_of(&lanes->presences, thread);

		if (presence->switches)
			reach(lanes, thread, presence->begin_ns, presence->end_ns);
	}
}

static int by_rank_and_thread(const void *one, const void *other)
{
	const struct thread *a = (*(struct lane *const *)one)->thread;
	const struct thread *b = (*(struct lane *const *)other)->thread;
	int order = COMPARE(a->part->rank, b->part->rank);

	order = order ?: COMPARE(a->part->index, b->part->index);
	order = order ?: COMPARE(a->pid, b->pid);
	return order ?: COMPARE(a->tid, b->tid);
}

static void put_lane(const struct packing *packing, struct lanes *lanes, const struct lane *lane)
{
	const struct thread *thread = lane->thread;
	struct json *json = packing->json;

	json_open(json, NULL, '{');
	json_string(json, "name", thread->name);
	json_int(json, "pid", thread->pid);
	json_int(json, "tid", thread->tid);
	if (thread->part->rank == NO_RANK)
		json_null(json, "rank");
	else
		json_int(json, "rank", thread->part->rank);
	json_uint(json, "begin", lane->begin_ns);
	json_uint(json, "end", lane->end_ns);
	for (int band = 0; band < NR_BANDS; band++)
		lanes->nr_too_deep += rows_put(packing, band_keys[band], lane->strips[band]);
	dots_put(packing, "marks", &lanes->marks, thread);
	dots_put(packing, "samples", &lanes->samples, thread);
	counters_put(packing, "counters", lanes->counters, thread);
	json_close(json, '}');
}

/* From the first thing that is drawn to the last, within the filter's times. */
static void put_times(struct json *json, const struct lanes *lanes)
{
	const struct filter *filter = &lanes->recording->filter;
	uint64_t begin_ns = lanes->all->len ? UINT64_MAX : 0, end_ns = 0;

	for (guint i = 0; i < lanes->all->len; i++) {
		const struct lane *lane = lanes->all->pdata[i];

		begin_ns = MIN(begin_ns, lane->begin_ns);
		end_ns = MAX(end_ns, lane->end_ns);
	}
	begin_ns = MAX(begin_ns, filter->from_ns);
	end_ns = MIN(end_ns, filter->to_ns ?: UINT64_MAX);
	json_uint(json, "begin", begin_ns);
	json_uint(json, "end", MAX(end_ns, begin_ns + 1));
}

/* What refers to a thread does so by its index, since the lanes were not yet in order. */
static void put_links(const struct packing *packing, struct lanes *lanes)
{
	guint nr_threads = lanes->recording->threads->len;
	guint *lane_of_thread = g_new(guint, nr_threads);

	for (guint i = 0; i < nr_threads; i++)
		lane_of_thread[i] = NO_LANE;
	for (guint i = 0; i < lanes->all->len; i++)
		lane_of_thread[((struct lane *)lanes->all->pdata[i])->thread->index] = i;
	json_open(packing->json, "laneOfThread", '[');
	for (guint i = 0; i < nr_threads; i++)
		if (lane_of_thread[i] == NO_LANE)
			json_null(packing->json, NULL);
		else
			json_uint(packing->json, NULL, lane_of_thread[i]);
	json_close(packing->json, ']');
	arrows_put(packing, "messages", &lanes->arrows, lane_of_thread);
	g_free(lane_of_thread);
}

static void tell_sifting(GString *text, const struct sieve *sieve, const char *what)
{
	if (sieve->items->len < sieve->nr_offered)
		g_string_append_printf(text, "%u of %" PRIu64 " %s are drawn; ", sieve->items->len,
				       sieve->nr_offered, what);
}

/* NULL if nothing was thinned. */
static char *describe_thinning(const struct lanes *lanes)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (lanes->grain_ns)
		g_string_append_printf(text,
				       "it has %" PRIu64 " slices, above the limit of %d, so those "
				       "within %" PRIu64 " us are drawn as one; ",
				       lanes->nr_slices, MAX_BARS, lanes->grain_ns / 1000);
	if (lanes->nr_too_deep)
		g_string_append_printf(text, "%" PRIu64 " slices below level %d are not drawn; ",
				       lanes->nr_too_deep, MAX_ROWS);
	tell_sifting(text, &lanes->marks.sieve, "marks");
	tell_sifting(text, &lanes->samples.sieve, "samples");
	tell_sifting(text, &lanes->arrows, "messages");
	if (!text->len)
		return NULL;
	return g_strdup_printf("the timeline is thinned: %stotals stay exact, and --from and --to "
			       "show a part in full",
			       text->str);
}

void lanes_put(const struct packing *packing, const char *key, struct lanes *lanes,
	       struct notes *notes)
{
	struct json *json = packing->json;
	g_autofree char *thinning = NULL;

	extend_to_lifetimes(lanes);
	g_ptr_array_sort(lanes->all, by_rank_and_thread);
	dots_sort(&lanes->marks);
	dots_sort(&lanes->samples);
	json_open(json, key, '{');
	put_times(json, lanes);
	dictionary_put(json, lanes->dictionary, lanes->recording);
	json_open(json, "lanes", '[');
	for (guint i = 0; i < lanes->all->len; i++)
		put_lane(packing, lanes, lanes->all->pdata[i]);
	json_close(json, ']');
	put_links(packing, lanes);
	json_uint(json, "nrSlices", lanes->nr_slices);
	thinning = describe_thinning(lanes);
	json_string(json, "thinning", thinning);
	json_close(json, '}');
	if (thinning)
		notes_add(notes, "%s", thinning);
}
