/* SPDX-License-Identifier: MIT */
/* Shares SIGTRAP with the program, which may go on catching, blocking and ignoring it. */
#ifndef PFMON_RUNTIME_TRACE_SIGNALS_H
#define PFMON_RUNTIME_TRACE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

typedef void signals_handler(int signal, siginfo_t *info, void *context);

/*
 * From now on @handler gets every SIGTRAP, with all signals blocked.  Returns -EBUSY if
 * another thread may have blocked it.  Callers serialise; once it has worked, it does nothing.
 */
int signals_take_trap(signals_handler *handler);

/* For that handler: the program gets this one, as soon as the handler returns. */
void signals_pass_on(const siginfo_t *info, const ucontext_t *context);

/* Whether an instruction raised it, as opposed to kill() and its like. */
static inline bool signals_is_fault(const siginfo_t *info)
{
	return info->si_code > 0;
}

#endif /* PFMON_RUNTIME_TRACE_SIGNALS_H */
