// SPDX-License-Identifier: MIT
/* The source of threads' time off the CPU, from the kernel's records of context switches. */
#include <errno.h>

#include "base/clock.h"
#include "record/source.h"
#include "record/tap.h"

struct runner {
	pid_t pid;
	pid_t tid;
	struct journal_track track;
	uint64_t left_ns; /* 0 while it runs */
	bool was_preempted;
};

struct switches {
	struct tap *tap;     /* NULL if the kernel has refused */
	GHashTable *runners; /* by tid */
};

static struct switches *switches_of(const struct capture *capture)
{
	return capture->states[SOURCE_SWITCHES];
}

static void begin(struct capture *capture)
{
	static const struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.context_switch = 1,
		.task = 1,
		.comm = 1,
	};
	struct switches *switches = capture->states[SOURCE_SWITCHES] = g_new0(struct switches, 1);
	int err = tap_open(&switches->tap, &attr, 1, capture->pid);
	g_autofree char *reason = err ? tap_explain(err, "tell of context switches") : NULL;

	switches->runners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (err)
		journal_warn(capture->journal, "time off the CPU is not recorded: %s", reason);
}

static int poll_fd(const struct capture *capture)
{
	const struct tap *tap = switches_of(capture)->tap;

	return tap ? tap_fd(tap) : -1;
}

static void add_stretch(struct capture *capture, struct runner *runner, uint64_t end_ns)
{
	uint64_t ns = end_ns - MIN(end_ns, runner->left_ns);
	const struct pmu_record record = {
		.kind = PMU_RECORD_OFF_CPU,
		.time_ns = runner->left_ns,
		FIELDS([PMU_OFF_CPU_DURATION_NS] = ns, [PMU_OFF_CPU_WAS_PREEMPTED] =
							       runner->was_preempted),
	};

	journal_add_to_track(capture->journal, &runner->track, record);
	capture->amounts[SOURCE_SWITCHES] += !!ns;
	runner->left_ns = 0;
}

/* A stretch of no length tells since when the thread has been there. */
static struct runner *get_runner(struct capture *capture, const struct tap_sample *news)
{
	struct runner *runner = g_hash_table_lookup(switches_of(capture)->runners,
						    GUINT_TO_POINTER(news->tid));

	if (runner)
		return runner;
	runner = g_new(struct runner, 1);
	*runner = (struct runner){ (pid_t)news->pid, (pid_t)news->tid, .left_ns = news->time_ns };
	g_hash_table_insert(switches_of(capture)->runners, GUINT_TO_POINTER(news->tid), runner);
	tasks_thread(capture->tasks, runner->pid, runner->tid);
	journal_open_track(capture->journal, &runner->track, runner->pid, runner->tid, NULL);
	add_stretch(capture, runner, news->time_ns);
	return runner;
}

static void leave_cpu(struct capture *capture, const struct tap_sample *news, bool is_ready)
{
	struct runner *runner = get_runner(capture, news);

	runner->left_ns = news->time_ns;
	runner->was_preempted = is_ready;
}

static void resume(struct capture *capture, const struct tap_sample *news)
{
	struct runner *runner = get_runner(capture, news);

	if (runner->left_ns)
		add_stretch(capture, runner, news->time_ns);
}

static void give_name(struct capture *capture, const struct tap_sample *news, const char *name)
{
	tasks_hear(capture->tasks, &(struct pmu_entry){ .kind = PMU_ENTRY_NAME,
							.pid = (pid_t)news->pid,
							.tid = (pid_t)news->tid,
							.name = name });
}

/* A new thread has its parent's name, and is ready to run. */
static void hear_fork(struct capture *capture, const struct tap_sample *news)
{
	give_name(capture, news,
		  tasks_thread(capture->tasks, (pid_t)news->parent_pid, (pid_t)news->parent_tid)
			  ->name);
	leave_cpu(capture, news, true);
}

static void end_track(struct capture *capture, struct runner *runner, uint64_t time_ns)
{
	runner->track.time_ns = MAX(runner->track.time_ns, time_ns);
	journal_close_track(capture->journal, &runner->track);
}

static void hear_exit(struct capture *capture, const struct tap_sample *news)
{
	end_track(capture, get_runner(capture, news), news->time_ns);
	g_hash_table_remove(switches_of(capture)->runners, GUINT_TO_POINTER(news->tid));
}

/* A thread that executes a program takes its leader's id, and no exit tells of its own. */
static void hear_exec(struct capture *capture, const struct tap_sample *news)
{
	GHashTableIter iter;
	void *value;

	g_hash_table_iter_init(&iter, switches_of(capture)->runners);
	while (g_hash_table_iter_next(&iter, NULL, &value)) {
		struct runner *runner = value;

		if (runner->pid == (pid_t)news->pid && runner->tid != runner->pid) {
			end_track(capture, runner, news->time_ns);
			g_hash_table_iter_remove(&iter);
		}
	}
	get_runner(capture, news);
}

static void hear(const struct tap_sample *news, void *data)
{
	struct capture *capture = data;

	switch (news->type) {
	case PERF_RECORD_SWITCH:
		if (news->misc & PERF_RECORD_MISC_SWITCH_OUT)
			leave_cpu(capture, news, news->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
		else
			resume(capture, news);
		break;
	case PERF_RECORD_FORK:
		hear_fork(capture, news);
		break;
	case PERF_RECORD_COMM:
		give_name(capture, news, news->name);
		if (news->misc & PERF_RECORD_MISC_COMM_EXEC)
			hear_exec(capture, news);
		break;
	case PERF_RECORD_EXIT:
		hear_exit(capture, news);
		break;
	default:
		break;
	}
}

static int drain(struct capture *capture, bool is_last_time)
{
	struct tap *tap = switches_of(capture)->tap;

	if (tap && tap_drain(tap, hear, capture))
		journal_warn(capture->journal, "context switches came faster than they could be "
					       "recorded, so times off the CPU are not exact");
	return 0;
}

/* For a thread that outlives the recording. */
static void abandon(void *tid, void *value, void *capture)
{
	struct runner *runner = value;
	uint64_t now = clock_now_ns();

	if (runner->left_ns)
		add_stretch(capture, runner, now);
	end_track(capture, runner, now);
}

static void conclude(struct capture *capture)
{
	g_hash_table_foreach(switches_of(capture)->runners, abandon, capture);
}

static void release(struct capture *capture)
{
	struct switches *switches = switches_of(capture);

	if (!switches)
		return;
	tap_close(switches->tap);
	g_hash_table_unref(switches->runners);
	g_free(switches);
}

const struct record_source switches_source = {
	.one = "context switch",
	.many = "context switches",
	.serves = SOURCE_BIT(SOURCE_SYNC),
	.begin = begin,
	.poll_fd = poll_fd,
	.drain = drain,
	.conclude = conclude,
	.release = release,
};
