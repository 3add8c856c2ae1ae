// SPDX-License-Identifier: MIT
/*
 * Usage: ping-pong ROUNDS
 *
 * Two processes pass a byte to and fro.  On one CPU, each round takes two context switches.
 */
#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char ball = 0;
	int ends[2];
	pid_t child;

	if (argc != 2)
		errx(2, "usage: ping-pong ROUNDS");
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		err(1, "socketpair");
	child = fork();
	if (child < 0)
		err(1, "fork");
	close(ends[!child]);
	for (long left = atol(argv[1]); left > 0; left--) {
		if (child && write(ends[1], &ball, 1) != 1)
			err(1, "cannot serve");
		if (read(ends[!!child], &ball, 1) != 1)
			errx(1, "the other has gone");
		if (!child && write(ends[0], &ball, 1) != 1)
			err(1, "cannot answer");
	}
	return child && wait(NULL) != child;
}
