#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A machine with two core types.
#
# Machines: mixed

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_a_count_is_split_by_core_type() {
	work='taskset -c 0 known-work instructions 100000000
		taskset -c 2 known-work instructions 300000000'
	for backend in perfmon perf_event; do
		# Start-up is counted too, and the emulator adds what the other CPUs execute.
		total=$(first_count --backend=$backend -e instructions sh -c "$work")
		expect_between "$total" 400000000 408000000 "instructions on $backend"
		expect_json counts.json '.counts[0] | ([.core_types[]] | add) == .value'
		expect_json counts.json '[.counts[0].core_types[] / 1e8 | floor] | sort == [1, 3]'
	done
}

run_tests "$@"
