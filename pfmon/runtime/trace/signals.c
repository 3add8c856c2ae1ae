// SPDX-License-Identifier: MIT
/*
 * A breakpoint kills a thread that blocks or ignores SIGTRAP.  So once there are traps, all
 * that the program says of SIGTRAP is applied to a stand-in that Linux never sends, and its own
 * SIGTRAPs are sent again as that.  The kernel then does the rest: it keeps the stand-in
 * pending, and carries its mask through handlers, siglongjmp() and new threads.
 *
 * Until then, the functions here change nothing.
 */
#undef _FORTIFY_SOURCE /* which would define ppoll() */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "runtime/base/export.h"
#include "runtime/trace/signals.h"

#define STAND_IN SIGSTKFLT

int __ppoll_chk(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout, const sigset_t *ss,
		size_t fdslen);

/* clang-format off */
#define FOR_EACH_WRAPPED(DO)									\
	DO(sigaction) DO(signal) DO(__sysv_signal) DO(sigprocmask) DO(pthread_sigmask)		\
	DO(pthread_attr_setsigmask_np) DO(sigpending) DO(sigsuspend) DO(sigtimedwait)		\
	DO(sigwait) DO(pselect) DO(ppoll) DO(__ppoll_chk) DO(epoll_pwait) DO(epoll_pwait2)	\
	DO(timer_create)
/* clang-format on */

#define DECLARE_NEXT(function) static void *next_##function;
FOR_EACH_WRAPPED(DECLARE_NEXT)

#define NEXT(function) ((typeof(function) *)find_next(&next_##function, #function))

static signals_handler *our_handler;
static bool is_taken;
static bool was_ever_blocked;

/* The rest of the program's action is the stand-in's, in the kernel. */
static sighandler_t plain_handler;
static signals_handler *detailed_handler;

/* dlsym() is not safe in a handler, where these may be called first. */
__attribute__((constructor)) static void find_wrapped(void)
{
#define FIND_NEXT(function) (void)NEXT(function);
	FOR_EACH_WRAPPED(FIND_NEXT)
}

static bool taken(void)
{
	return __atomic_load_n(&is_taken, __ATOMIC_SEQ_CST);
}

/* Not by sigismember() and its kin, which may be being traced.  Both are in the first word. */
static bool has(const sigset_t *set, int signal)
{
	return set->__val[0] >> (signal - 1) & 1;
}

static void put(sigset_t *set, int signal, bool is_member)
{
	unsigned long bit = 1UL << (signal - 1);

	set->__val[0] = is_member ? set->__val[0] | bit : set->__val[0] & ~bit;
}

static void move_member(sigset_t *set, int from, int to)
{
	put(set, to, has(set, from));
	put(set, from, false);
}

/* Returns @set, or its translation in @room. */
static const sigset_t *to_kernel(const sigset_t *set, sigset_t *room)
{
	if (!set)
		return NULL;
	if (has(set, SIGTRAP))
		__atomic_store_n(&was_ever_blocked, true, __ATOMIC_SEQ_CST);
	if (!taken())
		return set;
	room->__val[0] = set->__val[0];
	move_member(room, SIGTRAP, STAND_IN);
	return room;
}

#define TO_KERNEL(set) to_kernel(set, &(sigset_t){})

static void to_program(sigset_t *set)
{
	if (set && taken())
		move_member(set, STAND_IN, SIGTRAP);
}

static void call_plain(int signal)
{
	plain_handler(SIGTRAP);
}

static void call_detailed(int signal, siginfo_t *info, void *context)
{
	info->si_signo = SIGTRAP;
	detailed_handler(SIGTRAP, info, context);
}

