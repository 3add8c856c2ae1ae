/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_SETTINGS_H
#define PFMON_RUNTIME_TRACE_SETTINGS_H

#include "protocol/plan.h"

/* All zeroes until settings_read(), which comes before any plan is applied. */
extern struct plan_settings trace_settings __attribute__((visibility("hidden")));

/* May be called again, and from within malloc().  Finds nothing until libc has started. */
void settings_read(void);

#endif /* PFMON_RUNTIME_TRACE_SETTINGS_H */
