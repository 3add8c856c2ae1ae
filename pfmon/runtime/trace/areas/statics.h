/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_AREAS_STATICS_H
#define PFMON_RUNTIME_TRACE_AREAS_STATICS_H

#include "runtime/trace/module.h"

/*
 * Marks the C++ library's templates among the symbols of the file at @path.  Unless
 * @module_key is 0, it also gives each object a key: that one with its address.
 */
void statics_set_keys(const struct module *module, const char *path, uint64_t module_key);

#endif /* PFMON_RUNTIME_TRACE_AREAS_STATICS_H */
