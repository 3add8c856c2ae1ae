/* SPDX-License-Identifier: MIT */
/* Whether there is a PMU, whether the module drives it, and who holds its counters. */
#ifndef PFMON_CHECKUP_HARDWARE_H
#define PFMON_CHECKUP_HARDWARE_H

#include "checkup/findings.h"

void checkup_hardware(struct findings *findings);

#endif /* PFMON_CHECKUP_HARDWARE_H */
