/* SPDX-License-Identifier: MIT */
/* The insides of a ring's records, checked.  A malformed one gives -EBADMSG, unreported. */
#ifndef PFMON_COLLECT_RECORDS_H
#define PFMON_COLLECT_RECORDS_H

#include <errno.h>

#include "collect/rings.h"
#include "tally/tally.h"

/* Room for any text of a record. */
#define RECORD_TEXT_SIZE (PMU_REGION_NAME_MAX + 1)

/* As many as a session can have. */
#define RECORD_MAX_EVENTS 1024

struct record_event {
	char name[RECORD_TEXT_SIZE];
	char unit[RECORD_TEXT_SIZE];   /* empty for a plain count */
	char detail[RECORD_TEXT_SIZE]; /* why it is never exact; or empty */
	double scale;
	uint32_t levels;
};

int record_read_text(char text[RECORD_TEXT_SIZE], struct pmui_record header, const void *record);
int record_read_event(struct record_event *event, struct pmui_record header, const void *record);

/* How many counts a point has, or -EBADMSG. */
static inline int record_nr_counts(struct pmui_record header)
{
	size_t size = header.nr_words * 8, least = sizeof(struct pmui_point_record);

	return size < least ? -EBADMSG : (int)((size - least) / sizeof(struct pmui_ring_count));
}

/* A later release may have more reasons, but no more statuses. */
static inline bool record_has_sound_counts(const struct pmui_ring_count *counts, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		if (counts[i].status > PMU_STATUS_UNAVAILABLE || counts[i].reason > UINT8_MAX)
			return false;
	return true;
}

static inline struct tally record_tally(const struct pmui_ring_count *count)
{
	return (struct tally){ count->raw, count->enabled_ns, count->running_ns, count->status,
			       count->reason };
}

#endif /* PFMON_COLLECT_RECORDS_H */
