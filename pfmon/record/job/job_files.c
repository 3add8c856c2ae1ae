// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <pmu/record.h>

#include "base/clock.h"
#include "base/message.h"
#include "format/output.h"
#include "record/job/job_files.h"

/* For recorders to finish once their launcher has gone. */
#define PATIENCE_NS (30 * NSEC_PER_SEC)
#define POLL_US	    10000

/* Stands for NAME itself among ranks. */
#define OUTER (-1)

static char *path_of(const char *name, int rank)
{
	return rank == OUTER ? g_strdup(name) : g_strdup_printf("%s" RANK_SUFFIX "%d", name, rank);
}

static int compare_ranks(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static GArray *list_ranks(const char *name)
{
	g_autofree char *directory = g_path_get_dirname(name), *base = g_path_get_basename(name);
	g_autofree char *prefix = g_strconcat(base, RANK_SUFFIX, NULL);
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
	GArray *ranks = g_array_new(false, false, sizeof(int));
	const char *entry;
	uint64_t rank;

	while (entries && (entry = g_dir_read_name(entries)))
		if (g_str_has_prefix(entry, prefix) &&
		    g_ascii_string_to_unsigned(entry + strlen(prefix), 10, 0, INT_MAX, &rank, NULL))
			g_array_append_vals(ranks, &(int){ (int)rank }, 1);
	g_array_sort(ranks, compare_ranks);
	return ranks;
}

static int open_member(const char *name, int rank)
{
	g_autofree char *path = path_of(name, rank);

	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool is_of_job(int fd, uint64_t job)
{
	const struct pmu_record *host;
	struct pmu_reader *reader;
	bool is_same;

	if (pmu_reader_open(&reader, fd))
		return false;
	is_same = !pmu_reader_next(reader, &host) && host && host->kind == PMU_RECORD_HOST &&
		  host->fields[PMU_HOST_JOB] == job;
	pmu_reader_close(reader);
	return is_same;
}

/* A recorder locks its file for as long as it writes. */
static bool is_being_written(int fd)
{
	return flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
}

static bool is_earlier(const char *name, int rank, uint64_t job)
{
	int fd = open_member(name, rank);
	struct stat file;
	bool is_so;

	if (fd < 0)
		return errno == EACCES;
	/* It takes no lock on an empty file, which a rank may just have made. */
	is_so = !fstat(fd, &file) && S_ISREG(file.st_mode) && file.st_size && !is_of_job(fd, job) &&
		!is_being_written(fd);
	close(fd);
	return is_so;
}

static GArray *list_earlier(const char *name, uint64_t job)
{
	g_autoptr(GArray) members = list_ranks(name);
	GArray *earlier = g_array_new(false, false, sizeof(int));

	if (!g_file_test(name, G_FILE_TEST_IS_SYMLINK))
		g_array_prepend_vals(members, &(int){ OUTER }, 1);
	for (size_t i = 0; i < members->len; i++)
		if (is_earlier(name, g_array_index(members, int, i), job))
			g_array_append_val(earlier, g_array_index(members, int, i));
	return earlier;
}

static char *find_free_name(const char *name)
{
	for (int number = 1;; number++) {
		g_autofree char *old = g_strdup_printf("%s.old.%d", name, number);
		g_autoptr(GArray) ranks = list_ranks(old);

		if (!ranks->len && access(old, F_OK))
			return g_steal_pointer(&old);
	}
}

static int move(const GArray *members, const char *from, const char *to)
{
	for (size_t i = 0; i < members->len; i++) {
		g_autofree char *old = path_of(from, g_array_index(members, int, i));
		g_autofree char *new = path_of(to, g_array_index(members, int, i));

		if (rename(old, new) && errno != ENOENT)
			return fail(-EIO, "cannot keep a copy of the earlier '%s': %m; use -o FILE",
				    old);
	}
	return 0;
}

static int keep_earlier(const char *name, uint64_t job, char **kept)
{
	g_autoptr(GArray) earlier = list_earlier(name, job);

	*kept = earlier->len ? find_free_name(name) : NULL;
	return move(earlier, name, *kept);
}

int job_files_keep_earlier(const char *name, uint64_t job, char **kept)
{
	g_autofree char *directory = g_path_get_dirname(name);
	int lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int err;

	/* Without the lock, an earlier job may end up under two names. */
	flock(lock, LOCK_EX);
	err = keep_earlier(name, job, kept);
	if (lock >= 0)
		close(lock);
	return err;
}

void job_files_restore(const char *name, const char *kept)
{
	g_autoptr(GArray) members = list_ranks(kept);

	g_array_prepend_vals(members, &(int){ OUTER }, 1);
	move(members, kept, name);
}

static bool await_member(const char *name, int rank, uint64_t job, uint64_t deadline_ns)
{
	int fd = open_member(name, rank);
	bool is_member;

	if (fd < 0)
		return false;
	while (is_being_written(fd) && clock_now_ns() < deadline_ns)
		g_usleep(POLL_US);
	if (is_being_written(fd))
		message("rank %d is still being recorded", rank);
	is_member = is_of_job(fd, job);
	close(fd);
	return is_member;
}

GArray *job_files_await(const char *name, uint64_t job)
{
	g_autoptr(GArray) found = list_ranks(name);
	GArray *ranks = g_array_new(false, false, sizeof(int));
	uint64_t deadline_ns = clock_now_ns() + PATIENCE_NS;

	for (size_t i = 0; i < found->len; i++)
		if (await_member(name, g_array_index(found, int, i), job, deadline_ns))
			g_array_append_val(ranks, g_array_index(found, int, i));
	return ranks;
}
