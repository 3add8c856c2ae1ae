// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "base/verb.h"

static char command[32] = "pfmon";

const char *verb_command(void)
{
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

int verb_dispatch(const struct verb *table, int argc, char **argv)
{
	const struct verb *verb = table;

	while (verb->word && !(argc > 1 && !strcmp(argv[1], verb->word)))
		verb++;
	if (verb->word)
		snprintf(command, sizeof(command), "pfmon %s", verb->word);

	/* One write a message, so that those of parallel runs do not mix. */
	setlinebuf(stderr);
	if (reserve_standard_descriptors())
		return STATUS_FAILED;
	return verb->word ? verb->run(argc - 1, argv + 1) : verb->run(argc, argv);
}
