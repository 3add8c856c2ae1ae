/* SPDX-License-Identifier: MIT */
#ifndef PFMON_COUNT_ATTACHED_H
#define PFMON_COUNT_ATTACHED_H

#include "count/config.h"

/* Whether any of the processes and threads that @config attaches to is still alive. */
bool attached_any_alive(const struct count_config *config);

#endif /* PFMON_COUNT_ATTACHED_H */
