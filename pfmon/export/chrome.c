// SPDX-License-Identifier: MIT
/* The trace event format, which Perfetto and chrome://tracing open.  It is written as a stream. */
#include <inttypes.h>

#include "export/json.h"
#include "view/timeline.h"

/* Above Linux's greatest pid, so that no two files' processes are taken for one. */
#define IDS_PER_PART (INT64_C(1) << 22)

/* A rank's pid is this plus its number. */
#define FIRST_RANK_PID (INT64_C(1) << 30)

#define CUT_FRAME "cut"

struct trace {
	struct json json;
	GHashTable *threads; /* those that have events */
	const struct filter *filter;
	uint64_t nr_overlaps;
	uint64_t nr_wakeups;
	bool has_samples;
};

struct frame_id {
	char text[sizeof("4294967295")];
};

static struct frame_id frame_id(const struct stack *stack)
{
	struct frame_id id;

	snprintf(id.text, sizeof(id.text), "%u", stack->index);
	return id;
}

static void open_event(struct json *json, const char *phase, const char *name,
		       const struct thread *thread)
{
	const struct part *part = thread->part;
	int64_t first_id = part->index * IDS_PER_PART;

	json_open(json, NULL, '{');
	json_string(json, "ph", phase);
	json_string(json, "name", name);
	json_int(json, "pid",
		 part->rank == NO_RANK ? first_id + thread->pid : FIRST_RANK_PID + part->rank);
	json_int(json, "tid", part->rank == NO_RANK ? first_id + thread->tid : thread->tid);
}

static void put_time(struct json *json, const char *key, uint64_t ns)
{
	json_real(json, key, (double)ns / 1000);
}

static void put_count(struct json *json, const struct event *event, const struct pmu_count *count)
{
	g_autofree char *status_key = NULL;

	if (count->status == PMU_STATUS_UNAVAILABLE)
		json_null(json, event->name);
	else if (event->scale == 1)
		json_uint(json, event->name, count->value);
	else
		json_real(json, event->name, (double)count->value * event->scale);
	if (count->status == PMU_STATUS_EXACT)
		return;
	status_key = g_strconcat(event->name, "_status", NULL);
	json_string(json, status_key, pmu_status_name(count->status));
}

static void put_call_arguments(struct json *json, const struct mpi_call *call)
{
	json_string(json, "caller", call->location->function->name);
	if (call->sent)
		json_uint(json, "sent_bytes", call->sent);
	if (call->received)
		json_uint(json, "received_bytes", call->received);
	if (*call->communicator->name)
		json_string(json, "communicator", call->communicator->name);
	if (call->root != NO_RANK)
		json_int(json, call->class == PMU_MPI_ONE_SIDED ? "target" : "root", call->root);
}

static void put_wait_arguments(struct json *json, const struct wait *wait)
{
	char address[sizeof("0x") + 16];

	snprintf(address, sizeof(address), "%#" PRIx64, wait->object);
	json_string(json, "caller", wait->location->function->name);
	if (wait->object)
		json_string(json, "object", address);
	if (wait->waker_tid)
		json_int(json, "waker_tid", wait->waker_tid);
	if (wait->waker_location)
		json_string(json, "waker_function", wait->waker_location->function->name);
	if (wait->waker_region)
		json_string(json, "waker_region", wait->waker_region);
}

static void put_slice_arguments(struct json *json, const struct slice *slice)
{
	json_open(json, "args", '{');
	if (slice->is_unfinished)
		json_bool(json, "unfinished", true);
	if (slice->instance)
		json_string(json, "instance", slice->instance);
	if (slice->call)
		put_call_arguments(json, slice->call);
	if (slice->wait)
		put_wait_arguments(json, slice->wait);
	for (guint i = 0; slice->counts && i < slice->track->nr_events; i++)
		put_count(json, slice->track->events[i], &slice->counts[i]);
	json_close(json, '}');
}

