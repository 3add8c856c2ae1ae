/* SPDX-License-Identifier: MIT */
/* The counts that a begin, an end or a mark carries. */
#ifndef PFMON_MODEL_READING_H
#define PFMON_MODEL_READING_H

#include "model/objects.h"
#include "tally/tally.h"

/* A status that this release does not know cannot be trusted. */
static inline enum pmu_status status_of_field(uint64_t field)
{
	return MIN(field, PMU_STATUS_UNAVAILABLE);
}

/* Of the track's @nth event. */
static inline struct tally reading_of(const struct pmu_record *record, size_t nth)
{
	const uint64_t *values;

	if ((nth + 1) * PMU_READING_SIZE > record->nr_values)
		return (struct tally){ .status = PMU_STATUS_UNAVAILABLE };
	values = record->values + nth * PMU_READING_SIZE;
	return (struct tally){ values[PMU_READING_RAW], values[PMU_READING_ENABLED_NS],
			       values[PMU_READING_RUNNING_NS],
			       status_of_field(values[PMU_READING_STATUS]),
			       (uint32_t)values[PMU_READING_REASON] };
}

#endif /* PFMON_MODEL_READING_H */
