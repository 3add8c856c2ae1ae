/* SPDX-License-Identifier: MIT */
/* Records a function's arguments and its result. */
#ifndef PFMON_RECORD_CALLS_ARGUMENTS_H
#define PFMON_RECORD_CALLS_ARGUMENTS_H

#include "debuginfo/signature/signature.h"
#include "record/calls/fetches.h"
#include "record/stream.h"

/*
 * Adds what they need to the function's lists.  Without @at_entry, the arguments are
 * not wanted; without @at_return, the result is not.  NULL if there is nothing to record,
 * as without a @signature; the other functions accept that.
 */
struct arguments *arguments_new(const struct signature *signature, struct fetch_list *at_entry,
				struct fetch_list *at_return);
void arguments_free(struct arguments *arguments);

/* Just before the PMU_RECORD_CALL, with its time. */
void arguments_record(struct arguments *arguments, struct stream *stream, uint64_t time_ns,
		      const struct fetched *fetched);

/* Just before a PMU_RECORD_RETURN that is normal. */
void arguments_record_result(struct arguments *arguments, struct stream *stream, uint64_t time_ns,
			     const struct fetched *fetched);

#endif /* PFMON_RECORD_CALLS_ARGUMENTS_H */
