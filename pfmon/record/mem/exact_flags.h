/* SPDX-License-Identifier: MIT */
/* What builds a program for exact counts.  Each prints a line, or reports why it cannot. */
#ifndef PFMON_RECORD_MEM_EXACT_FLAGS_H
#define PFMON_RECORD_MEM_EXACT_FLAGS_H

int exact_print_cflags(void);
int exact_print_libs(void);

#endif /* PFMON_RECORD_MEM_EXACT_FLAGS_H */
