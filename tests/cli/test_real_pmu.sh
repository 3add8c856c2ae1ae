#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Real counters, on a development machine that has them.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_a_loop_of_known_length() {
	pfmon --backend=perf_event -e instructions true 2>why || skip "$(cat why)"
	for shape in alone threads forks; do
		extra=$(extra_count instructions 100000000 $shape --backend=perf_event -e instructions)
		[ $shape = alone ] || extra=$((extra / 4))
		# Silicon adds one for each interrupt.
		expect_between "$extra" 99900000 100100000 "instructions, $shape"
	done
}

run_tests "$@"
