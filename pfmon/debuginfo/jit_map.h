/* SPDX-License-Identifier: MIT */
/* /tmp/perf-PID.map, to which a JIT adds "START SIZE NAME" for each function that it makes. */
#ifndef PFMON_DEBUGINFO_JIT_MAP_H
#define PFMON_DEBUGINFO_JIT_MAP_H

#include <sys/types.h>

#include "debuginfo/elf/symtab.h"

struct jit_map *jit_map_new(pid_t pid);
void jit_map_free(struct jit_map *map);

/* Reads the lines that are new.  A later line replaces those that it overlaps. */
int jit_map_update(struct jit_map *map);

/* The symbol lasts as long as the map. */
const struct symbol *jit_map_find(const struct jit_map *map, uint64_t address);

#endif /* PFMON_DEBUGINFO_JIT_MAP_H */
