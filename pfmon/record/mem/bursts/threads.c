// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "follow/proc.h"
#include "record/mem/bursts/threads.h"

#define CENSUS_NS    (20 * NSEC_PER_MSEC)
/* However many tasks there are, looking for new ones takes one part in so many of a CPU. */
#define CENSUS_SHARE 100

#define PF_FORKNOEXEC 0x40

/* As proc(5) numbers them. */
enum stat_field {
	STAT_STATE = 3,
	STAT_PARENT = 4,
	STAT_FLAGS = 9,
	STAT_CPU = 39
};

enum kinship {
	UNKNOWN,
	STRANGER,
	KIN
};

struct threads {
	pid_t command;
	bool is_first_only;
	GHashTable *kinships; /* of every process at the last census */
	GArray *all;	      /* of struct runner */
	uint64_t next_census_ns;
};

struct stat_line {
	char text[1024];
};

struct threads *threads_new(pid_t command, bool is_first_only)
{
	struct threads *threads = g_new0(struct threads, 1);
	const struct runner first = { .pid = command, .tid = command };

	threads->command = command;
	threads->is_first_only = is_first_only;
	threads->kinships = g_hash_table_new(NULL, NULL);
	threads->all = g_array_new(false, false, sizeof(struct runner));
	g_array_append_val(threads->all, first);
	return threads;
}

void threads_free(struct threads *threads)
{
	g_hash_table_unref(threads->kinships);
	g_array_unref(threads->all);
	g_free(threads);
}

/* Of a thread that has gone, the line is empty. */
static void read_stat(struct stat_line *line, pid_t pid, pid_t tid)
{
	ssize_t length = 0;
	int fd;

	snprintf(line->text, sizeof(line->text), "/proc/%d/task/%d/stat", pid, tid);
	fd = open(line->text, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		length = read(fd, line->text, sizeof(line->text) - 1);
		close(fd);
	}
	line->text[MAX(length, 0)] = '\0';
}

/* The second field is the thread's name in parentheses, which may hold anything. */
static const char *stat_text(const struct stat_line *line, enum stat_field field)
{
	const char *blank = strrchr(line->text, ')');

	for (unsigned int i = 2; blank && i < field; i++)
		blank = strchr(blank + 1, ' ');
	return blank ? blank + 1 : "";
}

static long stat_number(const struct stat_line *line, enum stat_field field)
{
	return strtol(stat_text(line, field), NULL, 10);
}

static enum kinship kinship_of(struct threads *threads, pid_t pid)
{
	enum kinship kinship = UNKNOWN;
	struct stat_line line;

	while (pid && pid != threads->command) {
		kinship = GPOINTER_TO_INT(
			g_hash_table_lookup(threads->kinships, GINT_TO_POINTER(pid)));
		if (kinship)
			return kinship;
		read_stat(&line, pid, pid);
		pid = (pid_t)stat_number(&line, STAT_PARENT);
	}
	return pid ? KIN : STRANGER;
}

static void add_threads_of(struct threads *threads, pid_t pid)
{
	g_autofree pid_t *tids = proc_threads(pid);

	for (size_t i = 0; tids && tids[i]; i++) {
		struct runner thread = { .pid = pid, .tid = tids[i] };

		g_array_append_val(threads->all, thread);
	}
}

/* Not every kernel lists a task's children.  An orphan stays kin, once it has been seen. */
static void take_census(struct threads *threads)
{
	g_autofree pid_t *pids = proc_processes();
	GHashTable *kinships = g_hash_table_new(NULL, NULL);

	g_array_set_size(threads->all, 0);
	for (size_t i = 0; pids && pids[i]; i++) {
		pid_t pid = pids[i];
		enum kinship kinship = kinship_of(threads, pid);

		g_hash_table_insert(kinships, GINT_TO_POINTER(pid), GINT_TO_POINTER(kinship));
		if (kinship == KIN)
			add_threads_of(threads, pid);
	}
	g_hash_table_unref(threads->kinships);
	threads->kinships = kinships;
}

static void take_census_if_due(struct threads *threads)
{
	uint64_t now = clock_now_ns(), spent;

	if (threads->is_first_only || now < threads->next_census_ns)
		return;
	spent = clock_thread_ns();
	take_census(threads);
	spent = clock_thread_ns() - spent;
	threads->next_census_ns = now + MAX(CENSUS_NS, spent * CENSUS_SHARE);
}

static bool is_running(const struct threads *threads, struct runner *thread)
{
	struct stat_line line;

	read_stat(&line, thread->pid, thread->tid);
	thread->cpu = (int)stat_number(&line, STAT_CPU);
	/* Until its exec, the command is a copy of pfmon. */
	if (thread->tid == threads->command && stat_number(&line, STAT_FLAGS) & PF_FORKNOEXEC)
		return false;
	return *stat_text(&line, STAT_STATE) == 'R';
}

bool threads_pick(struct threads *threads, struct runner *runner)
{
	take_census_if_due(threads);
	for (int left = (int)threads->all->len; left; left--) {
		struct runner *all = &g_array_index(threads->all, struct runner, 0);
		int i = g_random_int_range(0, left);

		*runner = all[i];
		if (is_running(threads, runner))
			return true;
		all[i] = all[left - 1];
		all[left - 1] = *runner;
	}
	return false;
}
