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
#include "event/event.h"

/* The library may be newer than its header, and know more. */
#define PMUI_LIBPFM_MAX_PMUS (4 * PFM_PMU_MAX)

struct pmui_libpfm {
	typeof(pfm_initialize) *initialize;
	typeof(pfm_strerror) *strerror;
	typeof(pfm_find_event) *find_event;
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

/* libpfm_tables.c: the copy in which to ask for each core type's table by name; or NULL. */
const struct pmui_libpfm *pmui_libpfm_by_core_type(const struct pmui_topology *topology);

int pmui_libpfm_walk(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor);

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

/* libpfm_attributes.c, on what follows the event in a name.  False if @typed may crash libpfm4. */
bool pmui_libpfm_can_parse(const char *typed);
bool pmui_libpfm_names_levels(const char *typed);

/* Refuses the filters in @attr that @typed asks for and we would drop.  @levels were cut from it. */
int pmui_libpfm_check_filters(const char *typed, const struct perf_event_attr *attr,
			      uint32_t levels);

/* The unit mask that @typed names; NULL if it names none, or several. */
const struct pmu_unit_mask *pmui_libpfm_named_mask(const struct pmu_event *event,
						   const char *typed);

/* libpfm_errata.c: puts @attr right for @event of @table, which the user @typed so. */
void pmui_libpfm_correct(struct perf_event_attr *attr, const char *table, const char *event,
			 const char *typed);

#endif
