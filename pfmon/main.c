// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"
#include "collect/rings.h"

struct command {
	const char *verb;
	int (*run)(int argc, char **argv);
};

/* The last row has no verb, and takes every other command line. */
static const struct command commands[] = {
	{ "stat", cmd_stat },
	{ PMUI_COLLECTOR_VERB, cmd_collect },
	{ NULL, cmd_count },
};

static const struct command *find_command(const char *word)
{
	const struct command *command = commands;

	while (command->verb && !(word && !strcmp(word, command->verb)))
		command++;
	return command;
}

/*
 * If a standard descriptor is closed, the next file opened would take its
 * number and receive our messages.  The stand-in refuses all I/O, and the
 * measured command finds the descriptor closed again.
 */
static int reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return fail_errno("cannot reserve a closed standard descriptor");
	return 0;
}

int main(int argc, char **argv)
{
	const struct command *command = find_command(argc > 1 ? argv[1] : NULL);
	int skipped = command->verb ? 1 : 0;

	/* One write a message, so that those of parallel runs do not mix. */
	setlinebuf(stderr);
	if (reserve_standard_descriptors())
		return STATUS_FAILED;
	return command->run(argc - skipped, argv + skipped);
}
