/* SPDX-License-Identifier: MIT */
/*
 * libpfm4, opened at run time.  Loading it takes longer than counting a short
 * program, so that waits until a name needs it.  Private to event/.
 */
#ifndef PMUI_EVENT_LIBPFM_LIBRARY_H
#define PMUI_EVENT_LIBPFM_LIBRARY_H

#include <stdbool.h>

#include <perfmon/pfmlib_perf_event.h>
#include <pmu/pmu.h>

#include "base/shared.h"

/* The library may be newer than its header, and know more. */
#define PMUI_LIBPFM_MAX_PMUS (4 * PFM_PMU_MAX)

struct pmui_libpfm {
	typeof(pfm_initialize) *initialize;
	typeof(pfm_strerror) *strerror;
	typeof(pfm_get_os_event_encoding) *get_os_event_encoding;
	typeof(pfm_get_pmu_info) *get_pmu_info;
	typeof(pfm_get_event_info) *get_event_info;
	typeof(pfm_get_event_attr_info) *get_event_attr_info;
	typeof(pfm_get_event_next) *get_event_next;
};

/* libpfm4 makes no promise about threads, and fork() must not catch it halfway. */
#define pmui_libpfm_call(call)        \
	({                            \
		pmui_shared_lock();   \
		int ret_ = (call);    \
		pmui_shared_unlock(); \
		ret_;                 \
	})

/* Each is NULL if it cannot be loaded.  Only the calling thread may use the result. */
const struct pmui_libpfm *pmui_libpfm_for_this_machine(void);
const struct pmui_libpfm *pmui_libpfm_with_every_model(void);

bool pmui_libpfm_get_pmu(const struct pmui_libpfm *pfm, pfm_pmu_t id, pfm_pmu_info_t *pmu);

/* The core PMU with exactly this name, in any letter case. */
bool pmui_libpfm_find_core(const struct pmui_libpfm *pfm, const char *name, pfm_pmu_info_t *pmu);

struct pmui_libpfm_event {
	struct pmui_libpfm_event *next;
	const struct pmui_libpfm *pfm;
	pfm_event_info_t info;
	size_t nr_masks;
	struct pmu_unit_mask masks[];
};

/* libpfm_event.c: *@event is never freed.  -ENOENT sets no message. */
int pmui_libpfm_get_event(const struct pmui_libpfm *pfm, int index,
			  const struct pmui_libpfm_event **event);

/* The unit mask that @typed names; NULL if it names none, or several. */
const struct pmu_unit_mask *pmui_libpfm_named_mask(const struct pmu_event *event,
						   const char *typed);

#endif
