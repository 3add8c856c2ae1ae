/* SPDX-License-Identifier: MIT */
/* Nests the slices of a thread's tracks together, in rows within which none overlap. */
#ifndef PFMON_EXPORT_HTML_ROWS_H
#define PFMON_EXPORT_HTML_ROWS_H

#include "export/html/packing.h"

#define MAX_ROWS 256

/* Writes an array of the rows of @strips, and gives how many slices lay too deep for any. */
uint64_t rows_put(const struct packing *packing, const char *key, const GPtrArray *strips);

#endif /* PFMON_EXPORT_HTML_ROWS_H */
