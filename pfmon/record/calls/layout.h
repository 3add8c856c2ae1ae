/* SPDX-License-Identifier: MIT */
/* Lays out a module's plan, with its stubs, for one place in one process. */
#ifndef PFMON_RECORD_CALLS_LAYOUT_H
#define PFMON_RECORD_CALLS_LAYOUT_H

#include "protocol/plan.h"
#include "record/calls/choice.h"

/* NULL if the request's room is out of reach.  It may be larger than the room. */
GByteArray *layout_plan(const struct traced_module *module, const struct plan_request *request);

#endif /* PFMON_RECORD_CALLS_LAYOUT_H */
