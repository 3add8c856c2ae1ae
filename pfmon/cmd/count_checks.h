/* SPDX-License-Identifier: MIT */
/* Options that contradict each other, or lack another. */
#ifndef PFMON_CMD_COUNT_CHECKS_H
#define PFMON_CMD_COUNT_CHECKS_H

#include "cmd/request.h"

int count_check_request(const struct request *request);

#endif /* PFMON_CMD_COUNT_CHECKS_H */
