// SPDX-License-Identifier: MIT
/* libpfm4's events and their unit masks.  Asking for them is slow, so the answers are kept. */
#include <stdlib.h>

#include "base/error.h"
#include "event/libpfm_library.h"

/* They last as long as the library, whose strings they point to.  Under the shared lock. */
static struct pmui_libpfm_event *known;

static void learn_masks(struct pmui_libpfm_event *event)
{
	for (int i = 0; i < event->info.nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };
		int ret = event->pfm->get_event_attr_info(event->info.idx, i, PFM_OS_PERF_EVENT,
							  &attr);

		if (ret == PFM_SUCCESS && attr.type == PFM_ATTR_UMASK)
			event->masks[event->nr_masks++] = (struct pmu_unit_mask){
				.name = attr.name,
				.description = attr.desc,
				.code = attr.code,
			};
	}
}

static int learn(const struct pmui_libpfm *pfm, int index)
{
	pfm_event_info_t info = { .size = sizeof(info) };
	struct pmui_libpfm_event *event;

	if (pfm->get_event_info(index, PFM_OS_PERF_EVENT, &info) != PFM_SUCCESS)
		return -ENOENT;
	event = malloc(sizeof(*event) + info.nattrs * sizeof(*event->masks));
	if (!event)
		return pmui_fail_memory();
	*event = (struct pmui_libpfm_event){ .next = known, .pfm = pfm, .info = info };
	learn_masks(event);
	known = event;
	return 0;
}

int pmui_libpfm_get_event(const struct pmui_libpfm *pfm, int index,
			  const struct pmui_libpfm_event **event)
{
	int err = 0;

	pmui_shared_lock();
	for (*event = known; *event; *event = (*event)->next)
		if ((*event)->pfm == pfm && (*event)->info.idx == index)
			break;
	if (!*event) {
		err = learn(pfm, index);
		*event = known;
	}
	pmui_shared_unlock();
	return err;
}
