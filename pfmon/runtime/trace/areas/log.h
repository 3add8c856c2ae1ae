/* SPDX-License-Identifier: MIT */
/*
 * Tells the collector, and the map of keys, which area a range belongs to.  A range is set
 * after the program has got it, and cleared before another thread can.  All keep errno.
 */
#ifndef PFMON_RUNTIME_TRACE_AREAS_LOG_H
#define PFMON_RUNTIME_TRACE_AREAS_LOG_H

#include <libpmu/ring/key.h>

#include "runtime/base/thread.h"
#include "runtime/trace/module.h"
#include "runtime/trace/settings.h"

static inline bool areas_are_logged(void)
{
	return trace_settings.flags & PLAN_AREAS;
}

/* The key for what a call that returns to @caller has allocated. */
uint64_t areas_site_key(struct runtime_thread *thread, enum pmui_key_kind kind, uintptr_t caller);

/* @path is a file's, or NULL. */
void areas_log_set(struct runtime_thread *thread, const void *start, size_t length, uint64_t key,
		   const char *path);

/* The names that the program has given to the range end too. */
void areas_log_clear(struct runtime_thread *thread, enum pmui_area_layer layer, const void *start,
		     size_t length);

/* The caller must then wait for the collector, which has to see the module mapped. */
void areas_log_module(struct runtime_thread *thread, const struct module *module, bool is_program);

/* In the parent before a fork, and in the child after it. */
void areas_log_fork(struct runtime_thread *thread);
void areas_log_birth(struct runtime_thread *thread);

#endif /* PFMON_RUNTIME_TRACE_AREAS_LOG_H */
