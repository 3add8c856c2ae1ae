// SPDX-License-Identifier: MIT
/* The program that pfmon executes for all that makes or reads a recording. */
#include <stddef.h>

#include "base/verb.h"
#include "cmd/cmd.h"
#include "verb/record.h"
#include "verb/report.h"

static const struct verb verbs[] = {
	{ "record", verb_record },
	{ "report", verb_report },
	{ NULL, cmd_count },
};

int main(int argc, char **argv)
{
	return verb_dispatch(verbs, argc, argv);
}