static void open_slice(struct json *json, const char *phase, const struct slice *slice,
		       uint64_t time_ns)
{
	open_event(json, phase, slice->name, slice->track->thread);
	json_string(json, "cat", slice->category);
	put_time(json, "ts", time_ns);
}

static void open_wakeup(struct json *json, const char *phase, const struct thread *thread,
			uint64_t time_ns)
{
	open_event(json, phase, "wake-up", thread);
	json_string(json, "cat", "wake-up");
	put_time(json, "ts", time_ns);
}

/* A flow needs a slice at either end, so the waker gets one of no length. */
static void put_wakeup(struct trace *trace, const struct wait *wait)
{
	struct json *json = &trace->json;

	g_hash_table_add(trace->threads, (void *)wait->waker);
	open_wakeup(json, "X", wait->waker, wait->woken_ns);
	put_time(json, "dur", 0);
	json_close(json, '}');
	open_wakeup(json, "s", wait->waker, wait->woken_ns);
	json_uint(json, "id", ++trace->nr_wakeups);
	json_close(json, '}');
	open_wakeup(json, "f", wait->track->thread,
		    MAX(wait->woken_ns, wait->end_ns - !!wait->end_ns));
	json_uint(json, "id", trace->nr_wakeups);
	json_string(json, "bp", "e");
	json_close(json, '}');
}

/* A thread's own slices must nest, so one that does not is made asynchronous. */
static void put_slice(void *data, const struct slice *slice)
{
	struct trace *trace = data;
	struct json *json = &trace->json;

	g_hash_table_add(trace->threads, (void *)slice->track->thread);
	open_slice(json, slice->overlaps ? "b" : "X", slice, slice->begin_ns);
	put_slice_arguments(json, slice);
	if (slice->overlaps) {
		json_uint(json, "id", ++trace->nr_overlaps);
		json_close(json, '}');
		open_slice(json, "e", slice, slice->end_ns);
		json_uint(json, "id", trace->nr_overlaps);
	} else {
		put_time(json, "dur", slice->end_ns - slice->begin_ns);
	}
	json_close(json, '}');
	if (slice->wait && slice->wait->waker &&
	    filter_passes_thread(trace->filter, slice->wait->waker))
		put_wakeup(trace, slice->wait);
}

static void put_off_cpu(void *trace, const struct off_cpu *off_cpu)
{
	struct slice slice = slice_of_off_cpu(off_cpu);

	put_slice(trace, &slice);
}

static void put_instant(void *data, const struct instant *instant)
{
	struct trace *trace = data;
	struct json *json = &trace->json;

	g_hash_table_add(trace->threads, (void *)instant->track->thread);
	open_event(json, "i", instant->name, instant->track->thread);
	json_string(json, "cat", instant->category);
	put_time(json, "ts", instant->time_ns);
	if (instant->stack) {
		trace->has_samples = true;
		json_string(json, "sf", frame_id(instant->stack).text);
		json_open(json, "args", '{');
		json_string(json, "event", instant->event->name);
		json_uint(json, "cpu", instant->cpu);
	} else {
		json_open(json, "args", '{');
		json_int(json, "value", instant->value);
	}
	json_close(json, '}');
	json_close(json, '}');
}

/* Viewers tie a flow to the slice around its time, so an arrival stays inside its call. */
static uint64_t time_of_flow(const struct flow *flow)
{
	const struct message *message = flow->message;

	if (flow->is_send)
		return message->send.begin_ns;
	return MAX(message->receive.end_ns - !!message->receive.end_ns,
		   MAX(message->receive.begin_ns, message->send.begin_ns));
}

