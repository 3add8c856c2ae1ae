// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/message.h"
#include "follow/family.h"

/* Enough to read a process's maps, a library and its debug file at once. */
#define NR_SPARE_FDS 3

/* A thread may be killed at any time, and its row keeps what it has. */
static int check(int err)
{
	return err && err != -ESRCH ? fail(err, "%s", pmu_error_message()) : 0;
}

static int compare_tids(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return a->tid - b->tid;
}

struct thread *family_find(const struct family *family, pid_t tid)
{
	struct thread **found = tfind(&(struct thread){ .tid = tid }, &family->by_tid,
				      compare_tids);

	return found ? *found : NULL;
}

struct thread *family_add(struct family *family, pid_t tid)
{
	struct thread *thread = malloc(sizeof(*thread));

	if (thread)
		*thread = (struct thread){ .tid = tid, .pid = tid, .row = NO_ROW };
	if (!thread || !tsearch(thread, &family->by_tid, compare_tids)) {
		free(thread);
		fail_no_memory();
		return NULL;
	}
	LIST_INSERT_HEAD(&family->threads, thread, link);
	family->nr_threads++;
	return thread;
}

void family_remove(struct family *family, struct thread *thread)
{
	tdelete(thread, &family->by_tid, compare_tids);
	LIST_REMOVE(thread, link);
	family->nr_threads--;
	free(thread);
}

int family_change_tid(struct family *family, struct thread *thread, pid_t tid)
{
	tdelete(thread, &family->by_tid, compare_tids);
	thread->tid = tid;
	return tsearch(thread, &family->by_tid, compare_tids) ? 0 : fail_no_memory();
}

static int switch_row(const struct family *family, size_t row, bool on)
{
	return check(on ? pmu_session_start_row(family->session, row) :
			  pmu_session_stop_row(family->session, row));
}

static int set_running(struct family *family, struct thread *thread, bool on)
{
	int err;

	if (on == thread->is_running)
		return 0;
	thread->is_running = on;
	family->nr_running += on ? 1 : -1;
	err = switch_row(family, thread->row, on);
	if (family->cpu_rows_run == !!family->nr_running)
		return err;
	family->cpu_rows_run = on;
	for (size_t i = 0; !err && i < family->nr_cpu_rows; i++)
		err = switch_row(family, family->cpu_rows[i], on);
	return err;
}

int family_update_row(struct family *family, struct thread *thread)
{
	const struct trigger *trigger = &thread->trigger;
	bool is_wanted = trigger->is_used ? trigger->phase == TRIGGER_BETWEEN : !family->is_gated;

	return set_running(family, thread,
			   family->is_counting && is_wanted && thread->row != NO_ROW);
}

int family_update_rows(struct family *family)
{
	struct thread *thread = LIST_FIRST(&family->threads);
	int err = 0;

	for (; !err && thread; thread = LIST_NEXT(thread, link))
		err = family_update_row(family, thread);
	return err;
}

void family_join_task(struct thread *thread, struct member *member)
{
	thread->member = member;
	if (member)
		member->nr_threads++;
}

static int note_loss(struct family *family, pid_t tid)
{
	if (family->loss ||
	    asprintf(&family->loss, "thread %d was the first that could not be counted: %s", tid,
		     pmu_error_message()) > 0)
		return 0;
	family->loss = NULL;
	return fail_no_memory();
}

/* Rows must not take the last descriptors: ids, names, patterns and triggers all need /proc. */
static int add_row(struct family *family, pid_t tid)
{
	int spares[NR_SPARE_FDS], err;

	for (size_t i = 0; i < NR_SPARE_FDS; i++)
		spares[i] = eventfd(0, EFD_CLOEXEC);
	err = pmu_session_add_thread(family->session, tid, 0);
	for (size_t i = 0; i < NR_SPARE_FDS; i++)
		if (spares[i] >= 0)
			close(spares[i]);
	return err;
}

int family_open_row(struct family *family, struct thread *thread)
{
	size_t row = pmu_session_nr_rows(family->session);
	int err;

	if (!thread->member)
		return 0;
	err = add_row(family, thread->tid);
	if (pmu_session_nr_rows(family->session) == row)
		return check(err);

	/* A row that cannot count marks its task as partial, and the others go on. */
	if (err)
		err = note_loss(family, thread->tid);
	else
		thread->row = row;
	return err ?: roster_assign(&family->roster, row, thread->member);
}

int family_leave_task(struct family *family, struct thread *thread)
{
	int err = set_running(family, thread, false);

	if (!err && thread->row != NO_ROW)
		err = check(pmu_session_close_row(family->session, thread->row));
	if (thread->member)
		thread->member->task.has_ended = !--thread->member->nr_threads;
	thread->member = NULL;
	thread->row = NO_ROW;
	return err;
}

void family_free(struct family *family)
{
	tdestroy(family->by_tid, free);
	roster_free(&family->roster);
	free(family->cpu_rows);
	free(family->loss);
}
