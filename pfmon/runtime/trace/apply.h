/* SPDX-License-Identifier: MIT */
/* Gets a module's plan, and changes its code accordingly. */
#ifndef PFMON_RUNTIME_TRACE_APPLY_H
#define PFMON_RUNTIME_TRACE_APPLY_H

#include "runtime/base/thread.h"
#include "runtime/trace/module.h"

/* No thread may be running the module's chosen functions.  Returns 0 or -errno. */
int apply_plan(struct runtime_thread *thread, struct module *module, uint32_t request_flags);

/* False if the module has since been loaded afresh, at the same place. */
bool apply_still_holds(const struct module *module);

/* The module has been unloaded. */
void apply_forget(struct module *module);

#endif /* PFMON_RUNTIME_TRACE_APPLY_H */