static bool catches(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* Ours interrupts system calls if the program's would. */
static int install_ours(const struct sigaction *programs)
{
	struct sigaction ours = { .sa_sigaction = our_handler,
				  .sa_flags = SA_SIGINFO | SA_ONSTACK };

	ours.sa_flags |= catches(programs) ? programs->sa_flags & SA_RESTART : SA_RESTART;
	sigfillset(&ours.sa_mask);
	return NEXT(sigaction)(SIGTRAP, &ours, NULL);
}

static void wrap_handler(struct sigaction *action)
{
	if (!catches(action))
		return;
	if (action->sa_flags & SA_SIGINFO) {
		detailed_handler = action->sa_sigaction;
		action->sa_sigaction = call_detailed;
	} else {
		plain_handler = action->sa_handler;
		action->sa_handler = call_plain;
	}
}

static int exchange_trap_action(struct sigaction *action, struct sigaction *old)
{
	signals_handler *detailed = detailed_handler;
	sighandler_t plain = plain_handler;

	if (action)
		wrap_handler(action);
	if (NEXT(sigaction)(STAND_IN, action, old))
		return -1;
	if (old && old->sa_handler == call_plain)
		old->sa_handler = plain;
	if (old && old->sa_sigaction == call_detailed)
		old->sa_sigaction = detailed;
	return action ? install_ours(action) : 0;
}

static void translate_handlers_masks(void)
{
	struct sigaction action;

	for (int signal = 1; signal < NSIG; signal++) {
		if (NEXT(sigaction)(signal, NULL, &action) || !has(&action.sa_mask, SIGTRAP))
			continue;
		move_member(&action.sa_mask, SIGTRAP, STAND_IN);
		NEXT(sigaction)(signal, &action, NULL);
	}
}

int signals_take_trap(signals_handler *handler)
{
	struct sigaction programs;
	sigset_t mask;

	if (taken())
		return 0;
	NEXT(pthread_sigmask)(SIG_BLOCK, NULL, &mask);
	if (!__libc_single_threaded &&
	    (has(&mask, SIGTRAP) || __atomic_load_n(&was_ever_blocked, __ATOMIC_SEQ_CST)))
		return -EBUSY;

	our_handler = handler;
	translate_handlers_masks();
	if (NEXT(sigaction)(SIGTRAP, NULL, &programs) || exchange_trap_action(&programs, NULL))
		return -errno;
	__atomic_store_n(&is_taken, true, __ATOMIC_SEQ_CST);
	/* After an exec, the stand-in may be blocked already. */
	put(&mask, SIGTRAP, has(&mask, SIGTRAP) || has(&mask, STAND_IN));
	return -NEXT(pthread_sigmask)(SIG_SETMASK, TO_KERNEL(&mask), NULL);
}

static void send_to_self(int signal, const siginfo_t *info)
{
	siginfo_t copy = *info;

	copy.si_signo = signal;
	syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), signal, &copy);
}

void signals_pass_on(const siginfo_t *info, const ucontext_t *context)
{
	bool is_blocked = has(&context->uc_sigmask, STAND_IN);
	struct sigaction action;
	int saved = errno;

	NEXT(sigaction)(STAND_IN, NULL, &action);
	if (signals_is_fault(info) ? is_blocked || !catches(&action) :
				     !is_blocked && action.sa_handler == SIG_DFL) {
		NEXT(signal)(SIGTRAP, SIG_DFL);
		send_to_self(SIGTRAP, info);
	} else if (is_blocked && info->si_code != SI_TKILL) {
		kill(getpid(), STAND_IN); /* for any thread that will have it */
	} else {
		send_to_self(STAND_IN, info);
	}
	errno = saved;
}

/* What the program calls */

EXPORT int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
	struct sigaction action;
	int result = 0;

	if (act) {
		action = *act;
		if (taken())
			move_member(&action.sa_mask, SIGTRAP, STAND_IN);
	}
	if (taken() && sig == SIGTRAP)
		result = exchange_trap_action(act ? &action : NULL, oact);
	else if (!taken() || sig != STAND_IN)
		result = NEXT(sigaction)(sig, act ? &action : NULL, oact);
	else if (oact) /* Some programs set every signal's action.  This one is never sent. */
		*oact = (struct sigaction){ .sa_handler = SIG_DFL };
	if (!result && oact)
		to_program(&oact->sa_mask);
	return result;
}

static sighandler_t set_handler(typeof(signal) *next, int sig, sighandler_t handler, int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags }, old;

	if (!taken() || (sig != SIGTRAP && sig != STAND_IN) || handler == SIG_ERR)
		return next(sig, handler);
	put(&action.sa_mask, sig, !(flags & SA_NODEFER));
	return sigaction(sig, &action, &old) ? SIG_ERR : old.sa_handler;
}

EXPORT sighandler_t signal(int sig, sighandler_t handler)
{
	return set_handler(NEXT(signal), sig, handler, SA_RESTART);
}

/* It is what signal() means in strict ISO C. */
EXPORT sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
	return set_handler(NEXT(__sysv_signal), sig, handler, SA_RESETHAND | SA_NODEFER);
}

static int set_mask(typeof(sigprocmask) *next, int how, const sigset_t *set, sigset_t *old)
{
	int result = next(how, how == SIG_UNBLOCK && !taken() ? set : TO_KERNEL(set), old);

	if (!result)
		to_program(old);
	return result;
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *oset)
{
	return set_mask(NEXT(sigprocmask), how, set, oset);
}

