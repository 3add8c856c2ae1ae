/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_AREAS_STATICS_H
#define PFMON_RUNTIME_TRACE_AREAS_STATICS_H

#include "runtime/trace/module.h"

/* Gives each object in the symbols of the file at @path a key: @module_key with its address. */
void statics_set_keys(const struct module *module, const char *path, uint64_t module_key);

#endif /* PFMON_RUNTIME_TRACE_AREAS_STATICS_H */
