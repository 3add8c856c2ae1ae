// SPDX-License-Identifier: MIT
#include <err.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzzer.h"
#include "record/format.h"

char *input_text(const uint8_t *data, size_t size)
{
	return g_strndup(size ? (const char *)data : "", size);
}

char **input_lines(const uint8_t *data, size_t size, size_t least)
{
	g_autofree char *text = input_text(data, size);
	char **lines = g_strsplit(text, "\n", -1);

	for (size_t nr = g_strv_length(lines); nr < least; nr++) {
		lines = g_renew(char *, lines, nr + 2);
		lines[nr] = g_strdup("");
		lines[nr + 1] = NULL;
	}
	return lines;
}

int input_file(const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", 0);

	if (pwrite(fd, data, size, 0) != (ssize_t)size)
		err(1, "cannot store the input");
	return fd;
}

void feed_stdin(const uint8_t *data, size_t size)
{
	int fd = input_file(data, size);

	if (dup2(fd, STDIN_FILENO) < 0)
		err(1, "cannot replace the standard input");
	if (fd != STDIN_FILENO)
		close(fd);
}

size_t first_recording_size(const uint8_t *data, size_t size)
{
	const uint8_t *next =
		size ? memmem(data + 1, size - 1, PMUI_FILE_MAGIC, strlen(PMUI_FILE_MAGIC)) : NULL;

	return next ? (size_t)(next - data) : size;
}
