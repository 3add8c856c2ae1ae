// SPDX-License-Identifier: MIT
#include <elf.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>

#include "base/message.h"
#include "follow/locate.h"
#include "follow/proc.h"
#include "follow/trigger.h"
#include "symbol/symbol.h"

static int write_note(char **note, const char *kind, const char *name, const char *outcome)
{
	if (!name ||
	    asprintf(note, "the %s trigger '%s' never fired, so %s", kind, name, outcome) > 0)
		return 0;
	*note = NULL;
	return fail_no_memory();
}

int triggers_init(struct triggers *triggers, const struct follow_config *config)
{
	int err;

	*triggers = (struct triggers){ .config = config };
	err = write_note(&triggers->never_started, "start", config->start_trigger,
			 "nothing was counted");
	if (err)
		return err;
	return write_note(&triggers->never_stopped, "stop", config->stop_trigger,
			  "counting went on to the end");
}

void triggers_free(struct triggers *triggers)
{
	free(triggers->never_started);
	free(triggers->never_stopped);
}

const char *triggers_note(const struct triggers *triggers)
{
	if (triggers->never_started && !triggers->has_started)
		return triggers->never_started;
	return triggers->has_stopped ? NULL : triggers->never_stopped;
}

struct trigger trigger_initial(const struct triggers *triggers)
{
	return (struct trigger){
		.is_used = true,
		.phase = triggers->config->start_trigger ? TRIGGER_BEFORE : TRIGGER_BETWEEN,
	};
}

struct trigger trigger_inherit(const struct triggers *triggers, const struct trigger *creator,
			       bool is_process)
{
	struct trigger trigger = trigger_initial(triggers);

	if (is_process && creator->phase == TRIGGER_BETWEEN)
		return *creator;
	trigger.start = creator->start;
	trigger.stop = creator->stop;
	return trigger;
}

static int check(int err)
{
	if (!err || err == -ESRCH)
		return 0;
	return fail(err, "cannot use the debug registers for a trigger: %s", strerror(-err));
}

static bool stops_at_return(const struct trigger *trigger)
{
	return trigger->start == trigger->stop;
}

static unsigned long next_address(const struct trigger *trigger)
{
	if (trigger->entry)
		return trigger->entry;
	if (trigger->phase == TRIGGER_BETWEEN)
		return stops_at_return(trigger) ? trigger->frame.return_address : trigger->stop;
	return trigger->phase == TRIGGER_BEFORE ? trigger->start : 0;
}

int trigger_arm(const struct trigger *trigger, pid_t tid)
{
	return trigger->is_used ? check(breakpoint_set(tid, next_address(trigger))) : 0;
}

static struct stat program_of(pid_t tid)
{
	struct stat program = { 0 };
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/exe", tid);
	stat(path, &program);
	return program;
}

static bool runs_first_program(const struct triggers *triggers, pid_t tid)
{
	struct stat program = program_of(tid);

	return program.st_dev == triggers->program.st_dev &&
	       program.st_ino == triggers->program.st_ino;
}

/* Sets *@missing if a library may yet have it. */
static int find(const struct trigger *trigger, pid_t tid, const char *name, unsigned long *address,
		bool *missing)
{
	int result = name ? locate(tid, name, address) : SYMBOL_FOUND;

	if (result == SYMBOL_FOUND)
		return 0;
	if (trigger->entry && symbol_may_be_elsewhere(result) && !symbol_is_address(name)) {
		*missing = true;
		return 0;
	}
	return trigger->must_exist ? locate_explain(tid, name, result) : 0;
}

/* An address means nothing in another program. */
static const char *name_for(const struct triggers *triggers, pid_t tid, const char *name)
{
	return name && symbol_is_address(name) && !runs_first_program(triggers, tid) ? NULL : name;
}

