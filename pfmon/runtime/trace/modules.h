/* SPDX-License-Identifier: MIT */
/* The program and its libraries, and the plans that have been applied to them. */
#ifndef PFMON_RUNTIME_TRACE_MODULES_H
#define PFMON_RUNTIME_TRACE_MODULES_H

#include "protocol/plan.h"

/* These take no lock, call no library, and are safe in a signal handler. */

/* The plan of the module that holds @address, in its code or its data; or NULL. */
const struct plan *modules_plan_at(uintptr_t address);

/* The function that begins at @address, or that has its patch or trap there; or NULL. */
const struct plan_function *modules_function_at(uintptr_t address);

#endif /* PFMON_RUNTIME_TRACE_MODULES_H */
