/* SPDX-License-Identifier: MIT */
/* The records of one unpacked chunk, which may hold any bytes. */
#ifndef PMUI_RECORD_DECODE_H
#define PMUI_RECORD_DECODE_H

#include <stdbool.h>

#include "record/format.h"

/* Starts as all zeroes. */
struct pmui_decoder {
	const uint8_t *next;
	const uint8_t *end;
	struct pmu_record record;
	uint64_t fields[PMU_RECORD_MAX_FIELDS];
	const char **texts;
	size_t max_texts;
	bool owes_texts; /* there was no memory for those of @record, which are at @next */
	struct pmui_previous previous;
};

void pmui_decoder_start(struct pmui_decoder *decoder, const uint8_t *chunk, size_t size);
void pmui_decoder_release(struct pmui_decoder *decoder);

static inline bool pmui_decoder_is_done(const struct pmui_decoder *decoder)
{
	return decoder->next == decoder->end;
}

/* Fills @decoder->record.  -EBADMSG or -ENOMEM, with no message; the latter may be retried. */
int pmui_decoder_next(struct pmui_decoder *decoder);

#endif
