/* SPDX-License-Identifier: MIT */
/* The calling thread's latest failure, in words: the cause, then the fix. */
#ifndef PMUI_BASE_ERROR_H
#define PMUI_BASE_ERROR_H

#include <errno.h>

#define PMUI_MESSAGE_SIZE 512

/* The arguments may include pmu_error_message(), to add context to it. */
void pmui_error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields @err, a negative errno. */
#define pmui_fail(err, ...) (pmui_error_set(__VA_ARGS__), (err))

#define pmui_fail_memory()   pmui_fail(-ENOMEM, "out of memory")
#define pmui_fail_null(what) pmui_fail(-EFAULT, "the %s is NULL", what)

/* For a system call that failed with @err while trying to do @action. */
void pmui_error_set_system(int err, const char *action);

static inline int pmui_fail_system(int err, const char *action)
{
	pmui_error_set_system(err, action);
	return err;
}

#endif
