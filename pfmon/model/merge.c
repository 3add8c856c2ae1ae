// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "model/job.h"
#include "model/merge.h"
#include "model/progress.h"
#include "model/survey.h"

static int compare_jobs(const struct part *a, const struct part *b)
{
	if (a->rank == NO_RANK || b->rank == NO_RANK)
		return (a->rank != NO_RANK) - (b->rank != NO_RANK);
	return COMPARE(a->job, b->job);
}

static int compare_parts(const void *one, const void *other)
{
	const struct part *a = *(struct part *const *)one, *b = *(struct part *const *)other;

	return compare_jobs(a, b) ?: a->rank - b->rank;
}

void merge_sort_parts(struct recording *recording)
{
	g_ptr_array_sort(recording->parts, compare_parts);
	for (guint i = 0; i < recording->parts->len; i++) {
		struct part *part = recording->parts->pdata[i];

		part->index = i;
		recording_count_ranks(recording, part);
	}
}

static void line_up_by_dates(struct part **parts, guint nr)
{
	uint64_t first_ns = UINT64_MAX;

	for (guint i = 0; i < nr; i++)
		if (parts[i]->date_ns)
			first_ns = MIN(first_ns, parts[i]->date_ns);
	for (guint i = 0; i < nr; i++)
		if (parts[i]->date_ns)
			parts[i]->timemap.base_ns = parts[i]->date_ns - first_ns;
}

/* Clocks may have put a part before the one with the first date. */
static void begin_at_zero(struct part **parts, guint nr)
{
	int64_t first_ns = INT64_MAX;

	for (guint i = 0; i < nr; i++)
		first_ns = MIN(first_ns, (int64_t)parts[i]->timemap.base_ns);
	for (guint i = 0; i < nr; i++)
		parts[i]->timemap.base_ns -= (uint64_t)first_ns;
}

static GArray *find_jobs(struct part **parts, guint nr, struct notes *notes)
{
	GArray *jobs = g_array_new(false, false, sizeof(struct job));

	for (guint i = 0; i < nr; i++) {
		struct job job = { &parts[i], 0, notes };

		if (parts[i]->rank == NO_RANK)
			continue;
		if (!i || compare_jobs(parts[i - 1], parts[i]))
			g_array_append_val(jobs, job);
		g_array_index(jobs, struct job, jobs->len - 1).nr_parts++;
	}
	if (jobs->len > 1)
		notes_add(notes, "these files are of %u MPI jobs, whose ranks share their numbers",
			  jobs->len);
	return jobs;
}

static void survey(struct part **parts, guint nr)
{
	struct progress progress;

	progress_begin(&progress, "finding messages");
	for (guint i = 0; i < nr; i++) {
		if (!parts[i]->nr_ranks || parts[i]->is_launcher)
			continue;
		survey_messages(parts[i]);
		progress_update(&progress, i + 1, nr);
	}
	progress_end(&progress);
}

void merge_parts(struct recording *recording)
{
	struct part **parts = (struct part **)recording->parts->pdata;
	guint nr = recording->parts->len;
	g_autoptr(GArray) jobs = find_jobs(parts, nr, &recording->notes);
	uint64_t nr_messages = 0;

	survey(parts, nr);
	line_up_by_dates(parts, nr);
	for (guint i = 0; i < jobs->len; i++) {
		job_note_ranks(&g_array_index(jobs, struct job, i));
		job_align(&g_array_index(jobs, struct job, i));
	}
	begin_at_zero(parts, nr);
	for (guint i = 0; i < jobs->len; i++) {
		job_match(&g_array_index(jobs, struct job, i), &nr_messages);
		job_order(&g_array_index(jobs, struct job, i));
	}
}
