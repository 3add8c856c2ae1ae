// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>

#include "record/calls/fetches.h"

void fetch_list_clear(struct fetch_list *list)
{
	g_free(list->fetches);
	*list = (struct fetch_list){};
}

int fetch_list_add(struct fetch_list *list, struct fetch fetch)
{
	size_t room = list->room + sizeof(uint16_t) + fetch.size;

	for (size_t i = 0; i < list->nr; i++)
		if (!memcmp(&list->fetches[i], &fetch, sizeof(fetch)))
			return (int)i;
	if (list->nr == FETCH_MAX_COUNT || room > FETCH_MAX_ROOM)
		return -E2BIG;
	list->fetches = g_renew(struct fetch, list->fetches, list->nr + 1);
	list->fetches[list->nr] = fetch;
	list->room = room;
	return (int)list->nr++;
}

static int add_read(struct fetch_list *list, enum fetch_kind kind, int pointer, int64_t offset,
		    size_t size)
{
	struct fetch fetch = {
		.kind = kind, .from = pointer, .offset = (int32_t)offset, .size = size
	};

	if (pointer < 0)
		return pointer;
	if (fetch.offset != offset || fetch.size != size)
		return -E2BIG;
	return fetch_list_add(list, fetch);
}

int fetch_list_add_memory(struct fetch_list *list, int pointer, int64_t offset, size_t size)
{
	return add_read(list, FETCH_MEMORY, pointer, offset, size);
}

int fetch_list_add_string(struct fetch_list *list, int pointer, int64_t offset, size_t size)
{
	return add_read(list, FETCH_STRING, pointer, offset, size);
}

void fetched_parse(struct fetched *fetched, const void *bytes, size_t size)
{
	const uint8_t *next = bytes;
	uint16_t length;

	for (fetched->nr = 0; fetched->nr < FETCH_MAX_COUNT && size >= sizeof(length);
	     fetched->nr++) {
		bool has_failed;

		memcpy(&length, next, sizeof(length));
		next += sizeof(length);
		size -= sizeof(length);
		has_failed = length == FETCH_FAILED;
		if (has_failed)
			length = 0;
		if (length > size)
			break;
		fetched->results[fetched->nr].bytes = has_failed ? NULL : next;
		fetched->results[fetched->nr].size = length;
		next += length;
		size -= length;
	}
}

const void *fetched_bytes(const struct fetched *fetched, int index, size_t *size)
{
	*size = 0;
	if (index < 0 || (size_t)index >= fetched->nr)
		return NULL;
	*size = fetched->results[index].size;
	return fetched->results[index].bytes;
}

bool fetched_word(const struct fetched *fetched, int index, uint64_t *word)
{
	size_t size;
	const void *bytes = fetched_bytes(fetched, index, &size);

	*word = 0;
	if (!size)
		return false;
	memcpy(word, bytes, MIN(size, sizeof(*word)));
	return true;
}
