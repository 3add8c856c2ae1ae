// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/status.h"
#include "count/attached.h"
#include "count/control.h"
#include "count/count.h"
#include "count/hotplug.h"
#include "count/meter.h"
#include "count/timer.h"

/* After the time-out, how long the command has between SIGTERM and SIGKILL. */
#define GRACE_NS NSEC_PER_SEC
/* How often to see whether attached processes have ended. */
#define VIGIL_NS (NSEC_PER_SEC / 50)

struct count {
	const struct count_config *config;
	const struct interval_reader *reader;
	const struct observer *observer;
	struct meter meter;
	struct launch launch;
	struct control control;
	struct loop loop;
	int signal_fd;
	int hotplug_fd;
	struct timer timeout, delay, interval, vigil, round;
	struct rusage earlier_children;
	bool timed_out;
	bool interrupted;
};

static int finish(struct count *count)
{
	count->loop.done = true;
	return meter_switch(&count->meter, false);
}

static int on_child(struct count *count, const struct signalfd_siginfo *info)
{
	struct follower *follower = count->meter.source.follower;
	int err = follower ? follower_handle_child(follower, info) : 0;

	if (!err && count->config->command && launch_reap(&count->launch))
		return finish(count);
	return err;
}

/* Whether a signal ends the command is the command's business, so counting goes on. */
static int on_signal(void *data)
{
	struct count *count = data;
	struct signalfd_siginfo info;

	if (read(count->signal_fd, &info, sizeof(info)) < 0)
		return fail_errno("cannot read a signal");
	if (info.ssi_signo == SIGCHLD)
		return on_child(count, &info);
	count->interrupted |= signals_is_request_to_stop((int)info.ssi_signo);
	if (!count->config->command)
		return finish(count);
	launch_forward(&count->launch, &info);
	return 0;
}

static int on_timeout(void *data)
{
	struct count *count = data;
	int signal = count->timed_out ? SIGKILL : SIGTERM;
	int err;

	if (!count->config->command)
		return finish(count);
	count->timed_out = true;
	err = meter_switch(&count->meter, false);
	launch_kill(&count->launch, signal);
	return err ?: timer_set(&count->timeout, &count->loop, on_timeout, GRACE_NS, 0);
}

static int on_delay(void *data)
{
	struct count *count = data;

	timer_acknowledge(&count->delay);
	return meter_switch(&count->meter, !count->timed_out);
}

static int on_interval(void *data)
{
	struct count *count = data;
	struct result interval;
	int err;

	timer_acknowledge(&count->interval);
	err = meter_read(&count->meter, &interval);
	interval.is_ongoing = true;
	if (!err)
		err = count->reader->read(&interval, count->reader->data);
	result_free(&interval);
	return err;
}

static int on_vigil(void *data)
{
	struct count *count = data;

	timer_acknowledge(&count->vigil);
	return attached_any_alive(count->config) ? 0 : finish(count);
}

static int on_control(void *data)
{
	struct count *count = data;
	enum control_command command = control_read(&count->control);
	int err = 0;

	switch (command) {
	case CONTROL_CLOSED:
		loop_remove(&count->loop, count->control.fd);
		return 0;
	case CONTROL_NONE:
		return 0;
	case CONTROL_ENABLE:
	case CONTROL_DISABLE:
		err = meter_switch(&count->meter, command == CONTROL_ENABLE && !count->timed_out);
		break;
	case CONTROL_STOP:
		err = on_timeout(count);
		break;
	case CONTROL_PING:
		break;
	}
	control_acknowledge(&count->control);
	return err;
}

static int on_news(void *data)
{
	struct count *count = data;

	return count->observer->attend(count->observer->data);
}

static int on_round(void *data)
{
	struct count *count = data;

	timer_acknowledge(&count->round);
	return on_news(count);
}

static int watch_for_observer(struct count *count)
{
	const struct observer *observer = count->observer;

	if (!observer->attend)
		return 0;
	for (size_t i = 0; i < observer->nr_fds; i++)
		loop_add(&count->loop, observer->fds[i], on_news);
	return timer_set(&count->round, &count->loop, on_round, observer->period_ns,
			 observer->period_ns);
}

static int on_hotplug(void *data)
{
	struct count *count = data;

	return hotplug_cpu_came_online(count->hotplug_fd) ? meter_refresh(&count->meter) : 0;
}

/* Without the kernel's notices, a CPU that has come back resumes at the next interval. */
static void watch_cpus(struct count *count)
{
	count->hotplug_fd = count->config->system_wide ? hotplug_listen() : -1;
	if (count->hotplug_fd >= 0)
		loop_add(&count->loop, count->hotplug_fd, on_hotplug);
}

