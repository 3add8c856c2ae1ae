// SPDX-License-Identifier: MIT
/* Every traced call.  People get it printed as it is read, and programs this table. */
#include "view/traced/label.h"
#include "view/traced/print.h"
#include "view/traced/values.h"

/* In the order of enum leaks_by. */
static const char *const groupings[] = { "type", "site", NULL };

static const struct column columns[] = {
	{ "rank", NULL, COLUMN_ID },	    { "pid", NULL, COLUMN_ID },
	{ "tid", NULL, COLUMN_ID },	    { "depth", NULL, COLUMN_COUNT },
	{ "instance", NULL, COLUMN_TEXT },  { "function", NULL, COLUMN_TEXT },
	{ "begin_ns", NULL, COLUMN_NS },    { "total_ns", NULL, COLUMN_NS },
	{ "arguments", NULL, COLUMN_TEXT }, { "result", NULL, COLUMN_TEXT },
	{ "ending", NULL, COLUMN_TEXT },
};

struct call {
	struct frame frame;
	const struct thread *thread;
	guint depth;
	char *instance;
	char *arguments;
	char *result;
};

struct listed_frame {
	struct frame frame;
	guint call;
};

struct list {
	const struct filter *filter;
	bool shows_addresses;
	struct frames *frames;
	GArray *calls; /* in the order of their beginnings */
};

static void enter(void *data, void *stack_data, void *frame_data)
{
	struct valued_stack *stack = stack_data;
	struct listed_frame *frame = frame_data;
	struct call call = { .thread = stack->stack.track->thread,
			     .depth = stack->stack.frames->len - 1,
			     .arguments = values_take(stack) };
	GString *instance = g_string_new(NULL);
	struct list *list = data;

	label_append_instance(instance, part_instance(call.thread->part, frame->frame.instance));
	call.instance = g_string_free(instance, !instance->len);
	frame->call = list->calls->len;
	g_array_append_val(list->calls, call);
}

static void leave(void *data, void *stack, void *frame_data, const struct pmu_record *record)
{
	const struct listed_frame *frame = frame_data;
	struct call *call = &g_array_index(((struct list *)data)->calls, struct call, frame->call);

	call->frame = frame->frame;
	call->result = values_take(stack);
}

static const struct frame_listener listener = { sizeof(struct valued_stack),
						sizeof(struct listed_frame), enter, leave,
						values_clear };

static void *open_trace(const struct recording *recording, const struct view_options *options)
{
	struct list *list = g_new(struct list, 1);

	*list = (struct list){ &recording->filter, options->trace.shows_addresses,
			       frames_new(&listener, list),
			       g_array_new(false, false, sizeof(struct call)) };
	return list;
}

static void hear_trace(void *state, const struct track *track, const struct pmu_record *record)
{
	struct list *list = state;

	if (record->kind == PMU_RECORD_ARGUMENT)
		values_add(frames_stack(list->frames, track), record, list->shows_addresses);
	frames_hear(list->frames, track, record);
}

static void put_call(struct table *table, const struct call *call)
{
	table_put_rank(table, call->thread->part->rank);
	table_put_id(table, call->thread->pid);
	table_put_id(table, call->thread->tid);
	table_put_whole(table, call->depth);
	table_put_text(table, call->instance);
	table_put_text(table, call->frame.function->name);
	table_put_whole(table, call->frame.begin_ns);
	table_put_whole(table, call->frame.end_ns - call->frame.begin_ns);
	table_put_text(table, call->arguments);
	table_put_text(table, call->result);
	table_put_text(table, ending_name(call->frame.ending));
}

static struct table *finish_trace(void *state)
{
	g_autofree struct list *list = state;
	struct table *table = table_new();

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "Traced calls");
	for (guint i = 0; i < list->calls->len; i++) {
		struct call *call = &g_array_index(list->calls, struct call, i);

		if (frame_is_shown(&call->frame, list->filter))
			put_call(table, call);
		g_free(call->instance);
		g_free(call->arguments);
		g_free(call->result);
	}
	g_array_unref(list->calls);
	frames_free(list->frames);
	return table;
}

const struct view view_trace = {
	.name = "trace",
	.help = "every traced call, and with -l its leaks",
	.advice = NO_CALLS,
	.groupings = groupings,
	.print = trace_print,
	.open = open_trace,
	.hear = hear_trace,
	.finish = finish_trace,
};
