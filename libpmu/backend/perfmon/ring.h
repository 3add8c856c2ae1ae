/* SPDX-License-Identifier: MIT */
/* Sampling through perfmon.ko.  A context has rings of its own, which outlast it until drained. */
#ifndef PMUI_BACKEND_PERFMON_RING_H
#define PMUI_BACKEND_PERFMON_RING_H

#include "backend/backend.h"

#define PMUI_NR_PMCS 64

struct pmui_rings;

/* Makes context @fd sample.  @items says what each of its registers counts, or is NULL there. */
int pmui_rings_open(struct pmui_rings **rings, int fd, const struct pmui_request *request,
		    const struct pmui_item *const items[PMUI_NR_PMCS]);

/* Gives the context's counters back, which closing it no longer does.  NULL is ignored. */
void pmui_rings_close(struct pmui_rings *rings);

#endif
