/* SPDX-License-Identifier: MIT */
/* From a sample's addresses, or its copy of the stack, to the id of a stack. */
#ifndef PFMON_RECORD_SAMPLE_FRAMES_H
#define PFMON_RECORD_SAMPLE_FRAMES_H

#include "debuginfo/unwind/unwind.h"
#include "record/capture.h"

/* With no @unwinder, only the sampled instruction is wanted. */
uint32_t frames_intern(struct capture *capture, struct unwinder *unwinder,
		       const struct pmu_entry *entry);

#endif /* PFMON_RECORD_SAMPLE_FRAMES_H */
