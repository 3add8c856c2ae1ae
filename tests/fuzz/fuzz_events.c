// SPDX-License-Identifier: MIT
/* A line that names a CPU model, and then a list of events, which is planned for that model. */
#include <assert.h>
#include <glib.h>

#include <pmu/pmu.h>

#include "cmd/event_list.h"
#include "event/list.h"
#include "fuzz/fuzzer.h"

/* pfmon matches cgroups and levels to events by their places, so it must find the same ones. */
static void compare_with_pfmon(const char *text)
{
	struct pmui_list list;
	size_t length;

	if (!pmui_list_split(&list, text)) {
		assert(event_list_count(text) == list.nr);
		for (size_t i = 0; i < list.nr; i++, text += length) {
			text = event_list_next(text, &length);
			assert(length == strlen(list.items[i].name));
			assert(!strncmp(text, list.items[i].name, length));
		}
	}
	pmui_list_release(&list);
}

static void check_plan(const struct pmu_plan *plan, uint64_t unavailable)
{
	const struct pmu_seat *seat;

	for (size_t i = 0; (seat = pmu_plan_seat(plan, i)); i++) {
		assert(*seat->event && *seat->core_type);
		assert(pmu_plan_conflict(plan) || !(unavailable >> seat->counter & 1));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = input_text(data, size);
	char *list = text;
	const struct pmu_options options = {
		.size = sizeof(options),
		.flags = PMU_SESSION_PLAN_ONLY | PMU_SESSION_PLAN_ANYWAY,
		.model = strsep(&list, "\n"),
		.unavailable = size % 4,
	};
	const struct pmu_event *event;
	struct pmu_session *session;

	if (!list)
		return 0;
	compare_with_pfmon(list);
	if (!pmu_event_describe(&event, list, &options)) {
		assert(*event->name);
		pmu_event_free(event);
	}
	if (!pmu_session_open(&session, list, &options)) {
		check_plan(pmu_session_plan(session, PMU_TOTAL), options.unavailable);
		pmu_session_close(session);
	}
	return 0;
}
