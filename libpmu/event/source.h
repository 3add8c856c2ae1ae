/* SPDX-License-Identifier: MIT */
/* Where event names come from.  Private to event/. */
#ifndef PMUI_EVENT_SOURCE_H
#define PMUI_EVENT_SOURCE_H

#include "event/event.h"

/* From a source's resolve(): the name is not one of its own, so ask the next. */
#define PMUI_NOT_MINE 1

struct pmui_source {
	/* @name has lost its levels, which are in @event->levels. */
	int (*resolve)(struct pmui_event *event, const char *name, struct pmui_topology *topology);
	/* NULL if the names cannot be listed. */
	int (*walk)(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor);
};

extern const struct pmui_source pmui_generic_source; /* cycles, page-faults */
extern const struct pmui_source pmui_cache_source;   /* L1-dcache-loads */
extern const struct pmui_source pmui_raw_source;     /* r00c0 */
extern const struct pmui_source pmui_terms_source;   /* cpu/event=0xc0/ */
extern const struct pmui_source pmui_sysfs_source;   /* inst_retired */
extern const struct pmui_source pmui_libpfm_source;  /* INST_RETIRED:ANY_P */

extern const struct pmui_source pmui_breakpoint_source; /* mem:0x1000:w */
extern const struct pmui_source pmui_tracepoint_source; /* sched:sched_switch */
extern const struct pmui_source pmui_device_source;	/* energy-pkg */

/* tracepoint.c */
void pmui_tracepoint_encode(struct pmui_event *event, uint64_t id);

/* Fails if @name could be a tracepoint's, and tracefs cannot be asked. */
int pmui_tracepoint_check_tracefs(const char *name, const struct pmui_topology *topology);

/* device.c: an event of the PMU outside the cores that is called @pmu, or of that family. */
int pmui_device_resolve_terms(struct pmui_event *event, const char *pmu, const char *terms,
			      struct pmui_topology *topology);

/* The same by number, on the PMU that has @perf_type or on its @whole_family. */
int pmui_device_resolve_config(struct pmui_event *event, uint32_t perf_type, const uint64_t *config,
			       bool whole_family, struct pmui_topology *topology);

/* terms.c: sets @config from what is between the slashes; then, the scale and unit that go with it. */
int pmui_terms_encode(const struct pmui_core_type *pmu, const char *terms, uint64_t *config);
int pmui_terms_describe(struct pmui_event *event, const struct pmui_core_type *pmu,
			const char *terms, struct pmui_topology *topology);

/* generic.c: whether it has @name; and its event for a perf type and config, or PMUI_NOT_MINE. */
bool pmui_generic_has(const char *name);
int pmui_generic_resolve_config(struct pmui_event *event, uint32_t perf_type, uint64_t config,
				struct pmui_topology *topology);

/* Leaves the event's number to the kernel's driver. */
void pmui_generic_encode(struct pmui_event *event, const struct pmui_topology *topology,
			 size_t type, uint32_t perf_type, uint64_t config);

/* cache.c: encodes one of the kernel's PERF_TYPE_HW_CACHE events for every core type. */
int pmui_cache_encode(struct pmui_event *event, uint64_t config, struct pmui_topology *topology);

/* demand.c: fills in each encoding's demand, and drops those that the model rules out. */
int pmui_demand_fill(struct pmui_event *event, struct pmui_topology *topology);

/* files.c: as in base/file.h, for a file of @type's PMU such as "format/event". */
bool pmui_files_has(const struct pmui_core_type *type, const char *name);
int pmui_files_read(const struct pmui_core_type *type, const char *name, char *text, size_t size);
int pmui_files_walk_events(const struct pmui_core_type *type, int (*visit)(const char *, void *),
			   void *data);
int pmui_files_walk_terms(const struct pmui_core_type *type, int (*visit)(const char *, void *),
			  void *data);

/* raw.c: encodes the hardware's own @config for one core type, which is known to have it. */
void pmui_raw_encode(struct pmui_event *event, const struct pmui_topology *topology, size_t type,
		     const uint64_t *config);

/* The same, unless the type is known to lack it. */
void pmui_raw_encode_checked(struct pmui_event *event, const struct pmui_topology *topology,
			     size_t type, const uint64_t *config);

/* sysfs.c: what a core type's PMU lists.  PMUI_NOT_MINE if it lacks @name. */
int pmui_sysfs_lookup(const struct pmui_core_type *type, const char *name, uint64_t *config);
bool pmui_sysfs_has_name(const struct pmui_core_type *type, const char *name);
bool pmui_sysfs_has_number(const struct pmui_core_type *type, uint64_t number);

/* Fails unless the terms that were @given have a value for each that @name leaves open. */
int pmui_sysfs_check_parameters(const struct pmui_core_type *type, const char *name,
				const char *given);

/* Gives @event the scale and unit of the PMU's event with that @name or @number, if it has any. */
int pmui_sysfs_describe(struct pmui_event *event, const struct pmui_core_type *type,
			const char *name, struct pmui_topology *topology);
int pmui_sysfs_describe_number(struct pmui_event *event, const struct pmui_core_type *type,
			       uint64_t number, struct pmui_topology *topology);

/* format.c: sets the bits of @config that one term, such as "umask=0x1", describes. */
int pmui_format_apply(const struct pmui_core_type *type, char *term, uint64_t *config);

/* libpfm_tables.c: false if the library could not be loaded, or lacks a pretended model. */
bool pmui_libpfm_has_names(const struct pmui_topology *topology);

#endif
