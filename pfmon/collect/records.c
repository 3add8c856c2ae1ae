// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "collect/records.h"

/* Copies the text at *@offset of a record, and moves past it. */
static int take_text(char *text, size_t *offset, struct pmui_record header, const char *record)
{
	size_t size = header.nr_words * 8;
	char *end;

	if (*offset >= size)
		return -EBADMSG;
	end = memccpy(text, record + *offset, '\0', MIN(size - *offset, RECORD_TEXT_SIZE));
	if (!end)
		return -EBADMSG;
	end[-1] = '\0';
	*offset += end - text;
	return 0;
}

int record_read_text(char text[RECORD_TEXT_SIZE], struct pmui_record header, const void *record)
{
	size_t offset = offsetof(struct pmui_text_record, text);

	return take_text(text, &offset, header, record);
}

int record_read_event(struct record_event *event, struct pmui_record header, const void *record)
{
	size_t offset = offsetof(struct pmui_event_record, texts);
	const struct pmui_event_record *fields = record;

	if (take_text(event->name, &offset, header, record) ||
	    take_text(event->unit, &offset, header, record) ||
	    take_text(event->detail, &offset, header, record))
		return -EBADMSG;
	event->scale = fields->scale;
	event->levels = fields->levels;
	return 0;
}
