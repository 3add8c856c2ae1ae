// SPDX-License-Identifier: MIT
#include <sys/stat.h>
#include <unistd.h>

#include "base/message.h"
#include "launch/input.h"

void input_mark(struct input *input)
{
	struct stat file;

	input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	input->is_piped = !fstat(STDIN_FILENO, &file) &&
			  (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

int input_rewind(const struct input *input)
{
	if (input->start >= 0 && lseek(STDIN_FILENO, input->start, SEEK_SET) < 0)
		return fail_errno("cannot rewind standard input");
	return 0;
}
