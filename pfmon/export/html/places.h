/* SPDX-License-Identifier: MIT */
/* The instructions that a reader of the page may ask to see in the source. */
#ifndef PFMON_EXPORT_HTML_PLACES_H
#define PFMON_EXPORT_HTML_PLACES_H

#include "model/recording.h"

enum source_place_kind {
	PLACE_FUNCTION,
	PLACE_REGION,
	PLACE_MPI,
	PLACE_WAIT,
	PLACE_WAKER,
	PLACE_ALLOCATION,
	PLACE_AREA,
	PLACE_REGION_END,
	PLACE_SAMPLE,
	NR_PLACE_KINDS
};

struct source_place {
	const char *name;
	const struct location *location; /* NULL in a function */
	const struct function *function;
	uint64_t weight; /* ns, bytes, or how many: it compares places of one kind */
};

struct places *places_new(void);
void places_free(struct places *places);

/* For a listener. */
void places_hear(void *places, const struct track *track, const struct pmu_record *record);

/* Of struct source_place *, the heaviest first.  The caller frees the array. */
GPtrArray *places_of_kind(struct places *places, enum source_place_kind kind);

#endif /* PFMON_EXPORT_HTML_PLACES_H */
