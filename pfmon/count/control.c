// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/message.h"
#include "count/control.h"

/* For reading and writing, so that neither the open nor a writer's close depends on the other side. */
static int open_fifo(int *fd, const char *path)
{
	struct stat status;

	*fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
	if (*fd < 0 || fstat(*fd, &status))
		return fail(-ENOENT, "cannot open the control FIFO '%s': %m; make it with mkfifo",
			    path);
	if (!S_ISFIFO(status.st_mode))
		return fail(-EINVAL, "'%s' is not a FIFO; make it with mkfifo", path);
	return 0;
}

/* A copy, since the original is the command's too, and a later run's. */
static int copy_descriptor(int *fd, const char *number)
{
	char *end;
	long original = strtol(number, &end, 10);

	if (end == number || *end || original < 0 || original > INT_MAX)
		return fail(-EINVAL, "'%s' in --control is not a descriptor's number", number);
	*fd = fcntl((int)original, F_DUPFD_CLOEXEC, 0);
	return *fd < 0 ? fail(-EBADF, "descriptor %ld in --control is not open", original) : 0;
}

static int open_ends(struct control *control, const char *names,
		     int (*open_end)(int *, const char *))
{
	char *copy = strdup(names), *ack = copy;
	int err;

	if (!copy)
		return fail_no_memory();
	err = open_end(&control->fd, strsep(&ack, ","));
	if (!err && ack && *ack)
		err = open_end(&control->ack_fd, ack);
	free(copy);
	return err;
}

int control_open(struct control *control, const char *spec)
{
	*control = (struct control){ .fd = -1, .ack_fd = -1 };
	if (!spec)
		return 0;
	if (!strncmp(spec, "fifo:", 5))
		return open_ends(control, spec + 5, open_fifo);
	if (!strncmp(spec, "fd:", 3))
		return open_ends(control, spec + 3, copy_descriptor);
	return fail(-EINVAL, "--control takes fifo:CTL[,ACK] or fd:CTL[,ACK], not '%s'", spec);
}

void control_close(struct control *control)
{
	if (control->fd >= 0)
		close(control->fd);
	if (control->ack_fd >= 0)
		close(control->ack_fd);
}

static enum control_command parse(char *line)
{
	static const char *const words[] = {
		[CONTROL_ENABLE] = "enable",
		[CONTROL_DISABLE] = "disable",
		[CONTROL_STOP] = "stop",
		[CONTROL_PING] = "ping",
	};
	size_t length;

	line += strspn(line, " \t\r");
	for (length = strlen(line); length && strchr(" \t\r", line[length - 1]);)
		line[--length] = '\0';

	for (size_t i = CONTROL_ENABLE; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(line, words[i]))
			return i;
	if (length)
		message("unknown control command '%s'; send enable, disable, stop or ping", line);
	return CONTROL_NONE;
}

static bool is_readable(int fd)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) > 0;
}

/* A byte at a time, so that what follows is left for the next call, or the next run. */
enum control_command control_read(struct control *control)
{
	char line[64], byte;
	size_t length = 0;

	while (is_readable(control->fd)) {
		ssize_t got = read(control->fd, &byte, 1);

		if (got <= 0 && !length)
			return got && errno == EAGAIN ? CONTROL_NONE : CONTROL_CLOSED;
		if (got <= 0 || byte == '\n' || !byte)
			break;
		if (length < sizeof(line) - 1)
			line[length++] = byte;
	}
	/* As with perf, a command needs no newline. */
	line[length] = '\0';
	return parse(line);
}

/* The NUL is part of perf's answer, and its clients read five bytes. */
void control_acknowledge(const struct control *control)
{
	static const char ack[] = "ack\n";

	if (control->ack_fd >= 0 && write(control->ack_fd, ack, sizeof(ack)) < 0)
		message("cannot acknowledge a control command: %m");
}
