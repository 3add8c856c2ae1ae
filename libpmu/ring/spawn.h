/* SPDX-License-Identifier: MIT */
/* Starts a collector for a program that pfmon did not launch. */
#ifndef PMUI_RING_SPAWN_H
#define PMUI_RING_SPAWN_H

#include "ring/link.h"

/* It is not the program's child, so the program's wait() and SIGCHLD never meet it. */
int pmui_collector_spawn(struct pmui_link *link);

#endif
