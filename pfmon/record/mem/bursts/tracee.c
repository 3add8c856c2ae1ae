// SPDX-License-Identifier: MIT
/*
 * PTRACE_INTERRUPT would make epoll_wait() fail and a long write() fall short.  So the thread is
 * stopped by a timer that only fires at user level.  Its signal is SIGSTOP, which cannot be
 * blocked, and which the tracer takes away before it has any effect.
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "follow/proc.h"
#include "record/mem/bursts/threads.h"
#include "record/mem/bursts/tracee.h"

#define TIMER_NS	UINT64_C(50000) /* of the thread's CPU time */
#define MAX_MISSES	3		/* times that it may find the thread in the kernel */
#define FIRST_POLL_US	60
#define LONGEST_POLL_US 250
#define PATIENCE_NS	(100 * NSEC_PER_MSEC) /* with a thread that waits for a CPU */

#define PAGEMAP_PRESENT (UINT64_C(1) << 63)

static int open_timer(pid_t tid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = TIMER_NS,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int tracee_check_timer(void)
{
	int timer = open_timer(0);

	return timer < 0 ? timer : close(timer);
}

/* It fires once. */
static bool start_timer(int timer, pid_t tid)
{
	const struct f_owner_ex owner = { .type = F_OWNER_TID, .pid = tid };

	return !fcntl(timer, F_SETOWN_EX, &owner) && !fcntl(timer, F_SETSIG, SIGSTOP) &&
	       !fcntl(timer, F_SETFL, O_ASYNC) && !ioctl(timer, PERF_EVENT_IOC_REFRESH, 1);
}

static bool is_our_doing(const siginfo_t *info)
{
	return (info->si_signo == SIGSTOP && info->si_code == POLL_HUP) ||
	       (info->si_signo == SIGTRAP && info->si_code == TRAP_TRACE);
}

/* False if there is no news yet.  Nothing is reaped here: a death is for the parent to see. */
static bool await(struct tracee *tracee, int options)
{
	siginfo_t info = { 0 };

	tracee->state = TRACEE_LOOSE;
	tracee->signal = 0;
	if (waitid(P_PID, tracee->tid, &info, WEXITED | WNOWAIT | __WALL | __WNOTHREAD | options))
		return true;
	if (info.si_code != CLD_TRAPPED)
		return info.si_pid;

	if (info.si_status >> 8 == PTRACE_EVENT_STOP) {
		tracee->state = TRACEE_SIGNALLED;
	} else if (!ptrace(PTRACE_GETSIGINFO, tracee->tid, NULL, &info)) {
		tracee->state = is_our_doing(&info) ? TRACEE_HELD : TRACEE_SIGNALLED;
		tracee->signal = is_our_doing(&info) ? 0 : info.si_signo;
	}
	return true;
}

static void resume(struct tracee *tracee, int request)
{
	ptrace(request, tracee->tid, NULL, (long)tracee->signal);
	await(tracee, 0);
}

static bool is_pending(const struct tracee *tracee, int signal)
{
	return proc_status(tracee->tid).pending & SIGNAL_BIT(signal);
}

/* Another stop may overtake that of our @signal.  The thread runs no code before it takes both. */
static void take_back(struct tracee *tracee, int signal)
{
	while (tracee->state == TRACEE_SIGNALLED && is_pending(tracee, signal))
		resume(tracee, PTRACE_CONT);
}

static bool is_worth_waiting(const struct tracee *tracee, int timer)
{
	uint64_t used_ns;

	return read(timer, &used_ns, sizeof(used_ns)) > 0 && used_ns < MAX_MISSES * TIMER_NS &&
	       proc_status(tracee->tid).state == 'R';
}

/* waitid() has no time limit, and SIGCHLD belongs to the recorder's thread. */
static void await_timer(struct tracee *tracee, int timer)
{
	uint64_t deadline = clock_now_ns() + PATIENCE_NS;
	unsigned int pause_us = FIRST_POLL_US;

	prctl(PR_SET_TIMERSLACK, 1);
	do {
		tracee->stopped_ns = clock_now_ns();
		usleep(pause_us);
		pause_us = MIN(pause_us + pause_us / 4, LONGEST_POLL_US);
	} while (!await(tracee, WNOHANG) && tracee->stopped_ns < deadline &&
		 is_worth_waiting(tracee, timer));
}

/* With the timer closed, its signal is pending, or has stopped the thread, or will never come. */
static void settle_timer(struct tracee *tracee)
{
	if (tracee->state == TRACEE_LOOSE)
		await(tracee, is_pending(tracee, SIGSTOP) ? 0 : WNOHANG);
	take_back(tracee, SIGSTOP);
}

static enum obstacle explain_refusal(pid_t tid, enum obstacle otherwise)
{
	struct proc_status status = proc_status(tid);

	if (status.state != 'R')
		return OBSTACLE_ELSEWHERE;
	if (!status.tracer)
		return otherwise;
	/* The last burst's thread may still be on its way out. */
	if (!tgkill(getpid(), status.tracer, 0) || !proc_status(status.tracer).state)
		return OBSTACLE_ELSEWHERE;
	return OBSTACLE_TRACED;
}

static enum obstacle stop(struct tracee *tracee)
{
	int timer = open_timer(tracee->tid);

	if (timer == -ESRCH)
		return OBSTACLE_ELSEWHERE;
	if (timer < 0)
		return explain_refusal(tracee->tid,
				       timer == -EACCES ? OBSTACLE_FORBIDDEN : OBSTACLE_NO_TIMER);
	if (ptrace(PTRACE_SEIZE, tracee->tid, NULL, 0L)) {
		close(timer);
		return explain_refusal(tracee->tid, OBSTACLE_FORBIDDEN);
	}
	if (start_timer(timer, tracee->tid))
		await_timer(tracee, timer);
	close(timer);
	settle_timer(tracee);
	return tracee->state == TRACEE_HELD ? OBSTACLE_NONE : OBSTACLE_ELSEWHERE;
}

static enum obstacle read_registers(struct tracee *tracee)
{
	struct user_regs_struct regs;
	struct iovec vector = { &regs, sizeof(regs) };

	if (ptrace(PTRACE_GETREGSET, tracee->tid, (long)NT_PRSTATUS, &vector))
		return OBSTACLE_ELSEWHERE;
	if (vector.iov_len != sizeof(regs))
		return OBSTACLE_32_BIT;
	cpu_state_from_ptrace(&tracee->cpu, &regs);
	return OBSTACLE_NONE;
}

/* A step's SIGTRAP is forced: were it blocked or ignored, the kernel would reset its action. */
static enum obstacle admit_traps(struct tracee *tracee)
{
	struct proc_status status = proc_status(tracee->tid);
	uint64_t mask;

	if (status.ignored & SIGNAL_BIT(SIGTRAP))
		return OBSTACLE_IGNORES_TRAPS;
	if ((status.pending | status.pending_for_process) & SIGNAL_BIT(SIGTRAP) ||
	    ptrace(PTRACE_GETSIGMASK, tracee->tid, sizeof(mask), &mask))
		return OBSTACLE_ELSEWHERE;
	if (!(mask & SIGNAL_BIT(SIGTRAP)))
		return OBSTACLE_NONE;
	tracee->mask = mask;
	mask &= ~SIGNAL_BIT(SIGTRAP);
	return ptrace(PTRACE_SETSIGMASK, tracee->tid, sizeof(mask), &mask) ? OBSTACLE_ELSEWHERE :
									     OBSTACLE_NONE;
}

enum obstacle tracee_catch(struct tracee *tracee, pid_t tid)
{
	struct proc_status status = proc_status(tid);

	*tracee = (struct tracee){ .tid = tid };
	/* Sending SIGSTOP discards a SIGCONT. */
	if ((status.pending | status.pending_for_process) & SIGNAL_BIT(SIGCONT))
		return OBSTACLE_ELSEWHERE;
	return stop(tracee) ?: read_registers(tracee) ?: admit_traps(tracee);
}

bool tracee_step(struct tracee *tracee)
{
	resume(tracee, PTRACE_SINGLESTEP);
	take_back(tracee, SIGTRAP);
	return tracee->state == TRACEE_HELD && !read_registers(tracee);
}

size_t tracee_read(const struct tracee *tracee, uint64_t address, void *bytes, size_t size)
{
	const struct iovec here = { bytes, size }, there = { GSIZE_TO_POINTER(address), size };
	ssize_t length = process_vm_readv(tracee->tid, &here, 1, &there, 1, 0);

	return MAX(length, 0);
}

size_t tracee_peek(struct tracee *tracee, uint64_t address, void *bytes, size_t size)
{
	uint64_t entry;
	off_t offset = (off_t)(address / getpagesize() * sizeof(entry));

	if (!tracee->pagemap)
		tracee->pagemap = proc_open(tracee->tid, "pagemap");
	if (!tracee->pagemap ||
	    pread(fileno(tracee->pagemap), &entry, sizeof(entry), offset) <= 0 ||
	    !(entry & PAGEMAP_PRESENT))
		return 0;
	return tracee_read(tracee, address, bytes, size);
}

/* After a stop for job control, the kernel puts the thread back to sleep. */
void tracee_release(struct tracee *tracee)
{
	g_clear_pointer(&tracee->pagemap, fclose);
	if (tracee->state == TRACEE_LOOSE)
		return;
	if (tracee->mask)
		ptrace(PTRACE_SETSIGMASK, tracee->tid, sizeof(tracee->mask), &tracee->mask);
	ptrace(PTRACE_DETACH, tracee->tid, NULL, (long)tracee->signal);
}
