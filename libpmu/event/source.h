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

/* format.c: sets the bits of @config that one term, such as "umask=0x1", describes. */
int pmui_format_apply(const struct pmui_core_type *type, char *term, uint64_t *config);

/* libpfm.c: false if the library could not be loaded, or lacks a pretended model. */
bool pmui_libpfm_has_names(const struct pmui_topology *topology);

/* libpfm_errata.c: the right @config for @event of @table, which the user @typed so. */
uint64_t pmui_libpfm_correct(const char *table, const char *event, const char *typed,
			     uint64_t config);

/* suggest.c: fails with -ENOENT and the known names nearest to @name. */
int pmui_fail_unknown_event(const char *name, const struct pmui_topology *topology);

#endif
