/* SPDX-License-Identifier: MIT */
/* What the tracer's other hooks need of those for calls. */
#ifndef PFMON_RUNTIME_TRACE_HOOKS_H
#define PFMON_RUNTIME_TRACE_HOOKS_H

/*
 * Between runtime_enter() and runtime_leave(): what the thread does from the one to the
 * other is left out of its calls' counts.
 */
void hooks_pause_counts(void);
void hooks_resume_counts(void);

#endif /* PFMON_RUNTIME_TRACE_HOOKS_H */
