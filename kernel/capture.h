/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_CAPTURE_H
#define PERFMON_CAPTURE_H

#include <linux/ptrace.h>

#include "core.h"

/* What a sample tells of where current is. */
struct perfmon_capture {
	u32 max_addresses;
	u32 stack_size;
	bool kernel; /* it may have the kernel's addresses */
};

/* The most bytes that perfmon_capture() writes. */
size_t perfmon_capture_size(const struct perfmon_capture *capture);

/*
 * Writes addresses, registers and stack from @to on, describes them in @sample,
 * and returns their end.  It reads neither back, and is safe in an NMI.
 */
u64 *perfmon_capture(const struct perfmon_capture *capture, struct pt_regs *regs,
		     struct perfmon_sample *sample, u64 *to);

#endif
