/* SPDX-License-Identifier: MIT */
/*
 * An inherited group's samples hold each thread's own running totals.  A tally is
 * where they stood at that thread's previous sample, and lasts until it exits.
 */
#ifndef PMUI_BACKEND_TALLY_H
#define PMUI_BACKEND_TALLY_H

#include <stdint.h>
#include <sys/types.h>

/* @nr values, which begin as 0.  NULL if there is no memory. */
uint64_t *pmui_tally_get(void **tallies, pid_t tid, const void *group, size_t nr);

void pmui_tallies_forget(void **tallies, pid_t tid);
void pmui_tallies_release(void **tallies);

#endif
