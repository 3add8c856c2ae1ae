/* SPDX-License-Identifier: MIT */
/* Questions to the collector. */
#ifndef PFMON_RUNTIME_TRACE_ASK_H
#define PFMON_RUNTIME_TRACE_ASK_H

#include "protocol/plan.h"
#include "runtime/base/thread.h"

/* Waits for the answer, and copies any plan into the request's room.  Returns 0 or -errno. */
int ask_collector(struct runtime_thread *thread, const struct plan_request *request,
		  struct plan_answer *answer);

#endif /* PFMON_RUNTIME_TRACE_ASK_H */
