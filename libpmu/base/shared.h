/* SPDX-License-Identifier: MIT */
/*
 * The one lock for what the whole process shares: the pools of handles, and
 * libpfm4.  It nests inside a session's lock, and nothing nests inside it.
 * fork() waits for it, so a child finds all of that in order.
 */
#ifndef PMUI_BASE_SHARED_H
#define PMUI_BASE_SHARED_H

void pmui_shared_lock(void);
void pmui_shared_unlock(void);

#endif
