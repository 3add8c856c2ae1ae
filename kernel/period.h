/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PERIOD_H
#define PERFMON_PERIOD_H

#include "bank.h"

struct perfmon_sampler;

/* How far one virtual PMU has got in its periods, and what its samples have told. */
struct perfmon_periods;

/* 0 if @sampler is NULL. */
size_t perfmon_periods_size(const struct perfmon_sampler *sampler);
/* @periods is zeroed.  A PERFMON_LOSS_* that sampling causes is added to @losses. */
void perfmon_periods_set_up(struct perfmon_periods *periods, struct perfmon_sampler *sampler,
			    u32 *losses);

/*
 * These run on the bank's CPU with interrupts off, in this order: restore, arm,
 * disarm, save, settle.  Further saves may come while the periods are armed.
 * @counts is the array that the bindings' counts are in.
 */
void perfmon_periods_arm(struct perfmon_periods *periods, const struct perfmon_bank *bank,
			 const struct perfmon_binding *binding, const struct perfmon_binding *end,
			 const struct perfmon_count *counts);
void perfmon_periods_disarm(struct perfmon_periods *periods);
void perfmon_periods_settle(struct perfmon_periods *periods);

void perfmon_periods_init(void);
void perfmon_periods_exit(void);

#endif
