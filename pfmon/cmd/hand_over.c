// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"

int cmd_hand_over(int argc, char **argv)
{
	char *program = installation_find("verbs");
	char *arguments[argc + 2];

	if (!program)
		return fail(STATUS_FAILED, "this pfmon only counts; to record and report, build it "
					   "where pkg-config finds GLib, libdw and libzstd");
	arguments[0] = program_invocation_name;
	memcpy(arguments + 1, argv, (argc + 1) * sizeof(*argv));
	execv(program, arguments);
	message("cannot run %s: %m", program);
	free(program);
	return STATUS_FAILED;
}
