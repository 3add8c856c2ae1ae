/* SPDX-License-Identifier: MIT */
#ifndef PFMON_DEBUGINFO_DEMANGLE_H
#define PFMON_DEBUGINFO_DEMANGLE_H

/* A C++ symbol's name as in the source, for g_free().  NULL for any other, or without libstdc++. */
char *demangle(const char *symbol);

#endif /* PFMON_DEBUGINFO_DEMANGLE_H */
