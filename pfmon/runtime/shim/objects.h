/* SPDX-License-Identifier: MIT */
/* Questions about the libraries that are loaded.  Threads may ask at once, and take no lock. */
#ifndef PFMON_RUNTIME_SHIM_OBJECTS_H
#define PFMON_RUNTIME_SHIM_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>

/* What @name would mean without the shim, even in a library opened with RTLD_LOCAL; or NULL. */
void *objects_find(const char *name);

/* The file that @address is in, or "". */
const char *objects_path(const void *address);

bool objects_are_same(const void *one, const void *other);
bool objects_is_shim(const void *address);

/* Calls from the library whose code @address is in are not the program's. */
void objects_mark_internal(const void *address);
bool objects_is_internal(uintptr_t address);

#endif /* PFMON_RUNTIME_SHIM_OBJECTS_H */
