#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A machine with a PMU, and without the module.
#
# Machines: bare

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
without_random_addresses "$@"

test_counting_falls_back_to_perf_event() {
	expect_eq "$(extra_count instructions 1000000 threads -e instructions)" 4000000
	expect_json counts.json '.backend == "perf_event"'
}

test_asking_for_the_module_fails() {
	expect_refusal 'not loaded.*(modprobe|insmod)' --backend=perfmon -e instructions
	expect_refusal 'not loaded' --backend=perfmon
}

test_info_says_why() {
	run pfmon -I
	expect_status 0
	expect_match stdout '^back end +: perf_event$'
	expect_match stdout '^perfmon +: .*not loaded'
}

run_tests "$@"
