// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/timerfd.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/status.h"
#include "count/count.h"
#include "count/loop.h"
#include "count/rows.h"
#include "count/session.h"
#include "launch/launch.h"

/* After the time-out, how long the command has between SIGTERM and SIGKILL. */
#define GRACE_NS NSEC_PER_SEC

struct count {
	const struct count_config *config;
	struct pmu_session *session;
	struct launch launch;
	struct loop loop;
	int signal_fd;
	int timer_fd;
	uint64_t start_ns;
	uint64_t elapsed_ns;
	bool stopped;
	bool timed_out;
	bool interrupted;
};

static int set_timer(struct count *count, uint64_t ns)
{
	const struct itimerspec once = {
		.it_value.tv_sec = (time_t)(ns / NSEC_PER_SEC),
		.it_value.tv_nsec = (long)(ns % NSEC_PER_SEC),
	};

	if (timerfd_settime(count->timer_fd, 0, &once, NULL))
		return fail_errno("cannot set the time-out");
	return 0;
}

static int start_counting(struct count *count)
{
	const struct count_config *config = count->config;
	int err = 0;

	count->start_ns = clock_now_ns();
	/* A command's own session starts by itself, at the exec. */
	if (config->system_wide)
		err = session_check(pmu_session_start(count->session));
	if (!err && config->timeout_ns)
		err = set_timer(count, config->timeout_ns);
	return err;
}

static int stop_counting(struct count *count)
{
	int err;

	if (count->stopped)
		return 0;
	count->stopped = true;
	err = session_check(pmu_session_stop(count->session));
	count->elapsed_ns = clock_now_ns() - count->start_ns;
	return err;
}

static int finish(struct count *count)
{
	count->loop.done = true;
	return stop_counting(count);
}

/* Whether a signal ends the command is the command's business, so counting goes on. */
static int on_signal(void *data)
{
	struct count *count = data;
	struct signalfd_siginfo info;

	if (read(count->signal_fd, &info, sizeof(info)) < 0)
		return fail_errno("cannot read a signal");
	if (!count->config->command)
		return finish(count);
	if (info.ssi_signo == SIGCHLD)
		return launch_reap(&count->launch) ? finish(count) : 0;
	count->interrupted |= signals_is_request_to_stop((int)info.ssi_signo);
	launch_forward(&count->launch, &info);
	return 0;
}

/* Setting the timer also clears its expiry, so it is never read. */
static int on_timeout(void *data)
{
	struct count *count = data;
	int signal = count->stopped ? SIGKILL : SIGTERM;
	int err;

	if (!count->config->command)
		return finish(count);
	count->timed_out = true;
	err = stop_counting(count);
	launch_kill(&count->launch, signal);
	return err ?: set_timer(count, GRACE_NS);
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
	count->signal_fd = signals_divert(count->config->command);
	if (count->signal_fd < 0)
		return count->signal_fd;
	loop_add(&count->loop, count->signal_fd, on_signal);
	return 0;
}

static int watch_timer(struct count *count)
{
	if (!count->config->timeout_ns)
		return 0;
	count->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	if (count->timer_fd < 0)
		return fail_errno("cannot create a timer");
	loop_add(&count->loop, count->timer_fd, on_timeout);
	return 0;
}

/* If there is a command, standard input is its own. */
static void watch_terminal(struct count *count)
{
	if (count->config->command || !owns_terminal())
		return;
	if (!count->config->timeout_ns)
		message("counting; press ENTER to stop");
	loop_add(&count->loop, STDIN_FILENO, on_enter);
}

static int prepare(struct count *count, unsigned int pass, const struct signal_state *inherited)
{
	const struct count_config *config = count->config;
	int err = 0;

	if (config->command)
		err = launch_hold(&count->launch, config->command, inherited);
	return err ?: session_open(&count->session, config, count->launch.pid, pass);
}

int count_open(struct count **countp, const struct count_config *config, unsigned int pass,
	       const struct signal_state *inherited)
{
	struct count *count = malloc(sizeof(*count));
	int err;

	if (!count)
		return fail_no_memory();
	*count = (struct count){ .config = config, .signal_fd = -1, .timer_fd = -1 };

	err = prepare(count, pass, inherited);
	if (err)
		count_close(count);
	else
		*countp = count;
	return err;
}

struct pmu_session *count_session(const struct count *count)
{
	return count->session;
}

static int collect(struct count *count, struct result *result)
{
	*result = (struct result){
		.backend = pmu_session_backend(count->session),
		.exit_status = count->launch.exit_status,
		.signal = count->launch.signal,
		.elapsed_ns = count->elapsed_ns,
		.nr_passes = 1,
	};
	return rows_read(result, count->session, count->config);
}

int count_run(struct count *count, struct result *result)
{
	int status;

	/* Until here, a signal simply kills pfmon, and the command never runs. */
	if (watch_signals(count) || watch_timer(count))
		return STATUS_FAILED;
	watch_terminal(count);

	if (start_counting(count))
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
	launch_close(&count->launch);
	pmu_session_close(count->session);
	if (count->signal_fd >= 0)
		close(count->signal_fd);
	if (count->timer_fd >= 0)
		close(count->timer_fd);
	free(count);
}