EXPORT int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask)
{
	return set_mask(NEXT(pthread_sigmask), how, newmask, oldmask);
}

EXPORT int pthread_attr_setsigmask_np(pthread_attr_t *attr, const sigset_t *sigmask)
{
	return NEXT(pthread_attr_setsigmask_np)(attr, TO_KERNEL(sigmask));
}

EXPORT int sigpending(sigset_t *set)
{
	int result = NEXT(sigpending)(set);

	if (!result)
		to_program(set);
	return result;
}

EXPORT int sigsuspend(const sigset_t *set)
{
	return NEXT(sigsuspend)(TO_KERNEL(set));
}

/* It may be pending as the stand-in, or arrive as itself. */
static const sigset_t *to_await(const sigset_t *set, sigset_t *room)
{
	if (!set || !taken())
		return set;
	room->__val[0] = set->__val[0];
	put(room, STAND_IN, has(set, SIGTRAP));
	return room;
}

static int awaited(int signal)
{
	return signal == STAND_IN && taken() ? SIGTRAP : signal;
}

EXPORT int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
	int signal = awaited(NEXT(sigtimedwait)(to_await(set, &(sigset_t){}), info, timeout));

	if (signal > 0 && info)
		info->si_signo = signal;
	return signal;
}

EXPORT int sigwaitinfo(const sigset_t *set, siginfo_t *info)
{
	return sigtimedwait(set, info, NULL);
}

EXPORT int sigwait(const sigset_t *set, int *sig)
{
	int err = NEXT(sigwait)(to_await(set, &(sigset_t){}), sig);

	if (!err)
		*sig = awaited(*sig);
	return err;
}

EXPORT int pselect(int nfds, fd_set *readfds, fd_set *writefds, fd_set *exceptfds,
		   const struct timespec *timeout, const sigset_t *sigmask)
{
	return NEXT(pselect)(nfds, readfds, writefds, exceptfds, timeout, TO_KERNEL(sigmask));
}

EXPORT int ppoll(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout,
		 const sigset_t *ss)
{
	return NEXT(ppoll)(fds, nfds, timeout, TO_KERNEL(ss));
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout,
		       const sigset_t *ss, size_t fdslen)
{
	return NEXT(__ppoll_chk)(fds, nfds, timeout, TO_KERNEL(ss), fdslen);
}

EXPORT int epoll_pwait(int epfd, struct epoll_event *events, int maxevents, int timeout,
		       const sigset_t *ss)
{
	return NEXT(epoll_pwait)(epfd, events, maxevents, timeout, TO_KERNEL(ss));
}

EXPORT int epoll_pwait2(int epfd, struct epoll_event *events, int maxevents,
			const struct timespec *timeout, const sigset_t *ss)
{
	return NEXT(epoll_pwait2)(epfd, events, maxevents, timeout, TO_KERNEL(ss));
}

/* glibc runs a timer's function in a thread that blocks everything, by no call that we see. */

typedef void timer_function(union sigval value);

static timer_function *timer_functions[8];

static void notify(timer_function *function, union sigval value)
{
	sigset_t trap = {};

	put(&trap, SIGTRAP, true);
	NEXT(pthread_sigmask)(SIG_UNBLOCK, &trap, NULL);
	function(value);
}

/* clang-format off */
#define FOR_EACH_NOTIFIER(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define DEFINE_NOTIFIER(n) static void notify_##n(union sigval v) { notify(timer_functions[n], v); }
#define NAME_NOTIFIER(n) notify_##n,

FOR_EACH_NOTIFIER(DEFINE_NOTIFIER)
static timer_function *const notifiers[] = { FOR_EACH_NOTIFIER(NAME_NOTIFIER) };
/* clang-format on */

/* One for each function and not each timer, so that there is nothing to free. */
static timer_function *notifier_for(timer_function *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(notifiers); i++) {
		timer_function *held = NULL;

		if (__atomic_compare_exchange_n(&timer_functions[i], &held, function, false,
						__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) ||
		    held == function)
			return notifiers[i];
	}
	return function;
}

EXPORT int timer_create(clockid_t clock_id, struct sigevent *evp, timer_t *timerid)
{
	struct sigevent event;

	if (!evp || evp->sigev_notify != SIGEV_THREAD)
		return NEXT(timer_create)(clock_id, evp, timerid);
	__atomic_store_n(&was_ever_blocked, true, __ATOMIC_SEQ_CST);
	event = *evp;
	if (taken())
		event.sigev_notify_function = notifier_for(event.sigev_notify_function);
	return NEXT(timer_create)(clock_id, &event, timerid);
}
