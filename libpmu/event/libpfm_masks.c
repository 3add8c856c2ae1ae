// SPDX-License-Identifier: MIT
/* The unit masks of libpfm4's events.  Asking for them is slow, so the answers are kept. */
#include <stdlib.h>
#include <string.h>

#include "event/libpfm_library.h"

struct masks {
	struct masks *next;
	const struct pmui_libpfm *pfm;
	int event;
	size_t nr;
	struct pmu_unit_mask all[];
};

/* They last as long as the library, whose strings they point to. */
static struct masks *known;

static struct masks *learn(const struct pmui_libpfm *pfm, const pfm_event_info_t *info)
{
	struct masks *masks = malloc(sizeof(*masks) + info->nattrs * sizeof(*masks->all));

	if (!masks)
		return NULL;
	*masks = (struct masks){ .next = known, .pfm = pfm, .event = info->idx };
	for (int i = 0; i < info->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };
		int ret = pfm->get_event_attr_info(info->idx, i, PFM_OS_PERF_EVENT, &attr);

		if (ret == PFM_SUCCESS && attr.type == PFM_ATTR_UMASK)
			masks->all[masks->nr++] = (struct pmu_unit_mask){
				.name = attr.name,
				.description = attr.desc,
				.code = attr.code,
			};
	}
	known = masks;
	return masks;
}

const struct pmu_unit_mask *pmui_libpfm_masks(const struct pmui_libpfm *pfm,
					      const pfm_event_info_t *info, size_t *nr)
{
	struct masks *masks;

	pmui_shared_lock();
	for (masks = known; masks; masks = masks->next)
		if (masks->pfm == pfm && masks->event == info->idx)
			break;
	if (!masks)
		masks = learn(pfm, info);
	pmui_shared_unlock();
	*nr = masks ? masks->nr : 0;
	return masks ? masks->all : NULL;
}

static bool is_named(const char *typed, const char *mask)
{
	size_t len = strlen(mask);

	while ((typed = strpbrk(typed, ":.")))
		if (!strncasecmp(++typed, mask, len) && strchr(":.", typed[len]))
			return true;
	return false;
}

const struct pmu_unit_mask *pmui_libpfm_named_mask(const struct pmu_event *event, const char *typed)
{
	const struct pmu_unit_mask *found = NULL;

	typed = strstr(typed, "::") ? strstr(typed, "::") + 2 : typed;
	for (size_t i = 0; i < event->nr_unit_masks; i++) {
		if (!is_named(typed, event->unit_masks[i].name))
			continue;
		if (found)
			return NULL;
		found = &event->unit_masks[i];
	}
	return found;
}