static void put_flow(void *data, const struct flow *flow)
{
	struct json *json = &((struct trace *)data)->json;
	const struct message *message = flow->message;

	if (!flow->is_whole)
		return;
	open_event(json, flow->is_send ? "s" : "f", "message", flow->track->thread);
	json_string(json, "cat", "mpi");
	put_time(json, "ts", time_of_flow(flow));
	json_uint(json, "id", message->id);
	if (!flow->is_send)
		json_string(json, "bp", "e");
	json_open(json, "args", '{');
	json_uint(json, "tag", message->tag);
	json_uint(json, "bytes", message_bytes(message));
	json_close(json, '}');
	json_close(json, '}');
}

static void put_name(struct json *json, const char *kind, const struct thread *thread,
		     const char *name)
{
	open_event(json, "M", kind, thread);
	json_open(json, "args", '{');
	json_string(json, "name", name);
	json_close(json, '}');
	json_close(json, '}');
}

static void put_rank(struct json *json, const struct thread *thread)
{
	g_autofree char *name = g_strdup_printf("rank %d", thread->part->rank);

	put_name(json, "process_name", thread, name);
	open_event(json, "M", "process_sort_index", thread);
	json_open(json, "args", '{');
	json_int(json, "sort_index", thread->part->rank);
	json_close(json, '}');
	json_close(json, '}');
}

static void put_names(struct trace *trace, const GPtrArray *threads)
{
	g_autoptr(GHashTable) named_ranks = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < threads->len; i++) {
		const struct thread *thread = threads->pdata[i];
		bool has_events = g_hash_table_contains(trace->threads, thread);

		if (thread->part->rank == NO_RANK) {
			if (*thread->name && thread->pid == thread->tid)
				put_name(&trace->json, "process_name", thread, thread->name);
		} else if (has_events && g_hash_table_add(named_ranks, (void *)thread->part)) {
			put_rank(&trace->json, thread);
		}
		if (*thread->name && has_events)
			put_name(&trace->json, "thread_name", thread, thread->name);
	}
}

static void put_frames(struct json *json, const GPtrArray *stacks)
{
	json_open(json, "stackFrames", '{');
	json_open(json, CUT_FRAME, '{');
	json_string(json, "name", CUT_NAME);
	json_close(json, '}');
	for (guint i = 0; i < stacks->len; i++) {
		const struct stack *stack = stacks->pdata[i];

		json_open(json, frame_id(stack).text, '{');
		json_string(json, "name", stack->location->function->name);
		json_string(json, "category", stack->location->module->name);
		if (stack->caller)
			json_string(json, "parent", frame_id(stack->caller).text);
		else if (stack->is_cut)
			json_string(json, "parent", CUT_FRAME);
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void put_events(struct trace *trace, struct report *report)
{
	struct timeline_sink sink = { put_slice, put_instant, put_flow, trace, put_off_cpu };
	struct timeline *timeline = timeline_new(report->recording, report->options, &sink);

	json_open(&trace->json, "traceEvents", '[');
	recording_read(report->recording, &(struct listener){ timeline_hear, .data = timeline }, 1);
	put_names(trace, report->recording->threads);
	json_close(&trace->json, ']');
	timeline_free(timeline);
}

static void print_chrome(FILE *out, struct report *report)
{
	g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
	struct trace trace = { .json.out = out,
			       .threads = threads,
			       .filter = &report->recording->filter };
	struct json *json = &trace.json;

	json_open(json, NULL, '{');
	put_events(&trace, report);
	if (trace.has_samples)
		put_frames(json, report->recording->stacks);
	notes_add_all(&report->notes, &report->recording->notes);
	if (!g_hash_table_size(threads))
		notes_add(&report->notes, "the trace is empty; it shows the regions, marks, calls "
					  "and samples of pfmon record that pass the filters");
	json_string(json, "displayTimeUnit", "ns");
	json_open(json, "otherData", '{');
	json_put_caveats(json, report);
	json_close(json, '}');
	json_close(json, '}');
	fputc('\n', out);
}

/* Viewers hide the notes in the file. */
const struct exporter export_chrome = {
	.name = "chrome",
	.reads_recording = true,
	.omits_notes = true,
	.print = print_chrome,
};
