/* SPDX-License-Identifier: MIT */
/* libpmu-record's own latest failure: it does not link libpmu. */
#ifndef PMUI_RECORD_ERROR_H
#define PMUI_RECORD_ERROR_H

#include <errno.h>

void pmui_record_error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields @err, a negative errno. */
#define pmui_record_fail(err, ...) (pmui_record_error_set(__VA_ARGS__), (err))

#define pmui_record_fail_memory() pmui_record_fail(-ENOMEM, "out of memory")
#define pmui_record_fail_null()	  pmui_record_fail(-EFAULT, "an argument is NULL")

#endif
