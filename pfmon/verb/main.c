// SPDX-License-Identifier: MIT
/* The program that pfmon executes for all that makes or reads a recording. */
#include <stddef.h>

#include "base/enlist.h"
#include "base/verb.h"
#include "verb/record.h"
#include "verb/report.h"
#include "verb/smpl.h"

static const struct verb verbs[] = {
	{ "record", verb_record },
	{ ENLIST_VERB, verb_record_rank },
	{ "report", verb_report },
	{ NULL, verb_smpl },
};

int main(int argc, char **argv)
{
	return verb_dispatch(verbs, argc, argv);
}
