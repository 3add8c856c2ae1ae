/* SPDX-License-Identifier: MIT */
/* What to write instead of an option of perf's, or of one that only pfmon 3 had. */
#ifndef PFMON_CMD_COUNT_ADVICE_H
#define PFMON_CMD_COUNT_ADVICE_H

#include "cmd/options.h"

option_advisor count_advise;

#endif /* PFMON_CMD_COUNT_ADVICE_H */
