/* SPDX-License-Identifier: MIT */
/* The layouts of all processes, and the changes to them that no access has reached yet. */
#ifndef PFMON_RECORD_AREAS_ATLAS_H
#define PFMON_RECORD_AREAS_ATLAS_H

#include "record/areas/changes.h"
#include "record/capture.h"

/* An area of this size is listed even if it is never accessed. */
#define ATLAS_BIG_SIZE (64 << 10)

struct resident {
	pid_t pid;
	GPtrArray *layouts; /* the latest last; never empty */
	GHashTable *ids;    /* from an origin to its AREA */
	uint64_t gone_ns;   /* when it was first missed; or 0 */
};

struct atlas {
	struct capture *capture;
	struct origins *origins;
	GHashTable *residents; /* by pid */
	GHashTable *unborn;    /* layouts, by the id of their fork */
	struct changes *changes;
	uint64_t roll_call_ns;
	bool has_met;	/* any process */
	bool has_heard; /* of any tracer */
};

struct atlas *atlas_new(struct capture *capture);
void atlas_free(struct atlas *atlas);

/* One that is new is read from /proc. */
struct resident *atlas_resident(struct atlas *atlas, pid_t pid);

/* Takes @layout, which is the process's from its time on. */
struct resident *atlas_replace_layout(struct atlas *atlas, pid_t pid, struct layout *layout);

static inline struct layout *resident_layout(const struct resident *resident)
{
	return resident->layouts->pdata[resident->layouts->len - 1];
}

/* As layout_read(), for its latest layout. */
void atlas_read(struct atlas *atlas, struct resident *resident, uint64_t time_ns);

/* The id of the AREA of @range's origin. */
uint32_t atlas_area(struct atlas *atlas, struct resident *resident, struct range range);

#endif /* PFMON_RECORD_AREAS_ATLAS_H */
