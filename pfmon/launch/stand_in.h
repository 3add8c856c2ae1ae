/* SPDX-License-Identifier: MIT */
/*
 * An MPI launcher watches the process that it started, and kills that one's whole
 * group.  So that process only stands in for the command, and pfmon carries on in a
 * child, which leaves the group.  The command stays in it.
 */
#ifndef PFMON_LAUNCH_STAND_IN_H
#define PFMON_LAUNCH_STAND_IN_H

/* Returns in the child only.  The parent passes signals on, and ends as the child does. */
int stand_in_leave_behind(void);

/* Call it once the command has been forked. */
void stand_in_detach(void);

/* Dies of that signal, without a core dump to replace the command's. */
_Noreturn void stand_in_die_of(int number);

#endif /* PFMON_LAUNCH_STAND_IN_H */
