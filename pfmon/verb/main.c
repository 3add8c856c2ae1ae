// SPDX-License-Identifier: MIT
/* The program that pfmon executes for all that makes or reads a recording. */
#include <stdlib.h>

#include "protocol/enlist.h"
#include "base/verb.h"
#include "verb/mem.h"
#include "verb/record.h"
#include "verb/report.h"
#include "verb/smpl/smpl.h"
#include "verb/trace.h"

static int serve_rank(int argc, char **argv)
{
	return getenv(ENLIST_OPTIONS) && trace_has_enlisted(getenv(ENLIST_OPTIONS)) ?
		       verb_trace_rank(argc, argv) :
		       verb_record_rank(argc, argv);
}

static const struct verb verbs[] = {
	{ "record", verb_record }, { ENLIST_VERB, serve_rank }, { "report", verb_report },
	{ "trace", verb_trace },   { "mem", verb_mem },		{ NULL, verb_smpl },
};

int main(int argc, char **argv)
{
	return verb_dispatch(verbs, argc, argv);
}
