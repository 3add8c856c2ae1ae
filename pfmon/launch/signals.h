/* SPDX-License-Identifier: MIT */
/* Signals: read from a descriptor in pfmon, and untouched in the command. */
#ifndef PFMON_LAUNCH_SIGNALS_H
#define PFMON_LAUNCH_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* What pfmon inherited and changes for itself. */
struct signal_state {
	sigset_t mask;
	struct sigaction sigchld;
};

/* Saves the inherited state, and makes sure that children can be waited for. */
void signals_save(struct signal_state *inherited);
void signals_restore(const struct signal_state *inherited);

/*
 * Returns a signalfd for the requests to stop or, with @for_command, for
 * SIGCHLD and all that a command may be sent.  They stay blocked until pfmon
 * exits, so that a late one cannot cost the results.
 */
int signals_divert(bool for_command);

/* Part of that.  A failed write is to be reported: death by it would look like the command's. */
void signals_survive_failed_writes(void);

bool signals_is_request_to_stop(int signal);

/* Whether pfmon would send it on to its command. */
bool signals_is_passed_on(int signal);

/* Whether such a request has come while nobody was reading the signalfd. */
bool signals_stop_is_pending(void);

#endif /* PFMON_LAUNCH_SIGNALS_H */
