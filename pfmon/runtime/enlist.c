// SPDX-License-Identifier: MIT
/*
 * Preloaded into a launcher and all that it starts.  The first process of each rank
 * starts again under a recorder, as if pfmon had been named inside the launcher.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "protocol/enlist.h"
#include "base/identity.h"

static bool is_new_rank(const char *name)
{
	struct identity identity;

	identity_get(&identity);
	return identity.rank >= 0 && strcmp(identity.label, getenv(ENLIST_DONE) ?: "") != 0 &&
	       !identity_is_launcher(name);
}

/* For a script, the kernel names that, but the arguments begin with the interpreter's path. */
static char *own_file(char *name)
{
	return strchr(name, '/') ? name : (char *)getauxval(AT_EXECFN);
}

static void start_again(char *recorder, int argc, char **argv)
{
	char *arguments[argc + 4];

	arguments[0] = "pfmon";
	arguments[1] = ENLIST_VERB;
	arguments[2] = own_file(argv[0]);
	memcpy(arguments + 3, argv, (argc + 1) * sizeof(*argv));
	execv(recorder, arguments);
	dprintf(STDERR_FILENO, "pfmon: this rank is not recorded: cannot run %s: %m\n", recorder);
}

static bool is_recorder(int argc, char **argv)
{
	return argc > 1 && !strcmp(argv[1], ENLIST_VERB);
}

/* The library is linked to be initialised first, even before libc, so nothing runs twice. */
static __attribute__((constructor)) void enlist(int argc, char **argv, char **envp)
{
	int saved_errno = errno;
	char *recorder;

	environ = environ ?: envp;
	recorder = secure_getenv(ENLIST_RECORDER);
	if (recorder && argc && !is_recorder(argc, argv) && is_new_rank(argv[0]))
		start_again(recorder, argc, argv);
	errno = saved_errno;
}
