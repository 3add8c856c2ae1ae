// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include <glib.h>

#include "model/input.h"

static bool is_standard(const struct input *input)
{
	return g_str_equal(input->path, "-");
}

static void close_file(struct input *input)
{
	g_clear_pointer(&input->reader, pmu_reader_close);
	input->first = NULL;
	if (input->fd >= 0)
		close(input->fd);
	input->fd = -1;
}

static int open_file(struct input *input, const char **problem)
{
	int err;

	input->fd = is_standard(input) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
					 open(input->path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &input->file)) {
		*problem = g_strerror(errno);
		return -EIO;
	}
	err = pmu_reader_open(&input->reader, input->fd);
	*problem = pmu_record_error_message();
	return err;
}

int input_open(struct input **input, const char *path, const char **problem)
{
	int err;

	*input = g_new0(struct input, 1);
	(*input)->path = g_strdup(path);
	err = open_file(*input, problem);
	if (err) {
		g_clear_pointer(input, input_free);
		return err;
	}
	/* A reader repeats its failure, so this one is met again in its turn. */
	pmu_reader_next((*input)->reader, &(*input)->first);
	return 0;
}

void input_free(struct input *input)
{
	close_file(input);
	g_free(input->path);
	g_free(input);
}

bool input_can_rest(const struct input *input)
{
	return S_ISREG(input->file.st_mode) && !is_standard(input);
}

void input_rest(struct input *input)
{
	if (input_can_rest(input))
		close_file(input);
}

int input_next(struct input *input, const struct pmu_record **record, const char **problem)
{
	int err = input->reader ? 0 : open_file(input, problem);

	*record = g_steal_pointer(&input->first);
	if (err || *record)
		return err;
	err = pmu_reader_next(input->reader, record);
	if (err)
		*problem = pmu_record_error_message();
	return err;
}

uint64_t input_size(const struct input *input)
{
	return S_ISREG(input->file.st_mode) ? input->file.st_size : 0;
}

uint64_t input_position(const struct input *input)
{
	off_t position = lseek(input->fd, 0, SEEK_CUR);

	return MAX(position, 0);
}
