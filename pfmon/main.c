// SPDX-License-Identifier: MIT
#include <stddef.h>

#include "base/verb.h"
#include "cmd/cmd.h"
#include "collect/rings.h"

static const struct verb verbs[] = {
	{ "stat", cmd_stat },	     { "record", cmd_hand_over },
	{ "report", cmd_hand_over }, { "trace", cmd_hand_over },
	{ "mem", cmd_hand_over },    { PMUI_COLLECTOR_VERB, cmd_collect },
	{ NULL, cmd_count },
};

int main(int argc, char **argv)
{
	return verb_dispatch(verbs, argc, argv);
}
