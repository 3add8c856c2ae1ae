/* SPDX-License-Identifier: MIT */
/* Whether the limits on descriptors and locked memory suit a machine of this size. */
#ifndef PFMON_CHECKUP_RESOURCES_H
#define PFMON_CHECKUP_RESOURCES_H

#include "checkup/findings.h"

void checkup_resources(struct findings *findings);

#endif /* PFMON_CHECKUP_RESOURCES_H */
