/* SPDX-License-Identifier: MIT */
/* Tells a sampler of a target's threads and mappings, through perf_event on either back end. */
#ifndef PMUI_BACKEND_PERF_EVENT_WATCH_H
#define PMUI_BACKEND_PERF_EVENT_WATCH_H

#include "backend/backend.h"

struct pmui_watch;

/* It runs from now on, since code that is mapped while a session is stopped may run later. */
int pmui_watch_open(struct pmui_watch **watch, const struct pmui_request *request);

/* These two ignore NULL.  A read brings its losses up to date. */
void pmui_watch_close(struct pmui_watch *watch);
void pmui_watch_read(struct pmui_watch *watch);

#endif
