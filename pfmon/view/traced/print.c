// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/hash.h"
#include "format/number.h"
#include "model/reading.h"
#include "view/traced/label.h"
#include "view/traced/lines.h"
#include "view/traced/memory.h"
#include "view/traced/print.h"
#include "view/traced/values.h"

/* How often a function has been called on one object, or on none. */
struct counter {
	const struct part *part;
	const struct function *function;
	uint64_t serial;
	uint64_t calls;
};

struct printed_frame {
	struct frame frame;
	uint64_t bytes_before;
};

struct printer {
	const struct recording *recording;
	const struct trace_style *style;
	struct frames *frames;
	struct lines *lines;
	struct labels *labels;
	struct memory *memory; /* NULL unless it is shown */
	GHashTable *counters;
	GHashTable *said; /* the comments that are not to be repeated */
	struct notes notes;
	bool has_calls;
	bool has_values;
};

static guint hash_counter(const void *counter)
{
	return hash_words(counter, offsetof(struct counter, calls));
}

static gboolean same_counter(const void *one, const void *other)
{
	const struct counter *a = one, *b = other;

	return a->part == b->part && a->function == b->function && a->serial == b->serial;
}

static uint64_t number_call(struct printer *printer, const struct part *part,
			    const struct frame *frame)
{
	struct counter key = { part, frame->function,
			       .serial = part_instance(part, frame->instance)->serial };
	struct counter *counter = g_hash_table_lookup(printer->counters, &key);

	if (!counter) {
		counter = g_memdup2(&key, sizeof(key));
		g_hash_table_add(printer->counters, counter);
	}
	return ++counter->calls;
}

static void say_once(struct printer *printer, const char *text)
{
	if (g_hash_table_add(printer->said, g_strdup(text)))
		lines_comment(printer->lines, "%s", text);
}

static GString *begin_line(struct printer *printer, const struct call_stack *stack,
			   const char *arrow)
{
	const struct frame *frame = call_stack_frame(stack, 0);
	const struct thread *thread = stack->track->thread;
	const struct instance *instance = part_instance(thread->part, frame->instance);
	GString *line = lines_begin(printer->lines, thread, stack->frames->len - 1);

	g_string_append(line, arrow);
	label_append_call(line, printer->labels, instance, frame->function);
	if (printer->style->shows_addresses && instance->class)
		g_string_append_printf(line, " @0x%" PRIx64, instance->address);
	return line;
}

static void enter(void *data, void *stack, void *frame_data)
{
	const struct track *track = ((struct call_stack *)stack)->track;
	g_autofree char *arguments = values_take(stack);
	struct printed_frame *frame = frame_data;
	struct printer *printer = data;
	uint64_t number = 0;
	GString *line;

	if (printer->style->is_verbose)
		number = number_call(printer, track->thread->part, &frame->frame);
	if (printer->memory) {
		frame->bytes_before = memory_total(printer->memory, track->thread);
		memory_enter(printer->memory, track);
	}
	if (!filter_passes_time(&printer->recording->filter, frame->frame.begin_ns))
		return;
	printer->has_calls = true;
	line = begin_line(printer, stack, "");
	if (number) {
		g_string_append(line, " (");
		label_append_number(line, number);
		g_string_append(line, arguments ? ") " : ")");
		g_string_append(line, arguments ?: "");
	}
	lines_end(printer->lines);
}

static void append_memory(GString *line, const struct printed_frame *frame, uint64_t total)
{
	struct number time = number_spell_time(frame->frame.end_ns - frame->frame.begin_ns);

	g_string_append_printf(line, " (time: %s) (total: %" PRIu64 " B) (diff: %+" PRId64 " B)",
			       g_strchomp(time.text), total,
			       (int64_t)(total - frame->bytes_before));
}

static void explain_count(struct printer *printer, const struct event *event,
			  const struct pmu_count *count)
{
	const char *detail = tally_detail(count->reason) ?: event->detail;

	if (count->status != PMU_STATUS_EXACT && *detail)
		notes_add(&printer->notes, "where %s is %s, %s", event->name,
			  pmu_status_name(count->status), detail);
}

static void append_count(struct printer *printer, GString *line, const struct event *event,
			 struct tally reading)
{
	struct tally stretch = { 0 };
	struct pmu_count count;

	tally_add_stretch(&stretch, &(struct tally){ 0 }, &reading);
	count = tally_count(&stretch);
	g_string_append_printf(line, " (%s:", event->name);
	if (count.status != PMU_STATUS_UNAVAILABLE && event->scale == 1)
		g_string_append_printf(line, " %" PRIu64, count.value);
	else if (count.status != PMU_STATUS_UNAVAILABLE)
		g_string_append_printf(line, " %.9g", (double)count.value * event->scale);
	if (count.status != PMU_STATUS_UNAVAILABLE && *event->unit)
		g_string_append_printf(line, " %s", event->unit);
	if (count.status != PMU_STATUS_EXACT)
		g_string_append_printf(line, " %s", pmu_status_name(count.status));
	g_string_append_c(line, ')');
	explain_count(printer, event, &count);
}

static void print_return(struct printer *printer, const struct call_stack *stack,
			 const char *result, const struct pmu_record *record)
{
	const struct printed_frame *frame = call_stack_frame(stack, 0);
	const struct trace_style *style = printer->style;
	const struct track *track = stack->track;
	GString *line = begin_line(printer, stack, "<-- ");

	if (frame->frame.ending != ENDING_RETURNED) {
		g_string_append_printf(line, " (%s)", ending_name(frame->frame.ending));
	} else if (result && (style->is_verbose || style->shows_returns)) {
		g_string_append(line, " = ");
		g_string_append(line, result);
	}
	if (style->shows_memory)
		append_memory(line, frame, memory_total(printer->memory, track->thread));
	for (guint i = 0; i < track->nr_events; i++)
		append_count(printer, line, track->events[i], reading_of(record, i));
	lines_end(printer->lines);
}

