/* SPDX-License-Identifier: MIT */
/* One loaded program or library. */
#ifndef PFMON_RUNTIME_TRACE_MODULE_H
#define PFMON_RUNTIME_TRACE_MODULE_H

#include <link.h>
#include <stddef.h>

#include "protocol/plan.h"

struct module {
	uintptr_t start;
	uintptr_t size;		 /* 0 if this is a free slot */
	const struct plan *plan; /* or NULL; release */
	size_t room_size;
	const struct plan_site *witness; /* one that has been written; release */
	char unpatched[PLAN_MAX_PATCH];	 /* what was there before */
	uintptr_t bias;
	uintptr_t code_start, code_end;
	const ElfW(Phdr) * segments;
	size_t nr_segments;
	const char *name;     /* the loader's */
	uint64_t fingerprint; /* tells it from another that was at the same place */
};

/* Fills in what the loader knows. */
void module_describe(struct module *module, const struct dl_phdr_info *info);

#endif /* PFMON_RUNTIME_TRACE_MODULE_H */
