// SPDX-License-Identifier: MIT
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "base/message.h"
#include "follow/proc.h"
#include "follow/tracer.h"

#define TRACE_BIRTHS (PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK)

static bool has_triggers(const struct follow_config *config)
{
	return config->start_trigger || config->stop_trigger;
}

static int explain_refusal(void)
{
	return fail(-EPERM,
		    "rows per task, exec patterns and triggers need ptrace, which is refused (%m); "
		    "run pfmon outside any debugger or strace -f, set kernel.yama.ptrace_scope to "
		    "1 or less, or in a container allow ptrace (--cap-add=SYS_PTRACE)");
}

int tracer_seize(struct tracer *tracer, size_t row)
{
	long options = PTRACE_O_TRACEEXEC | (tracer->config->first_only ? 0 : TRACE_BIRTHS);
	struct family *family = &tracer->family;
	pid_t pid = tracer->launch->pid;
	struct thread *thread;

	if (ptrace(PTRACE_SEIZE, pid, NULL, options))
		return explain_refusal();
	thread = family_add(family, pid);
	if (!thread)
		return -ENOMEM;
	family_join_task(thread, family->roster.by_row[row]);
	thread->row = row;
	thread->is_running = family->cpu_rows_run = family->is_counting;
	family->nr_running = thread->is_running;
	family->is_gated = tracer->config->start_trigger;
	return 0;
}

/* This fails only if the thread was killed, which is reported in its turn. */
static void resume(struct tracer *tracer, struct thread *thread, int request, long signal)
{
	if (tracer->is_leaving && trigger_disarm(&thread->trigger, thread->tid)) {
		if (!ptrace(PTRACE_DETACH, thread->tid, NULL, signal))
			family_remove(&tracer->family, thread);
		return;
	}
	if (tracer->is_leaving)
		request = PTRACE_CONT;
	else if (request == PTRACE_CONT && thread->trigger.is_stepping)
		request = PTRACE_SINGLESTEP;
	ptrace(request, thread->tid, NULL, signal);
	tracer->recent[tracer->nr_resumed++ % NR_RECENT] = thread->tid;
}

static int begin_task(struct tracer *tracer, struct thread *thread)
{
	struct member *member = roster_add(&tracer->family.roster, thread->tid);

	if (!member)
		return -ENOMEM;
	member->task.exec_number = thread->exec_number;
	family_join_task(thread, member);
	return 0;
}

/* The thread runs nothing before its first stop, where it gets its row. */
static int add_child(struct tracer *tracer, const struct thread *creator, pid_t tid,
		     unsigned int kind)
{
	struct thread *thread = family_add(&tracer->family, tid);

	if (!thread)
		return -ENOMEM;
	thread->is_new = true;
	/* The event tells how the parent is to be signalled, not what was shared. */
	if (!tgkill(creator->pid, tid, 0) || errno == EPERM) {
		thread->pid = creator->pid;
		kind = FOLLOW_THREAD;
	}
	if (tracer->config->follow_triggers && creator->trigger.is_used)
		thread->trigger = trigger_inherit(&tracer->triggers, &creator->trigger,
						  kind != FOLLOW_THREAD);
	if (creator->member && tracer->config->kinds & kind)
		return begin_task(tracer, thread);
	family_join_task(thread, creator->member);
	return 0;
}

static pid_t event_tid(const struct thread *thread)
{
	unsigned long tid;

	return ptrace(PTRACE_GETEVENTMSG, thread->tid, NULL, &tid) ? 0 : (pid_t)tid;
}

static int on_birth(struct tracer *tracer, struct thread *creator, unsigned int kind, pid_t *child)
{
	*child = event_tid(creator);
	if (!*child || family_find(&tracer->family, *child))
		return 0;
	return add_child(tracer, creator, *child, kind);
}

static int on_first_stop(struct tracer *tracer, struct thread *thread)
{
	int err;

	thread->is_new = false;
	if (tracer->is_leaving)
		return 0;
	err = family_open_row(&tracer->family, thread);
	return err ?: trigger_arm(&thread->trigger, thread->tid);
}

static int bury(struct tracer *tracer, struct thread *thread)
{
	int err = family_leave_task(&tracer->family, thread);

	family_remove(&tracer->family, thread);
	return err;
}

/* A second thread that execs takes over the first one's id, and that one vanishes unreported. */
static int find_executor(struct tracer *tracer, struct thread **thread)
{
	struct thread *leader = *thread;
	struct thread *executor = family_find(&tracer->family, event_tid(leader));
	int err;

	if (!executor || executor == leader)
		return 0;
	executor->exec_number = leader->exec_number;
	if (leader->trigger.is_used && !executor->trigger.is_used)
		executor->trigger = leader->trigger;
	*thread = executor;
	err = bury(tracer, leader);
	return err ?: family_change_tid(&tracer->family, executor, executor->pid);
}

