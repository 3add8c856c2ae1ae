// SPDX-License-Identifier: MIT
#include "model/job.h"
#include "model/rank_list.h"

static void note_missing(const struct job *job)
{
	struct rank_list missing = { 0 }, silent = { 0 }, repeated = { 0 };
	int next = 0, nr_ranks = 0;

	for (guint i = 0; i < job->nr_parts; i++) {
		const struct part *part = job->parts[i];

		if (part->rank < next)
			rank_list_add(&repeated, part->rank);
		if (!part->nr_ranks)
			rank_list_add(&silent, part->rank);
		rank_list_add_range(&missing, next, part->rank - 1);
		next = part->rank + 1;
		nr_ranks = MAX(nr_ranks, (int)part->nr_ranks);
	}
	rank_list_add_range(&missing, next, nr_ranks - 1);
	rank_list_note(&missing, job->notes, "missing from this report");
	rank_list_note(&silent, job->notes, "logged no MPI call");
	rank_list_note(&repeated, job->notes, "in more than one file, and counted for each");
}

static void note_unfinished(const struct job *job)
{
	g_autoptr(GHashTable) lists = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GPtrArray) calls = g_ptr_array_new();

	for (guint i = 0; i < job->nr_parts; i++) {
		const GPtrArray *unfinished = job->parts[i]->unfinished;

		for (guint nth = 0; nth < unfinished->len; nth++) {
			void *call = unfinished->pdata[nth];

			if (!g_hash_table_contains(lists, call)) {
				g_hash_table_insert(lists, call, g_new0(struct rank_list, 1));
				g_ptr_array_add(calls, call);
			}
			rank_list_add(g_hash_table_lookup(lists, call), job->parts[i]->rank);
		}
	}
	for (guint i = 0; i < calls->len; i++) {
		g_autofree char *what = g_strconcat("ended inside ", calls->pdata[i], NULL);

		rank_list_note(g_hash_table_lookup(lists, calls->pdata[i]), job->notes, what);
	}
}

void job_note_ranks(const struct job *job)
{
	note_missing(job);
	note_unfinished(job);
}

static uint64_t start_by_reference(const struct part *part)
{
	return part->start_ns + part->timemap.first.offset_ns;
}

void job_align(const struct job *job)
{
	struct rank_list by_date = { 0 }, once = { 0 }, wild = { 0 };
	const struct part *anchor = NULL; /* stays where its date has put it */

	for (guint i = 0; i < job->nr_parts; i++) {
		struct part *part = job->parts[i];
		struct timemap *map = &part->timemap;

		if (!map->nr_comparisons) {
			if (part->nr_ranks && job->nr_parts > 1)
				rank_list_add(&by_date, part->rank);
			continue;
		}
		anchor = anchor ?: part;
		map->base_ns = anchor->timemap.base_ns + start_by_reference(part) -
			       start_by_reference(anchor);
		if (part->has_wild_clock)
			rank_list_add(&wild, part->rank);
		else if (map->nr_comparisons == 1 && map->first.error_ns)
			rank_list_add(&once, part->rank);
	}
	rank_list_note(&by_date, job->notes, "clock not measured, so lined up by the date");
	rank_list_note(&once, job->notes, "clock measured only once, so drift is not corrected");
	rank_list_note(&wild, job->notes, "a measurement of the clock is impossible, and ignored");
}
