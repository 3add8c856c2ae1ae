/* SPDX-License-Identifier: MIT */
/* Code that must be left alone, known by its name. */
#ifndef PFMON_RECORD_CALLS_HAZARDS_H
#define PFMON_RECORD_CALLS_HAZARDS_H

#include <stdbool.h>

/* Whether @symbol is code that the compiler has moved out of a function. */
bool hazard_is_part(const char *symbol);

/* Whether @symbol is the toolchain's, or a part of another function, and so is never wanted. */
bool hazard_is_no_function(const char *symbol);

/* Why @symbol's return address must stay as it is; or NULL. */
const char *hazard_of_function(const char *symbol, bool is_in_program);

/* Why nothing in the module at @path may trap; or NULL. */
const char *hazard_of_trap(const char *path);

/* Whether the tracer itself calls into the module at @path. */
bool hazard_is_system(const char *path);

#endif /* PFMON_RECORD_CALLS_HAZARDS_H */
