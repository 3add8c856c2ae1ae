#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A kernel version that nobody has reviewed stops the build, and says so.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

compat=$(realpath "$(dirname "$0")/../../kernel/compat.h")

# preprocess MAJOR MINOR [OPTION]...
preprocess() {
	mkdir -p linux
	grep -oE 'linux/[a-z_]+\.h' "$compat" | xargs touch
	printf '#define KERNEL_VERSION(a, b, c) ((a) << 16 | (b) << 8 | (c))\n' >linux/version.h
	printf '#define LINUX_VERSION_CODE KERNEL_VERSION(%s, %s, 9)\n' "$1" "$2" >>linux/version.h
	shift 2
	run gcc -E -I. -DCONFIG_X86_64 -DCONFIG_PERF_EVENTS -DCONFIG_TRACEPOINTS -DCONFIG_SMP \
		-DCONFIG_PREEMPT_NOTIFIERS "$@" "$compat"
}

test_only_reviewed_versions_build_unasked() {
	preprocess 6 12
	expect_status 0
	preprocess 6 6
	expect_status 1
	expect_match stderr 'reviewed for Linux 6.1 and 6.12 only; build with UNREVIEWED=1'
	preprocess 6 6 -DPERFMON_UNREVIEWED
	expect_status 0
}

run_tests "$@"
