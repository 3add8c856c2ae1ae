/* SPDX-License-Identifier: MIT */
/* The key of each byte of the process, which pfmon_area_find() reads. */
#ifndef PFMON_RUNTIME_TRACE_AREAS_KEYS_H
#define PFMON_RUNTIME_TRACE_AREAS_KEYS_H

#include <libpmu/ring/key.h>

/* Threads may do this at once to ranges that are apart.  A @key of 0 clears.  It keeps errno. */
void keys_set(enum pmui_area_layer layer, uintptr_t start, size_t length, uint64_t key);

uint64_t keys_get(enum pmui_area_layer layer, uintptr_t address);

/* The key that pfmon_area_find() would give, at much less cost. */
uint64_t keys_get_topmost(uintptr_t address);

/* Tells the listener of a range, once all its keys are set. */
void keys_announce(uintptr_t start, size_t length);

#endif /* PFMON_RUNTIME_TRACE_AREAS_KEYS_H */