static int change_program(struct tracer *tracer, struct thread *thread, bool is_accepted)
{
	struct family *family = &tracer->family;
	struct member *member = thread->member;
	bool is_first = !tracer->has_executed;
	int err = 0;

	tracer->has_executed = true;
	thread->exec_number += !is_first;
	if (member && is_accepted && (is_first || !tracer->config->split_exec))
		return member->task.pid == thread->pid ? member_rename(member, thread->tid) : 0;

	if (is_first)
		err = roster_assign(&family->roster, thread->row, NULL);
	if (!err)
		err = family_leave_task(family, thread);
	if (err || !is_accepted)
		return err;
	return begin_task(tracer, thread) ?: family_open_row(family, thread);
}

static int find_triggers(struct tracer *tracer, struct thread *thread)
{
	const struct follow_config *config = tracer->config;

	if (has_triggers(config) && !thread->trigger.is_used &&
	    (!tracer->has_counted || config->follow_triggers))
		thread->trigger = trigger_initial(&tracer->triggers);
	tracer->has_counted = true;
	if (!thread->trigger.is_used)
		return 0;
	return trigger_on_exec(&tracer->triggers, &thread->trigger, thread->tid);
}

static int on_new_program(struct tracer *tracer, struct thread *thread)
{
	bool is_accepted = patterns_accept(&tracer->patterns, thread->tid);
	int err = change_program(tracer, thread, is_accepted);

	return err || !is_accepted ? err : find_triggers(tracer, thread);
}

/* Unless every thread has triggers of its own, the first one's start and stop them all. */
static int obey_triggers(struct tracer *tracer, struct thread *thread)
{
	struct family *family = &tracer->family;
	bool is_gated = thread->trigger.phase != TRIGGER_BETWEEN;

	if (!thread->trigger.is_used || tracer->config->follow_triggers ||
	    is_gated == family->is_gated)
		return family_update_row(family, thread);
	family->is_gated = is_gated;
	return family_update_rows(family);
}

/* Gives the thread that was born, if one was, in *@child. */
static int on_stop(struct tracer *tracer, struct thread *thread, int status, pid_t *child)
{
	int request = PTRACE_CONT, signal = 0;
	int err = thread->is_new ? on_first_stop(tracer, thread) : 0;

	switch (status >> 16) {
	case PTRACE_EVENT_CLONE:
	case PTRACE_EVENT_FORK:
		err = on_birth(tracer, thread, FOLLOW_FORK, child);
		break;
	case PTRACE_EVENT_VFORK:
		err = on_birth(tracer, thread, FOLLOW_VFORK, child);
		break;
	case PTRACE_EVENT_EXEC:
		err = find_executor(tracer, &thread);
		if (!err && !tracer->is_leaving)
			err = on_new_program(tracer, thread);
		break;
	case PTRACE_EVENT_STOP:
		/* Job control has stopped it, and only SIGCONT is to end that. */
		if (WSTOPSIG(status) != SIGTRAP)
			request = PTRACE_LISTEN;
		break;
	default:
		signal = WSTOPSIG(status);
		if (!err)
			err = trigger_on_signal(&tracer->triggers, &thread->trigger, thread->tid,
						&signal);
	}
	err = err ?: obey_triggers(tracer, thread);
	/* pfmon is about to fail and kill the command, which is not to get a head start. */
	if (err && !tracer->is_leaving) {
		launch_kill(tracer->launch, SIGKILL);
		kill(thread->pid, SIGKILL);
	}
	resume(tracer, thread, request, signal);
	return err;
}

static int on_death(struct tracer *tracer, struct thread *thread, int status)
{
	if (thread->tid == tracer->launch->pid)
		launch_set_ended(tracer->launch, status);
	return bury(tracer, thread);
}

static int poll_one(struct tracer *tracer, pid_t tid, pid_t *child)
{
	struct thread *thread = family_find(&tracer->family, tid);
	siginfo_t info = { 0 };
	int status, err = 0;

	if (!thread)
		return 0;
	/* A new thread may have died, and been reaped, before its birth was reported. */
	if (waitid(P_PID, tid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL))
		return thread->is_new ? bury(tracer, thread) : 0;
	if (!info.si_pid)
		return 0;
	/* Threads name themselves as they run, and this is the last chance to see that. */
	if (info.si_code != CLD_TRAPPED && thread->member && thread->member->task.tid == tid)
		err = member_rename(thread->member, tid);
	if (err || waitpid(tid, &status, WNOHANG | __WALL) != tid)
		return err;
	return WIFSTOPPED(status) ? on_stop(tracer, thread, status, child) :
				    on_death(tracer, thread, status);
}

/* A child that stopped before its birth was reported was passed over then, so it is next. */
int tracer_poll(struct tracer *tracer, pid_t tid)
{
	int err = 0;

	while (!err && tid) {
		pid_t child = 0;

		err = poll_one(tracer, tid, &child);
		if (child)
			tracer->recent[tracer->nr_resumed++ % NR_RECENT] = child;
		tid = child;
	}
	return err;
}

int tracer_adopt(struct tracer *tracer, pid_t tid)
{
	struct thread *thread = family_add(&tracer->family, tid);
	int err = 0;

	if (!thread)
		return -ENOMEM;
	thread->is_new = true;
	thread->pid = proc_status(tid).pid;
	if (patterns_accept(&tracer->patterns, tid))
		err = begin_task(tracer, thread);
	return err ?: tracer_poll(tracer, tid);
}
