/* SPDX-License-Identifier: MIT */
/* Turns what the probes have seen into ACCESS records.  For the recorder's thread. */
#ifndef PFMON_RECORD_MEM_INTAKE_H
#define PFMON_RECORD_MEM_INTAKE_H

#include "record/mem/backlog.h"

/* The chosen probe's, and that of first touches beside it */
#define MAX_INTAKES 2

struct intake {
	struct watch watch; /* all that its probe sees of it */
	enum pmu_probe_kind kind;
	uint32_t id; /* of its PROBE record */
	struct backlog backlog;
	GArray *waiting; /* out of the backlog, but too recent to be sorted */
	uint64_t total;	 /* of the reads and writes on record */
};

void intake_init(struct intake *intake, struct capture *capture, enum pmu_probe_kind kind);
void intake_release(struct intake *intake);

/* Writes the PROBE record. */
void intake_define(struct intake *intake);

/* Puts on record all that happened by @time_ns.  The rings have been drained since then. */
void intakes_sort(struct intake *intakes, size_t nr, uint64_t time_ns);

#endif /* PFMON_RECORD_MEM_INTAKE_H */