static int find_both(const struct triggers *triggers, struct trigger *trigger, pid_t tid)
{
	const char *start = name_for(triggers, tid, triggers->config->start_trigger);
	const char *stop = name_for(triggers, tid, triggers->config->stop_trigger);
	bool missing = false;
	int err;

	trigger->start = trigger->stop = 0;
	err = find(trigger, tid, start, &trigger->start, &missing);
	if (!err)
		err = find(trigger, tid, stop, &trigger->stop, &missing);
	if (!missing)
		trigger->entry = 0;
	return err ?: trigger_arm(trigger, tid);
}

/* Only the first program must have the triggers: what it runs in turn need not. */
int trigger_on_exec(struct triggers *triggers, struct trigger *trigger, pid_t tid)
{
	bool has_loader = proc_auxiliary_value(tid, AT_BASE);
	int err = 0;

	trigger->must_exist = !triggers->has_program;
	trigger->entry = has_loader ? proc_auxiliary_value(tid, AT_ENTRY) : 0;
	trigger->frame = (struct frame){ 0 };
	if (!triggers->has_program) {
		triggers->program = program_of(tid);
		triggers->has_program = true;
		err = locate_refuse_script(tid);
	}
	return err ?: find_both(triggers, trigger, tid);
}

static int on_start(struct triggers *triggers, struct trigger *trigger, pid_t tid)
{
	int err = stops_at_return(trigger) ? check(breakpoint_read_frame(tid, &trigger->frame)) : 0;

	triggers->has_started = true;
	trigger->phase = TRIGGER_BETWEEN;
	return err ?: trigger_arm(trigger, tid);
}

static int pass_over(struct trigger *trigger, pid_t tid)
{
	trigger->is_stepping = breakpoint_needs_step;
	return trigger->is_stepping ? check(breakpoint_set(tid, 0)) : 0;
}

static int on_stop(struct triggers *triggers, struct trigger *trigger, pid_t tid)
{
	unsigned long stack;
	int err = breakpoint_read_stack(tid, &stack);

	if (err)
		return check(err);
	/* A deeper call of the function has returned to the same place. */
	if (stops_at_return(trigger) && stack < trigger->frame.stack)
		return pass_over(trigger, tid);
	triggers->has_stopped = true;
	trigger->phase = triggers->config->repeat_triggers ? TRIGGER_BEFORE : TRIGGER_AFTER;
	return trigger_arm(trigger, tid);
}

static int on_breakpoint(struct triggers *triggers, struct trigger *trigger, pid_t tid)
{
	if (trigger->entry) {
		trigger->entry = 0;
		return find_both(triggers, trigger, tid);
	}
	if (trigger->phase == TRIGGER_BEFORE)
		return on_start(triggers, trigger, tid);
	return on_stop(triggers, trigger, tid);
}

static bool is_ours(const struct trigger *trigger, const siginfo_t *info)
{
	if (info->si_signo != SIGTRAP)
		return false;
	return info->si_code == (trigger->is_stepping ? TRAP_TRACE : TRAP_HWBKPT);
}

int trigger_on_signal(struct triggers *triggers, struct trigger *trigger, pid_t tid, int *signal)
{
	siginfo_t info;

	if (!trigger->is_used || ptrace(PTRACE_GETSIGINFO, tid, NULL, &info))
		return 0;
	if (is_ours(trigger, &info))
		*signal = 0;
	/* If another signal came before the step, the breakpoint is simply hit again. */
	if (trigger->is_stepping) {
		trigger->is_stepping = false;
		return trigger_arm(trigger, tid);
	}
	return *signal ? 0 : on_breakpoint(triggers, trigger, tid);
}

bool trigger_disarm(const struct trigger *trigger, pid_t tid)
{
	struct __ptrace_peeksiginfo_args which = { .nr = 1 };
	siginfo_t info;

	if (!trigger->is_used)
		return true;
	breakpoint_set(tid, 0);
	for (; ptrace(PTRACE_PEEKSIGINFO, tid, &which, &info) == 1; which.off++)
		if (is_ours(trigger, &info))
			return false;
	return true;
}
