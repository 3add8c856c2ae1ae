// SPDX-License-Identifier: MIT
#include "base/message.h"
#include "cmd/values.h"
#include "verb/id_list.h"

static int add_thread(void *tids, const char *text)
{
	unsigned int tid;
	int err = value_parse_whole(text, "a thread id", 0, &tid);

	if (!err)
		g_array_append_val(tids, tid);
	return err;
}

static int add_rank(void *ranks, const char *text)
{
	unsigned int rank;
	int err = value_parse_whole(text, "a rank", 0, &rank);

	if (!err)
		g_array_append_val(ranks, rank);
	return err;
}

static int add_numbers(GArray **numbers, const char *list, int (*add)(void *, const char *),
		       const char *complaint)
{
	int nr;

	if (!*numbers)
		*numbers = g_array_new(false, false, sizeof(unsigned int));
	nr = value_parse_list(list, add, *numbers);
	return nr ? MIN(nr, 0) : fail(-EINVAL, "%s", complaint);
}

int id_list_add_threads(GArray **tids, const char *list, const char *complaint)
{
	return add_numbers(tids, list, add_thread, complaint);
}

int id_list_add_ranks(GArray **ranks, const char *list, const char *complaint)
{
	return add_numbers(ranks, list, add_rank, complaint);
}
