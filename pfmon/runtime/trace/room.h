/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_ROOM_H
#define PFMON_RUNTIME_TRACE_ROOM_H

#include "runtime/trace/module.h"

/* Maps @size writable bytes within a jump's reach of all of @module's code.  NULL if it cannot. */
void *room_map(const struct module *module, size_t size);

#endif /* PFMON_RUNTIME_TRACE_ROOM_H */
