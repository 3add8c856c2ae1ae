/* SPDX-License-Identifier: MIT */
/* The page's timeline: a lane for each thread that has anything to show. */
#ifndef PFMON_EXPORT_HTML_LANES_H
#define PFMON_EXPORT_HTML_LANES_H

#include "export/html/packing.h"
#include "view/view.h"

struct lanes *lanes_new(const struct recording *recording, const struct view_options *options);
void lanes_free(struct lanes *lanes);

/* For a listener. */
void lanes_hear(void *data, const struct track *track, const struct pmu_record *record);

/* Writes the PackedTimeline of pfmon/web/unpack.ts, and adds to @notes what it leaves out. */
void lanes_put(const struct packing *packing, const char *key, struct lanes *lanes,
	       struct notes *notes);

#endif /* PFMON_EXPORT_HTML_LANES_H */
