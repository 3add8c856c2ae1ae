// SPDX-License-Identifier: MIT
/* Does all that a program may with SIGTRAP, and calls a function each time. */
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "scenario.h"

#ifdef __x86_64__
#define BREAKPOINT "nop; int3"
#else
#define BREAKPOINT "nop; brk 1"
#endif

/* NOLINTBEGIN(bugprone-signal-handler): each signal comes at a known moment. */

static sigjmp_buf escape;

/* Prints what the program can see of SIGTRAP. */
TRACED static void look(const char *when)
{
	struct sigaction action;
	sigset_t mask, pending;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	sigpending(&pending);
	sigaction(SIGTRAP, NULL, &action);
	printf("%s: blocked %d, pending %d, default %d, ignored %d, flags %x, masks itself %d\n",
	       when, sigismember(&mask, SIGTRAP), sigismember(&pending, SIGTRAP),
	       action.sa_handler == SIG_DFL, action.sa_handler == SIG_IGN,
	       action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_NODEFER),
	       sigismember(&action.sa_mask, SIGTRAP));
}

static void on_signal(int signal)
{
	look(strsignal(signal));
}

static void on_breakpoint(int signal, siginfo_t *info, void *context)
{
	printf("signal %d and %d, code %d\n", signal, info->si_signo, info->si_code);
	look("at a breakpoint");
	siglongjmp(escape, 1);
}

static sigset_t all_but(int signal)
{
	sigset_t set;

	sigfillset(&set);
	if (signal)
		sigdelset(&set, signal);
	return set;
}

static void mask_all(int how)
{
	sigset_t all = all_but(0);

	sigprocmask(how, &all, NULL);
}

static void handlers(void)
{
	struct sigaction once = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_NODEFER };

	for (int i = 1; i < NSIG; i++)
		signal(i, SIG_IGN);
	raise(SIGTRAP);
	look("ignoring");
	sigaction(SIGTRAP, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	raise(SIGTRAP);
	printf("it was ours: %d\n", signal(SIGTRAP, SIG_DFL) == on_signal);
	sigaction(SIGTRAP, &once, NULL);
	kill(getpid(), SIGTRAP);
	look("reset");
}

static void breakpoints(void)
{
	struct sigaction action = { .sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO };

	sigfillset(&action.sa_mask);
	sigaction(SIGTRAP, &action, NULL);
	for (volatile int i = 0; i < 3; i++)
		if (!sigsetjmp(escape, 1))
			__asm__ volatile(BREAKPOINT);
	look("afterwards");
}

static void *in_thread(void *when)
{
	look(when);
	return NULL;
}

static void run_thread(const pthread_attr_t *attributes, char *when)
{
	pthread_t thread;

	pthread_create(&thread, attributes, in_thread, when);
	pthread_join(thread, NULL);
}

static void masks(void)
{
	sigset_t all = all_but(0);
	pthread_attr_t attributes;
	int taken;

	signal(SIGTRAP, on_signal);
	mask_all(SIG_BLOCK);
	run_thread(NULL, "inherited");
	raise(SIGTRAP);
	look("held back");
	sigwait(&all, &taken);
	printf("waited for %d\n", taken);
	kill(getpid(), SIGTRAP);
	mask_all(SIG_UNBLOCK);

	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &all);
	run_thread(&attributes, "from birth");
}

static void waits(void)
{
	sigset_t mask = all_but(SIGUSR1);
	struct epoll_event event;

	signal(SIGUSR1, on_signal);
	mask_all(SIG_BLOCK);
	raise(SIGUSR1);
	sigsuspend(&mask);
	raise(SIGUSR1);
	pselect(0, NULL, NULL, NULL, NULL, &mask);
	raise(SIGUSR1);
	ppoll(NULL, 0, NULL, &mask);
	raise(SIGUSR1);
	epoll_pwait(epoll_create1(0), &event, 1, -1, &mask);
}

static void on_timer(union sigval done)
{
	look("in a timer's thread");
	sem_post(done.sival_ptr);
}

static void timers(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer };
	static sem_t done;
	timer_t timer;

	sem_init(&done, 0, 0);
	event.sigev_value.sival_ptr = &done;
	for (int i = 0; i < 10; i++) {
		timer_create(CLOCK_MONOTONIC, &event, &timer);
		timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1 }, NULL);
		sem_wait(&done);
	}
}

static void deaths(void)
{
	for (int way = 0; way < 4; way++) {
		int status;

		if (fork()) {
			wait(&status);
			printf("died of %d\n", WTERMSIG(status));
			continue;
		}
		if (way == 2)
			signal(SIGTRAP, SIG_IGN);
		if (way == 3) {
			signal(SIGTRAP, on_signal);
			mask_all(SIG_BLOCK);
		}
		look("dying");
		if (way)
			__asm__ volatile(BREAKPOINT);
		else
			raise(SIGTRAP);
		_exit(0);
	}
}

static void inherit(void)
{
	mask_all(SIG_BLOCK);
	execl("/proc/self/exe", "traps", "heir", NULL);
}

static void heir(void)
{
	look("after exec");
}

/* NOLINTEND(bugprone-signal-handler) */

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "handlers", handlers }, { "breakpoints", breakpoints }, { "masks", masks },
		{ "waits", waits },	  { "deaths", deaths },		  { "exec", inherit },
		{ "heir", heir },	  { "timers", timers },		  {},
	};

	return play(scenarios, argv[1]);
}
