// SPDX-License-Identifier: MIT
/* None of this has run on real hardware yet. */
#include <glib.h>

#include "record/mem/hardware_events.h"

/* Not the usual mem-loads, which sees only some loads, and so is no match for the stores. */
#define PEBS_ALL_LOADS	0x81d0
#define PEBS_ALL_STORES 0x82d0

#define IBS_COUNT_OPS	    (1U << 19) /* in config; cycles would weigh each by its time */
#define IBS_SOFTWARE_FILTER 1	       /* in config2; without it, IBS refuses levels */

/* Primes, so as not to keep step with a loop.  IBS counts in sixteens. */
#define PEBS_PERIOD 100003
#define IBS_PERIOD  (UINT64_C(16) * 16381)

static char *read_attribute(const char *devices, const char *pmu, const char *name)
{
	g_autofree char *path = g_build_filename(devices, pmu, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

static bool find_ibs(struct hardware_events *events, const char *devices)
{
	g_autofree char *type = read_attribute(devices, "ibs_op", "type");

	if (!type)
		return false;
	events->is_ibs = true;
	events->attrs[events->nr++] = (struct perf_event_attr){
		.type = g_ascii_strtoull(type, NULL, 10),
		.config = IBS_COUNT_OPS,
		.config2 = IBS_SOFTWARE_FILTER,
		.sample_period = IBS_PERIOD,
		.exclude_kernel = 1,
	};
	return true;
}

/* Only Intel's driver names its cores.  On these, the events have no address. */
static bool has_addresses(const char *core)
{
	static const char *const OLD[] = { "core",     "core2",	      "nehalem",
					   "westmere", "sandybridge", "ivybridge",
					   "bonnell",  "silvermont",  "knights-landing",
					   NULL };

	return core && !g_strv_contains(OLD, core) && !g_str_has_prefix(core, "generic");
}

static void find_pebs(struct hardware_events *events, const char *devices, const char *pmu)
{
	g_autofree char *type = read_attribute(devices, pmu, "type");
	g_autofree char *core = read_attribute(devices, pmu, "caps/pmu_name");
	struct perf_event_attr attr = {
		.config = PEBS_ALL_LOADS,
		.sample_period = PEBS_PERIOD,
		.precise_ip = 2,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	if (!type || !has_addresses(core))
		return;
	attr.type = g_ascii_strtoull(type, NULL, 10);
	events->attrs[events->nr++] = attr;
	attr.config = PEBS_ALL_STORES;
	events->attrs[events->nr++] = attr;
}

const char *hardware_events_find(struct hardware_events *events, const char *devices)
{
	*events = (struct hardware_events){ 0 };
	if (find_ibs(events, devices))
		return NULL;
	find_pebs(events, devices, "cpu");
	if (!events->nr) {
		find_pebs(events, devices, "cpu_core");
		find_pebs(events, devices, "cpu_atom");
		find_pebs(events, devices, "cpu_lowpower");
	}
	return events->nr ? NULL :
			    "this machine has neither Intel's PEBS (from Haswell on) nor AMD's "
			    "IBS; virtual machines seldom do";
}

bool hardware_events_relax(struct hardware_events *events)
{
	struct perf_event_attr *attr = events->attrs;

	if (!events->is_ibs || !attr->exclude_kernel)
		return false;
	attr->exclude_kernel = 0;
	attr->config2 = 0;
	return true;
}

unsigned int hardware_events_operation(const struct hardware_events *events,
				       const struct tap_sample *sample)
{
	union perf_mem_data_src source = { .val = sample->data_source };

	if (!sample->address || sample->address > INT64_MAX)
		return 0;
	if (events->is_ibs) /* which samples any operation */
		return source.mem_op & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE);
	return events->attrs[sample->event].config == PEBS_ALL_LOADS ? PERF_MEM_OP_LOAD :
								       PERF_MEM_OP_STORE;
}
