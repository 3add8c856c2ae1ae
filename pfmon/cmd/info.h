/* SPDX-License-Identifier: MIT */
/* A description of the machine. */
#ifndef PFMON_CMD_INFO_H
#define PFMON_CMD_INFO_H

#include <stdio.h>

#include <pmu/pmu.h>

int info_print(FILE *out, enum pmu_backend backend);

#endif /* PFMON_CMD_INFO_H */
