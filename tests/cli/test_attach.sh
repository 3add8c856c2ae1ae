#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Counting a process that is already running.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# start_target [churn]: sets $target.
start_target() {
	mkfifo go
	wait-then-work go "$@" >ready &
	target=$!
	eventually test -s ready
}

# count_target PFMON-OPTION...: lets the target work, and waits until pfmon has seen it end.
count_target() {
	pfmon --format=json -o counts.json -p "$target" "$@" &
	tool=$!
	eventually is_counting $tool
	sleep 0.1
	: >go
	wait_for $tool
	expect_status 0
}

test_all_threads_are_counted_old_and_new() {
	start_target
	count_target -e page-faults:u
	expect_json counts.json '.counts | length == 1 and .[0].status == "exact"'
	expect_between "$(jq '.counts[0].value' counts.json)" 5000 5060
}

test_each_thread_can_have_a_row() {
	start_target
	count_target -e page-faults:u --per-thread
	expect_json counts.json '[.counts[].value / 1000 | floor] == [2, 1, 1, 1]'
	expect_json counts.json "(.counts | map(.pid) | unique) == [$target]"
	expect_json counts.json '.counts | map(.tid) | unique | length == 4'
}

test_hardware_events_too() {
	pfmon -e instructions true 2>/dev/null || skip "this machine has no PMU"
	for backend in perfmon perf_event; do
		pfmon --backend=$backend -e instructions true 2>/dev/null || continue
		rm -f go ready
		start_target
		count_target --backend=$backend -e instructions --per-thread
		expect_json counts.json '.counts | length == 4 and all(.status == "exact" and .value > 3000)'
	done
}

# A thread that is born during the attachment is counted once, or else the count says so.
test_a_process_that_keeps_making_threads() {
	start_target churn
	count_target -e page-faults:u
	expect_json counts.json '.counts[0] | .status == "exact" or .reason == "lost-threads"'
	expect_between "$(jq '.counts[0].value' counts.json)" 5000 5200
}

test_a_command_only_sets_the_duration() {
	start_target
	run pfmon --format=json -e page-faults:u -p "$target" known-work faults 3000
	expect_status 0
	expect_json stderr '.counts[0] | .value == 0 and .status == "exact"'
	: >go
}

test_the_process_outlives_pfmon() {
	start_target
	pfmon -e task-clock -p "$target" >counts &
	eventually is_counting $!
	kill -TERM $!
	wait_for $!
	expect_match counts '^[0-9]+ task-clock'
	: >go
	wait_for "$target"
	expect_status 0
}

test_a_process_that_is_not_there() {
	expect_refusal 'process 4000000 does not exist' -p 4000000 -e task-clock
}

run_tests "$@"