static void print_leaks(struct printer *printer, const struct call_stack *stack,
			const GArray *leaks)
{
	for (guint i = 0; i < leaks->len; i++) {
		const struct leak *leak = &g_array_index(leaks, struct leak, i);
		GString *line = lines_begin(printer->lines, stack->track->thread,
					    stack->frames->len - 1);

		g_string_append_printf(line, "    +%" PRIu64 " %s (%" PRIu64 " B)", leak->blocks,
				       leak->origin, leak->bytes);
		lines_end(printer->lines);
	}
}

static void leave(void *data, void *stack, void *frame, const struct pmu_record *record)
{
	const struct track *track = ((struct call_stack *)stack)->track;
	g_autofree char *result = values_take(stack);
	struct printer *printer = data;
	const struct trace_style *style = printer->style;
	const GArray *leaks = printer->memory ? memory_leave(printer->memory, track) : NULL;

	if (!filter_passes_time(&printer->recording->filter, record->time_ns))
		return;
	if (style->is_verbose || style->shows_returns || leaks || track->nr_events)
		print_return(printer, stack, result, record);
	if (leaks)
		print_leaks(printer, stack, leaks);
}

static const struct frame_listener listener = { sizeof(struct valued_stack),
						sizeof(struct printed_frame), enter, leave,
						values_clear };

static void say_left_out(struct printer *printer, const struct part *part,
			 const struct pmu_record *record)
{
	const struct function *function = part_function(part, record->fields[PMU_CALL_FUNCTION]);
	g_autofree char *text = g_strdup_printf("left out: %s in %s: %s", function->name,
						function->module->name, record->texts[0]);

	say_once(printer, text);
}

static void hear_of_run(struct printer *printer, const struct part *part,
			const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_NOTE)
		say_once(printer, record->texts[0]);
	else if (record->kind == PMU_RECORD_LEFT_OUT)
		say_left_out(printer, part, record);
	else if (record->kind == PMU_RECORD_LOSS && record->fields[PMU_LOSS_RECORDS])
		lines_comment(printer->lines, "records dropped here: %" PRIu64,
			      record->fields[PMU_LOSS_RECORDS]);
	else if (record->kind == PMU_RECORD_EXIT && part->signal)
		lines_comment(printer->lines, "signal %d (%s) ended the command", part->signal,
			      g_strsignal(part->signal));
}

/* It hears every thread, since any of them may free a block. */
static void hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct printer *printer = data;
	const struct filter *filter = &printer->recording->filter;

	if (!filter_passes_part(filter, track->thread->part))
		return;
	hear_of_run(printer, track->thread->part, record);
	if (printer->memory)
		memory_hear(printer->memory, track, record);
	if (!filter_passes_thread(filter, track->thread))
		return;
	printer->has_values |= record->kind == PMU_RECORD_ARGUMENT;
	if (record->kind == PMU_RECORD_ARGUMENT)
		values_add(frames_stack(printer->frames, track), record,
			   printer->style->shows_addresses);
	frames_hear(printer->frames, track, record);
}

static void note_what_is_missing(struct printer *printer)
{
	const struct recording *recording = printer->recording;
	const struct trace_style *style = printer->style;

	if (!printer->has_calls) {
		notes_add(&printer->notes, "%sthe recording has " NO_CALLS,
			  filter_is_set(&recording->filter) ? "nothing matches the options, or " :
							      "");
		return;
	}
	if (printer->memory && !memory_was_heard(printer->memory))
		notes_add(&printer->notes,
			  "the recording has no allocations; pfmon record --heap records them");
	if ((style->is_verbose || style->shows_returns) && !printer->has_values)
		notes_add(&printer->notes, "the recording has no arguments or results; "
					   "pfmon record --calls --arguments records them");
}

static void conclude(struct printer *printer)
{
	const struct recording *recording = printer->recording;

	if (!recording->is_live) {
		notes_add_all(&printer->notes, &recording->notes);
		note_what_is_missing(printer);
	} else if (recording->losses.records) {
		notes_add(&printer->notes, "records dropped in all: %" PRIu64,
			  recording->losses.records);
	}
	for (size_t i = 0; i < printer->notes.nr; i++)
		say_once(printer, printer->notes.texts[i]);
}

static struct memory *follow_memory(struct printer *printer, const struct view_options *options)
{
	if (options->trace.shows_leaks)
		return memory_new(MAX(view_grouping(&view_trace, options), 0), &printer->notes);
	return options->trace.shows_memory ? memory_new(LEAKS_IGNORED, &printer->notes) : NULL;
}

void trace_print(FILE *out, struct recording *recording, const struct view_options *options)
{
	struct printer printer = {
		.recording = recording,
		.style = &options->trace,
		.frames = frames_new(&listener, &printer),
		.lines = lines_new(out, recording),
		.labels = labels_new(),
		.counters = g_hash_table_new_full(hash_counter, same_counter, g_free, NULL),
		.said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};

	printer.memory = follow_memory(&printer, options);
	recording_read(recording, &(struct listener){ hear, &printer, .hears_all = true }, 1);
	conclude(&printer);
	g_clear_pointer(&printer.memory, memory_free);
	notes_clear(&printer.notes);
	g_hash_table_unref(printer.said);
	g_hash_table_unref(printer.counters);
	labels_free(printer.labels);
	lines_free(printer.lines);
	frames_free(printer.frames);
}
