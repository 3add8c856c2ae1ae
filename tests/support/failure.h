/* SPDX-License-Identifier: MIT */
#ifndef TESTS_SUPPORT_FAILURE_H
#define TESTS_SUPPORT_FAILURE_H

#include <errno.h>
#include <string.h>

#include <pmu/pmu.h>

#include "support/skip.h"

#define assert_contains(text, part)                                            \
	do {                                                                   \
		const char *text_ = (text);                                    \
		if (!text_ || !strstr(text_, part))                            \
			fail_msg("'%s' lacks '%s'", text_ ? text_ : "", part); \
	} while (0)

/* A call into libpmu succeeds. */
#define assert_ok(call)                                                      \
	do {                                                                 \
		int err_ = (call);                                           \
		if (err_)                                                    \
			fail_msg("error %d: %s", err_, pmu_error_message()); \
	} while (0)

/* A call into libpmu fails with @err, and its message has @words in it. */
#define assert_fails(call, err, words)                       \
	do {                                                 \
		assert_int_equal(call, err);                 \
		assert_contains(pmu_error_message(), words); \
	} while (0)

#endif
