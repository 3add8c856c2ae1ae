// SPDX-License-Identifier: MIT
/* The source of the program's own regions and marks. */
#include "record/source.h"

static const enum pmu_record_kind kinds[] = {
	[PMUI_RECORD_BEGIN] = PMU_RECORD_BEGIN,
	[PMUI_RECORD_END] = PMU_RECORD_END,
	[PMUI_RECORD_MARK] = PMU_RECORD_MARK,
};

static int read_point(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_point_record *point = record;
	uint64_t values[RECORD_MAX_EVENTS * PMU_READING_SIZE];
	uint32_t name = stream_name(stream, header.id);
	size_t nr_events = stream->event_ids->len;
	uint32_t location = 0;
	int64_t value = 0;

	if (!name || record_nr_counts(header) < (int)nr_events ||
	    !record_has_sound_counts(point->counts, nr_events))
		return -EBADMSG;
	if (header.kind == PMUI_RECORD_MARK)
		value = point->value;
	else
		location = stream_locate(stream, point->value, point->time_ns);
	for (size_t i = 0; i < nr_events; i++)
		stream_put_reading(&values[i * PMU_READING_SIZE], record_tally(&point->counts[i]));
	stream_add(stream, (struct pmu_record){
				   kinds[header.kind],
				   .time_ns = point->time_ns,
				   FIELDS([PMU_POINT_NAME] = name, [PMU_POINT_VALUE] = value,
					  [PMU_POINT_LOCATION] = location),
				   .values = values,
				   .nr_values = nr_events * PMU_READING_SIZE,
			   });
	stream->capture->amounts[SOURCE_REGIONS] += header.kind != PMUI_RECORD_END;
	return 0;
}

static int read_use(struct stream *stream, struct pmui_record header,
		    const struct pmui_point_record *point)
{
	uint32_t name = stream_name(stream, header.id);

	if (!name || record_nr_counts(header) < 0)
		return -EBADMSG;
	stream_add(stream,
		   (struct pmu_record){
			   PMU_RECORD_USE,
			   .time_ns = point->time_ns,
			   FIELDS([PMU_USE_NAME] = name, [PMU_USE_IS_WRITE] = !!point->value),
		   });
	return 0;
}

static int read_record(struct stream *stream, struct pmui_record header, const void *record)
{
	if (header.kind == PMUI_RECORD_USE)
		return read_use(stream, header, record);
	return read_point(stream, header, record);
}

const struct record_source regions_source = {
	.one = "region or mark",
	.many = "regions and marks",
	.is_always_on = true,
	.ring_kinds = RING_KIND(PMUI_RECORD_BEGIN) | RING_KIND(PMUI_RECORD_END) |
		      RING_KIND(PMUI_RECORD_MARK) | RING_KIND(PMUI_RECORD_USE),
	.read = read_record,
};
