// SPDX-License-Identifier: MIT
#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzzer.h"

void feed_stdin(const uint8_t *data, size_t size)
{
	int fd = memfd_create("recording", 0);

	if (pwrite(fd, data, size, 0) != (ssize_t)size || dup2(fd, STDIN_FILENO) < 0)
		err(1, "cannot store the input");
	if (fd != STDIN_FILENO)
		close(fd);
}
