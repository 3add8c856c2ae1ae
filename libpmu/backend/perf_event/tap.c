// SPDX-License-Identifier: MIT
#include "backend/perf_event/tap.h"
#include "base/file.h"

/* In config1 of a PMUv3 event.  The kernel may refuse the two together. */
#define PMUV3_LONG  (1 << 0)
#define PMUV3_RDPMC (1 << 1)

void pmui_perf_ask_for_register(struct perf_event_attr *attr, const struct pmui_core_type *core)
{
	int allowed;

	if (core->is_pmuv3 && !(attr->config1 & PMUV3_LONG) &&
	    !pmui_file_read_int("/proc/sys/kernel", "perf_user_access", &allowed) && allowed)
		attr->config1 |= PMUV3_RDPMC;
}

static bool map_pages(struct pmui_tap *tap, struct pmui_lane *lane)
{
	for (size_t i = 0; i < tap->nr; i++) {
		const struct perf_event_mmap_page *page;

		if (lane->core->is_pmuv3 && !(lane->members[i].config1 & PMUV3_RDPMC))
			return false;
		page = pmui_page_map(&lane->entries[i].page, lane->group.fds[i]);
		if (!page || !page->cap_user_rdpmc || !page->cap_user_time || page->time_shift > 32)
			return false;
		tap->clock_mult = (uint64_t)page->time_mult << (32 - page->time_shift);
		tap->events[i].spare_bits = 64 - page->pmc_width;
		tap->events[i].view = page;
	}
	return true;
}

bool pmui_perf_tap_open(struct pmui_tap *tap, struct pmui_lane *lane)
{
	if (lane->device || lane->nr_entries != lane->group.nr || !lane->nr_entries ||
	    lane->nr_entries > PMUI_TAP_MAX_EVENTS)
		return false;

	tap->kind = PMUI_TAP_PERF_EVENT;
	tap->fd = lane->group.fds[0];
	tap->nr = lane->nr_entries;
	for (size_t i = 0; i < tap->nr; i++)
		tap->events[i].readings = lane->entries[i].reading;

	tap->section = pmui_register_section();
	if (!lane->wants_registers || !tap->section)
		return true;
	if (map_pages(tap, lane))
		tap->page = tap->events->view;
	else
		pmui_lane_unmap(lane);
	return true;
}
