// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "format/output.h"
#include "model/files.h"
#include "model/input.h"
#include "model/rank_list.h"
#include "model/survey.h"

/* How far to look for a rank in a file that gives no sign of being one's. */
#define NR_RECORDS_TO_PEEK 4096

static int parse_rank(const char *suffix)
{
	guint64 rank;

	if (!suffix || !g_str_has_prefix(suffix, RANK_SUFFIX) ||
	    !g_ascii_string_to_unsigned(suffix + strlen(RANK_SUFFIX), 10, 0, MAX_RANKS - 1, &rank,
					NULL))
		return NO_RANK;
	return (int)rank;
}

static int rank_in_name(const char *path)
{
	return parse_rank(strrchr(path, '.'));
}

static int compare_rank_files(const void *a, const void *b)
{
	return rank_in_name(*(char *const *)a) - rank_in_name(*(char *const *)b);
}

static GPtrArray *find_rank_files(const char *name)
{
	g_autofree char *parent = g_path_get_dirname(name);
	g_autoptr(GDir) directory = g_str_equal(name, "-") ? NULL : g_dir_open(parent, 0, NULL);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	const char *stem = basename(name), *entry;

	while (directory && (entry = g_dir_read_name(directory)))
		if (g_str_has_prefix(entry, stem) && parse_rank(entry + strlen(stem)) != NO_RANK)
			g_ptr_array_add(paths, g_strconcat(name, entry + strlen(stem), NULL));
	g_ptr_array_sort(paths, compare_rank_files);
	return paths;
}

static int open_part(struct pool *pool, const char *path, struct part **part, const char **problem)
{
	struct input *input;
	int err = input_open(&input, path, problem);

	if (err)
		return err;
	*part = part_new(pool, input);
	(*part)->rank = rank_in_name(path);
	survey_rank(*part,
		    (*part)->rank != NO_RANK || (*part)->job ? UINT64_MAX : NR_RECORDS_TO_PEEK);
	return 0;
}

static int add_file(struct pool *pool, GPtrArray *parts, const char *path)
{
	const char *problem;
	struct part *part;
	int err = open_part(pool, path, &part, &problem);

	if (err)
		return fail(err, "cannot read '%s': %s", path, problem);
	g_ptr_array_add(parts, part);
	return 0;
}

/* One rank's bad file does not keep the others from being read. */
static void add_rank_file(struct recording *recording, GPtrArray *parts, const char *path)
{
	const char *problem = "it is not a regular file";
	struct part *part;
	int err = -EINVAL;

	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		err = open_part(recording->pool, path, &part, &problem);
	if (!err) {
		g_ptr_array_add(parts, part);
		return;
	}
	recording->integrity = MAX(recording->integrity, integrity_after(err));
	notes_add(&recording->faults, "cannot read '%s': %s", path, problem);
}

/* The latest rank, unless @named began later still.  Those that logged MPI go first. */
static const struct part *find_latest(const GPtrArray *ranks, const struct part *named)
{
	const struct part *latest = NULL;

	for (guint i = 0; i < ranks->len; i++) {
		const struct part *part = ranks->pdata[i];

		if (!latest || (part->nr_ranks && !latest->nr_ranks) ||
		    (!part->nr_ranks == !latest->nr_ranks && part->date_ns > latest->date_ns))
			latest = part;
	}
	if (!named || (latest && (named->date_ns <= latest->date_ns ||
				  (named->job && named->job == latest->job))))
		return latest;
	return NULL;
}

/* Where a job has no id, its size is all there is to go by. */
static bool is_same_job(const struct part *part, const struct part *latest)
{
	if (part->job && latest->job)
		return part->job == latest->job;
	if (part->nr_ranks)
		return part->nr_ranks == latest->nr_ranks;
	return !latest->nr_ranks || (guint)part->rank < latest->nr_ranks;
}

static bool has_launched(const struct part *named, const struct part *rank)
{
	uint64_t last_second = (uint64_t)named->input->file.st_mtime;

	if (named->job && rank->job)
		return named->job == rank->job;
	return !named->nr_ranks && last_second >= rank->date_ns / NSEC_PER_SEC;
}

static void take_ranks(struct recording *recording, GPtrArray *ranks, const struct part *latest)
{
	struct rank_list strangers = { 0 };
	uint64_t job = latest ? latest->job : 0;

	for (guint i = 0; i < ranks->len; i++) {
		struct part *part = ranks->pdata[i];

		if (latest && is_same_job(part, latest)) {
			part->job = job;
			g_ptr_array_add(recording->parts, part);
		} else {
			/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no part is NULL */
			rank_list_add(&strangers, rank_in_name(part->path));
			g_ptr_array_add(recording->strangers, part);
		}
	}
	rank_list_note(&strangers, &recording->notes, "file of an earlier job, left out");
}

static void take_named(struct recording *recording, struct part *named, const struct part *latest)
{
	if (latest && !has_launched(named, latest)) {
		notes_add(&recording->notes, "%s: of an earlier run than the ranks, and left out",
			  named->path);
		g_ptr_array_add(recording->strangers, named);
		return;
	}
	if (latest) {
		named->is_launcher = true;
		named->rank = NO_RANK;
	}
	g_ptr_array_add(recording->parts, named);
}

int files_add(struct recording *recording, const char *name)
{
	g_autoptr(GPtrArray) paths = find_rank_files(name);
	g_autoptr(GPtrArray) parts = g_ptr_array_new();
	struct part *named = NULL;
	const struct part *latest;

	if (!paths->len || !access(name, F_OK)) {
		int err = add_file(recording->pool, parts, name);

		if (err)
			return err;
		named = g_ptr_array_steal_index(parts, 0);
	}
	for (guint i = 0; i < paths->len; i++)
		add_rank_file(recording, parts, paths->pdata[i]);
	if (!named && !parts->len)
		return fail(-ENOEXEC, "%s", recording->faults.texts[recording->faults.nr - 1]);
	latest = find_latest(parts, named);
	if (named)
		take_named(recording, named, latest);
	take_ranks(recording, parts, latest);
	return 0;
}
