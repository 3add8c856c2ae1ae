// SPDX-License-Identifier: MIT
/* The source of function calls. */
#include "record/calls/choice.h"
#include "record/calls/planner.h"
#include "record/calls/reader.h"
#include "record/instances/instances.h"
#include "record/tracer.h"

static int prepare(struct capture *capture)
{
	struct calls *calls = capture->states[SOURCE_CALLS] = g_new0(struct calls, 1);

	calls->capture = capture;
	calls->functions = g_ptr_array_new_with_free_func(traced_function_free);
	return planner_new(&calls->planner, calls)				 ?:
		       instances_new(&calls->instances, &capture->config->calls) ?:
		       tracer_preload(capture->config);
}

static void conclude(struct capture *capture)
{
	struct calls *calls = capture->states[SOURCE_CALLS];

	planner_conclude(calls->planner);
	if (calls->instances)
		instances_report(calls->instances);
}

static void summarize(const struct capture *capture, GString *line)
{
	const struct calls *calls = capture->states[SOURCE_CALLS];

	planner_summarize(calls->planner, line);
}

static void release(struct capture *capture)
{
	struct calls *calls = capture->states[SOURCE_CALLS];

	if (!calls)
		return;
	g_ptr_array_unref(calls->functions);
	g_clear_pointer(&calls->instances, instances_free);
	planner_free(calls->planner);
	g_free(calls);
}

const struct record_source calls_source = {
	.one = "call",
	.many = "calls",
	.prepare = prepare,
	.conclude = conclude,
	.summarize = summarize,
	.release = release,
	.ring_kinds = CALLS_RING_KINDS,
	.read = calls_read,
	.stamp = calls_stamp,
	.close = calls_close,
};
