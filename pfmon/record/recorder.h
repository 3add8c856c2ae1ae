/* SPDX-License-Identifier: MIT */
/* Makes a recording of one run. */
#ifndef PFMON_RECORD_RECORDER_H
#define PFMON_RECORD_RECORDER_H

#include "count/result.h"
#include "record/capture.h"

#define RECORDER_DEFAULT_FILE "pfmon.data"

struct recorder;

/* Does all that can fail on bad events, holds the command, and touches no file. */
int recorder_open(struct recorder **recorder, const struct record_config *config);

/*
 * Returns 0 and fills @result, which starts zeroed, with the counts and the command's
 * exit status; or else returns pfmon's exit status.  Free @result in either case.
 * Its notes are in the recording too, and have not been shown.
 */
int recorder_run(struct recorder *recorder, struct result *result);

const struct capture *recorder_capture(const struct recorder *recorder);
const char *recorder_file(const struct recorder *recorder);

/* Takes the notes of @result apart. */
void recorder_print_notes(const struct result *result);

/* After a run: one line on what was written, and where. */
void recorder_print_summary(const struct recorder *recorder);

void recorder_close(struct recorder *recorder);

#endif /* PFMON_RECORD_RECORDER_H */
