/* SPDX-License-Identifier: MIT */
/* What this user may count through perf_event, found by trying. */
#ifndef PFMON_CHECKUP_ACCESS_H
#define PFMON_CHECKUP_ACCESS_H

#include "checkup/findings.h"

void checkup_access(struct findings *findings);

#endif /* PFMON_CHECKUP_ACCESS_H */
