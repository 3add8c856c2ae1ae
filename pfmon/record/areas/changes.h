/* SPDX-License-Identifier: MIT */
/* The changes to layouts' layers that no access has reached yet, in the order of time. */
#ifndef PFMON_RECORD_AREAS_CHANGES_H
#define PFMON_RECORD_AREAS_CHANGES_H

#include "record/areas/layout.h"

struct change {
	uint64_t time_ns;
	struct layout *layout;
	struct layout *child; /* which gets a copy of the layers.  Or else: */
	struct range range;
	enum pmui_area_layer layer;
	bool ends_names;
};

struct changes *changes_new(void);
void changes_free(struct changes *changes);

void changes_add(struct changes *changes, const struct change *change);

/* Makes those up to @time_ns. */
void changes_apply(struct changes *changes, uint64_t time_ns);

#endif /* PFMON_RECORD_AREAS_CHANGES_H */
