/* SPDX-License-Identifier: MIT */
/* Messages on standard error.  Whoever meets a failure reports it; callers only pass it up. */
#ifndef PFMON_BASE_MESSAGE_H
#define PFMON_BASE_MESSAGE_H

#include <errno.h>

/* Prints one line, in which users' text is safe for a terminal.  Keeps errno. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A message for each line.  NULL has none. */
void message_lines(const char *lines);

/* Reports a failure, and yields @err. */
#define fail(err, ...) (message(__VA_ARGS__), (err))

/* Reports that @what went wrong for the reason in errno, and returns -errno. */
static inline int fail_errno(const char *what)
{
	int err = -errno;

	return fail(err < 0 ? err : -EIO, "%s: %m", what);
}

static inline int fail_no_memory(void)
{
	return fail(-ENOMEM, "out of memory");
}

#endif /* PFMON_BASE_MESSAGE_H */
