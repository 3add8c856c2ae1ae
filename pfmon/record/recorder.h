/* SPDX-License-Identifier: MIT */
/* Makes a recording of one run. */
#ifndef PFMON_RECORD_RECORDER_H
#define PFMON_RECORD_RECORDER_H

#include "count/result.h"
#include "record/config.h"

/*
 * Returns 0 and fills @result, which starts zeroed, with the counts and the command's
 * exit status; or else returns pfmon's exit status.  Free @result in either case.
 * Its notes are in the recording too, and have not been shown.
 */
int record_run(const struct record_config *config, struct result *result);

#endif /* PFMON_RECORD_RECORDER_H */
