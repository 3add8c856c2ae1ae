// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "record/decode.h"

static const char *const no_texts[PMU_RECORD_MIN_TEXTS] = { [0 ... PMU_RECORD_MIN_TEXTS - 1] = "" };

void pmui_decoder_start(struct pmui_decoder *decoder, const uint8_t *chunk, size_t size)
{
	decoder->next = chunk;
	decoder->end = chunk + size;
	memset(&decoder->previous, 0, sizeof(decoder->previous));
}

void pmui_decoder_release(struct pmui_decoder *decoder)
{
	free(decoder->texts);
}

static inline bool take_number(struct pmui_decoder *decoder, uint64_t *result)
{
	const uint8_t *next = decoder->next;
	uint64_t number = 0;

	for (unsigned int shift = 0; shift < 64 && next != decoder->end; shift += 7) {
		number |= (uint64_t)(*next & 0x7f) << shift;
		if (*next++ < 0x80) {
			decoder->next = next;
			*result = number;
			return true;
		}
	}
	return false;
}

static inline bool take_changes(struct pmui_decoder *decoder, uint64_t *numbers, size_t nr)
{
	uint64_t change;

	for (size_t i = 0; i < nr; i++) {
		if (!take_number(decoder, &change))
			return false;
		numbers[i] += pmui_unzigzag(change);
	}
	return true;
}

static bool take_fields(struct pmui_decoder *decoder, size_t nr)
{
	struct pmu_record *record = &decoder->record;
	uint64_t *previous = decoder->previous.fields[record->kind];

	if (nr > PMU_RECORD_MAX_FIELDS || !take_changes(decoder, previous, nr))
		return false;
	for (size_t i = 0; i < nr || i < record->nr_fields; i++)
		decoder->fields[i] = i < nr ? previous[i] : 0;
	record->fields = decoder->fields;
	record->nr_fields = nr;
	return true;
}

static bool take_values(struct pmui_decoder *decoder)
{
	uint64_t nr;

	if (!take_number(decoder, &nr) || nr > PMU_RECORD_MAX_VALUES)
		return false;
	decoder->record.nr_values = nr;
	return take_changes(decoder, decoder->previous.values, nr);
}

static int make_room_for_texts(struct pmui_decoder *decoder, size_t nr)
{
	const char **texts;

	nr += PMU_RECORD_MIN_TEXTS;
	if (nr <= decoder->max_texts)
		return 0;
	texts = reallocarray(decoder->texts, nr, sizeof(*texts));
	if (!texts)
		return -ENOMEM;
	decoder->texts = texts;
	decoder->max_texts = nr;
	return 0;
}

static int take_texts(struct pmui_decoder *decoder)
{
	const uint8_t *start = decoder->next;
	uint64_t nr;

	if (!take_number(decoder, &nr) || nr > (uint64_t)(decoder->end - decoder->next))
		return -EBADMSG;
	decoder->owes_texts = make_room_for_texts(decoder, nr);
	if (decoder->owes_texts) {
		decoder->next = start;
		return -ENOMEM;
	}
	for (size_t i = 0; i < nr; i++) {
		const uint8_t *nul = memchr(decoder->next, '\0', decoder->end - decoder->next);

		if (!nul)
			return -EBADMSG;
		decoder->texts[i] = (const char *)decoder->next;
		decoder->next = nul + 1;
	}
	memcpy(decoder->texts + nr, no_texts, sizeof(no_texts));
	decoder->record.texts = decoder->texts;
	decoder->record.nr_texts = nr;
	return 0;
}

int pmui_decoder_next(struct pmui_decoder *decoder)
{
	struct pmui_previous *previous = &decoder->previous;
	struct pmu_record *record = &decoder->record;
	unsigned int shape;

	if (decoder->owes_texts)
		return take_texts(decoder);
	if (decoder->end - decoder->next < 2)
		return -EBADMSG;
	record->kind = *decoder->next++;
	shape = *decoder->next++;
	record->values = previous->values;
	record->texts = no_texts;
	record->nr_values = record->nr_texts = 0;

	if (!record->kind || !take_changes(decoder, &previous->track, 1) ||
	    previous->track > UINT32_MAX || !take_changes(decoder, &previous->time_ns, 1) ||
	    !take_fields(decoder, shape & ~(PMUI_HAS_VALUES | PMUI_HAS_TEXTS)) ||
	    (shape & PMUI_HAS_VALUES && !take_values(decoder)))
		return -EBADMSG;
	record->track = previous->track;
	record->time_ns = previous->time_ns;
	return shape & PMUI_HAS_TEXTS ? take_texts(decoder) : 0;
}
