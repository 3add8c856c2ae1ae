// SPDX-License-Identifier: MIT
/*
 * with-odd-signals COMMAND...
 *
 * Runs COMMAND with some signals ignored and others blocked, which a shell cannot do.
 */
#include <err.h>
#include <signal.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	sigset_t blocked;

	if (argc < 2)
		errx(2, "usage: with-odd-signals COMMAND...");

	signal(SIGCHLD, SIG_IGN);
	signal(SIGINT, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGTERM);
	sigaddset(&blocked, SIGWINCH);
	sigprocmask(SIG_BLOCK, &blocked, NULL);

	execvp(argv[1], argv + 1);
	err(127, "%s", argv[1]);
}