static bool owns_terminal(void)
{
	return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static int on_enter(void *data)
{
	struct count *count = data;

	/* pfmon has since been put in the background, and the line was typed for another. */
	if (isatty(STDIN_FILENO) && !owns_terminal()) {
		loop_remove(&count->loop, STDIN_FILENO);
		return 0;
	}
	/* The shell is not to get the line. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	return finish(count);
}

static int watch_signals(struct count *count)
{
	count->signal_fd = signals_divert(count->config->command || count->meter.source.follower);
	if (count->signal_fd < 0)
		return count->signal_fd;
	loop_add(&count->loop, count->signal_fd, on_signal);
	return 0;
}

/* If there is a command, standard input is its own. */
static void watch_input(struct count *count)
{
	if (count->control.fd >= 0)
		loop_add(&count->loop, count->control.fd, on_control);
	if (count->config->command || !owns_terminal())
		return;
	if (!count->config->timeout_ns)
		message("counting; press ENTER to stop");
	loop_add(&count->loop, STDIN_FILENO, on_enter);
}

static int watch_clock(struct count *count)
{
	const struct count_config *config = count->config;
	struct loop *loop = &count->loop;
	int err = 0;

	if (config->timeout_ns)
		err = timer_set(&count->timeout, loop, on_timeout,
				config->delay_ns + config->timeout_ns, 0);
	if (!err && config->delay_ns)
		err = timer_set(&count->delay, loop, on_delay, config->delay_ns, 0);
	if (!err && config->interval_ns)
		err = timer_set(&count->interval, loop, on_interval, config->interval_ns,
				config->interval_ns);
	if (!err && config->nr_attachments && !config->command)
		err = timer_set(&count->vigil, loop, on_vigil, VIGIL_NS, VIGIL_NS);
	return err;
}

static int prepare(struct count *count, unsigned int pass, const struct inheritance *inherited)
{
	const struct count_config *config = count->config;
	int err = control_open(&count->control, config->control);

	if (!err && config->command)
		err = launch_hold(&count->launch, config->program ?: config->command[0],
				  config->command, inherited, config->silence_command);
	return err ?: meter_open(&count->meter, config, &count->launch, pass);
}

int count_open(struct count **countp, const struct count_config *config, unsigned int pass,
	       const struct inheritance *inherited)
{
	struct count *count = malloc(sizeof(*count));
	int err;

	if (!count)
		return fail_no_memory();
	*count = (struct count){ .config = config, .signal_fd = -1, .hotplug_fd = -1 };

	err = prepare(count, pass, inherited);
	if (err)
		count_close(count);
	else
		*countp = count;
	return err;
}

struct pmu_session *count_session(const struct count *count)
{
	return count->meter.source.session;
}

pid_t count_command_pid(const struct count *count)
{
	return count->launch.pid;
}

static uint64_t ns_between(struct timeval earlier, struct timeval later)
{
	return (later.tv_sec - earlier.tv_sec) * NSEC_PER_SEC +
	       (later.tv_usec - earlier.tv_usec) * 1000;
}

static int collect(struct count *count, struct result *result)
{
	struct follower *follower = count->meter.source.follower;
	int err = meter_read(&count->meter, result);
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	result->user_ns = ns_between(count->earlier_children.ru_utime, children.ru_utime);
	result->system_ns = ns_between(count->earlier_children.ru_stime, children.ru_stime);
	result->exit_status = count->launch.exit_status;
	result->signal = count->launch.signal;

	if (!err && !count->meter.was_ever_on)
		err = result_add_note(result, "counting never started");
	if (!err && follower)
		err = result_add_note(result, follower_note(follower));
	if (!err && count->observer->conclude)
		err = count->observer->conclude(count->observer->data, result);
	return err;
}

int count_run(struct count *count, const struct interval_reader *reader,
	      const struct observer *observer, struct result *result)
{
	int status;

	count->reader = reader;
	count->observer = observer;
	getrusage(RUSAGE_CHILDREN, &count->earlier_children);
	watch_cpus(count);
	/* Until here, a signal simply kills pfmon, and the command never runs. */
	if (watch_signals(count))
		return STATUS_FAILED;
	watch_input(count);

	if (meter_begin(&count->meter) || watch_clock(count) || watch_for_observer(count))
		return STATUS_FAILED;
	status = count->config->command ? launch_release(&count->launch) : 0;
	if (status)
		return status;
	return loop_run(&count->loop, count) || collect(count, result) ? STATUS_FAILED : 0;
}

/* A command that pfmon ended at the time-out has not failed. */
bool count_may_rerun(const struct count *count)
{
	if (count->interrupted || signals_stop_is_pending())
		return false;
	return count->timed_out || !count->launch.exit_status;
}

void count_close(struct count *count)
{
	meter_close(&count->meter);
	launch_close(&count->launch);
	control_close(&count->control);
	timer_close(&count->round);
	timer_close(&count->timeout);
	timer_close(&count->delay);
	timer_close(&count->interval);
	timer_close(&count->vigil);
	if (count->hotplug_fd >= 0)
		close(count->hotplug_fd);
	if (count->signal_fd >= 0)
		close(count->signal_fd);
	free(count);
}
