// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/identity.h"
#include "base/message.h"
#include "base/strings.h"
#include "format/output.h"

#define SHARED_BUFFER_SIZE (64 << 10)

static int expand_field(FILE *name, char letter, const char *pattern)
{
	struct identity identity;

	identity_get(&identity);
	switch (letter) {
	case 'p':
		fprintf(name, "%d", getpid());
		return 0;
	case 'h':
		fputs(identity.system.nodename, name);
		return 0;
	case 'r':
		/* With a default, the ranks of an unknown launcher would overwrite each other. */
		if (identity.rank < 0)
			return fail(-EINVAL,
				    "'%s': no MPI launcher has set a rank for %%r; use %%p",
				    pattern);
		fprintf(name, "%d", identity.rank);
		return 0;
	case '%':
		fputc('%', name);
		return 0;
	default:
		return fail(-EINVAL, "'%s': a file name may hold %%p, %%h, %%r and %%%% only",
			    pattern);
	}
}

int output_expand_name(char **expanded, const char *pattern)
{
	size_t size;
	FILE *name = open_memstream(expanded, &size);
	int err = 0;

	if (!name)
		return fail_no_memory();
	for (const char *c = pattern; !err && *c; c++) {
		if (*c == '%')
			err = expand_field(name, *++c, pattern);
		else
			fputc(*c, name);
	}
	return fclose(name) ? fail_no_memory() : err;
}

static bool has_field(const char *pattern, char letter)
{
	for (const char *c = pattern; (c = strchr(c, '%')) && c[1]; c += 2)
		if (c[1] == letter)
			return true;
	return false;
}

bool output_names_rank(const char *pattern)
{
	return has_field(pattern, 'r');
}

/* Pipes and devices can be shared, and so can /dev/stderr, wherever it leads. */
static bool would_be_clobbered(const char *name)
{
	struct stat file;

	if (!strcmp(name, "-") || !strncmp(name, "/dev/std", 8) || !strncmp(name, "/dev/fd/", 8))
		return false;
	return stat(name, &file) || S_ISREG(file.st_mode);
}

int output_expand_own_name(char **expanded, const char *pattern)
{
	int err = output_expand_name(expanded, pattern);
	struct identity identity;
	char *own;

	identity_get(&identity);
	if (err || !identity_has_peers(&identity) || has_field(pattern, 'r') ||
	    has_field(pattern, 'p') || !would_be_clobbered(*expanded))
		return err;
	if (asprintf(&own, "%s" RANK_SUFFIX "%d", *expanded, identity.rank) < 0)
		return fail_no_memory();
	free(*expanded);
	*expanded = own;
	return 0;
}

static int open_file(struct output *output, const char *pattern, const char *mode)
{
	int err = output_expand_own_name(&output->name, pattern);

	if (err)
		return err;
	output->stream = fopen(output->name, mode);
	return output->stream ? 0 : fail(-EIO, "cannot write to '%s': %m", output->name);
}

static int name_descriptor(struct output *output, int fd)
{
	char name[32];

	if (fd == STDOUT_FILENO)
		return string_copy(&output->name, "standard output");
	if (fd == STDERR_FILENO)
		return string_copy(&output->name, "standard error");
	snprintf(name, sizeof(name), "descriptor %d", fd);
	return string_copy(&output->name, name);
}

/* A copy can be closed, and so checked, like any file. */
static int open_standard(struct output *output, int fd)
{
	int copy;

	if (name_descriptor(output, fd))
		return -ENOMEM;
	copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (copy < 0)
		return fail(-EIO, "cannot write to %s: %m", output->name);
	output->stream = fdopen(copy, "w");
	if (output->stream)
		return 0;
	close(copy);
	return fail(-EBADF, "%s is not open for writing; use -o FILE", output->name);
}

/* A result goes out in one write, so that no other rank's gets inside it. */
static void share_with_ranks(struct output *output)
{
	struct identity identity;

	identity_get(&identity);
	if (!identity_has_peers(&identity))
		return;
	output->rank = identity.rank;
	output->buffer = malloc(SHARED_BUFFER_SIZE);
	setvbuf(output->stream, output->buffer, _IOFBF, SHARED_BUFFER_SIZE);
}

static int open_in_mode(struct output *output, const char *pattern, int standard_fd,
			const char *mode)
{
	int err;

	*output = (struct output){ .rank = -1 };
	if (!pattern)
		err = open_standard(output, standard_fd);
	else if (!strcmp(pattern, "-"))
		err = open_standard(output, STDOUT_FILENO);
	else
		err = open_file(output, pattern, mode);
	if (err)
		free(output->name);
	else if (!pattern || !would_be_clobbered(pattern))
		share_with_ranks(output);
	return err;
}

int output_open(struct output *output, const char *pattern, int standard_fd)
{
	return open_in_mode(output, pattern, standard_fd, "we");
}

int output_open_to_append(struct output *output, const char *pattern, int standard_fd)
{
	return open_in_mode(output, pattern, standard_fd, "ae");
}

int output_open_as_named(struct output *output, const char *name)
{
	*output = (struct output){ .rank = -1 };
	if (string_copy(&output->name, name))
		return -ENOMEM;
	output->stream = fopen(name, "we");
	if (output->stream)
		return 0;
	message("cannot write to '%s': %m", name);
	free(output->name);
	return -EIO;
}

bool output_has_content(const struct output *output)
{
	struct stat file;

	return !fstat(fileno(output->stream), &file) && S_ISREG(file.st_mode) && file.st_size;
}

bool output_shares_standard_error(const struct output *output)
{
	struct stat results, messages;

	return !fstat(fileno(output->stream), &results) && !fstat(STDERR_FILENO, &messages) &&
	       results.st_dev == messages.st_dev && results.st_ino == messages.st_ino;
}

int output_flush(struct output *output)
{
	if ((fflush(output->stream) || ferror(output->stream)) && !output->error)
		output->error = errno ?: EIO;
	return -output->error;
}

int output_close(struct output *output)
{
	int err = output_flush(output);

	if (fclose(output->stream) && !err)
		err = -errno;
	if (err)
		message("cannot write the results to %s: %s", output->name, strerror(-err));
	free(output->buffer);
	free(output->name);
	return err;
}
