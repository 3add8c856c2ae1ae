#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Counting through a CPU that goes away and comes back.
#
# Machines: smp-icount

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

ONLINE=/sys/devices/system/cpu/cpu1/online
WORK='taskset -c 1 known-work instructions 100000000'
WORK_TWICE="$WORK; echo 0 >$ONLINE; echo 1 >$ONLINE; sleep 0.1; $WORK"

test_a_cpu_resumes_and_its_row_says_so() {
	for backend in perfmon perf_event; do
		run taskset -c 0 pfmon --backend=$backend --format=json --system-wide --cpu-list=0-1 \
			-e instructions,page-faults sh -c "$WORK_TWICE"
		expect_status 0
		expect_json stderr '[.counts[] | .reason] == [null, null, "hotplug", "hotplug"]'
		expect_between "$(jq '.counts[2].value' stderr)" 200000000 220000000 "$backend"
	done
}

test_later_intervals_are_exact_again() {
	for backend in perfmon perf_event; do
		run taskset -c 0 pfmon --backend=$backend --format=json --system-wide --cpu-list=1 \
			--print-interval=50 -e instructions sh -c "$WORK_TWICE"
		expect_eq "$(jq -cs 'map(.counts[0].reason) | [first, any(. == "hotplug"), last]' stderr)" \
			'[null,true,null]' "$backend"
	done
}

test_a_command_is_counted_throughout() {
	for backend in perfmon perf_event; do
		value=$(first_count --backend=$backend -e instructions taskset -c 0 sh -c "$WORK_TWICE")
		expect_between "$value" 200000000 220000000 "$backend"
	done
}

run_tests "$@"
