/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_SELF_H
#define PERFMON_SELF_H

#include "context.h"

/* Both return -EREMOTE if the call must go the long way.  They need no lock. */
long perfmon_self_set_started(const struct perfmon_context *context, bool started);
long perfmon_self_read(const struct perfmon_context *context, u64 __user *result, size_t size);

#endif
