#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record --heap and its view, on a program whose blocks are known.
#
# Machines: host (bare)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/heap.sh
. "$(dirname "$0")/heap.sh"

test_every_way_to_allocate_is_exact() {
	for stacks in '' -g; do
		record_heap $stacks known-heap kinds
		expect_eq "$(cat stdout)" "done"
		expect_match stderr '^pfmon: wrote [0-9]+ allocations to pfmon.data'
		expect_heap leak_some 10 1000 3 300
		expect_heap leak_each_kind 8 11111123 8 11111123
		expect_heap start_small 1 50 0 0
		expect_heap fail_to_grow 2 77 1 70
		expect_heap hold_to_the_end 1 33 0 0
		expect_leaks 'fail_to_grow=70 grow=5000 leak_each_kind=11111123 leak_some=300 leak_through_libc=10'
	done
}

test_the_librarys_own_blocks_are_told_apart() {
	record_heap known-heap kinds
	expect_json view.json '[.rows[].runtime_bytes] | add >= 1024'
	expect_said 'kept [0-9]+ bytes for themselves'
	expect_said 'Heap, in bytes: 11116503 leaked'
}

test_the_peak_is_what_was_live_at_once() {
	record_heap known-heap kinds
	expect_json view.json '.rows[] | select(.function == "leak_some") | .peak_bytes == 400'
}

test_blocks_may_change_threads() {
	record_heap known-heap threads 10000
	expect_heap produce 30000 60000000 300 600000
	expect_leaks produce=600000
	view heap --by=thread
	expect_json view.json '[.rows[] | select(.leaked_bytes == 200000)] | length == 3'
	view heap --thread="$(jq '.rows[0].tid' view.json)"
	expect_heap produce 10000 20000000 100 200000
}

test_a_thread_that_is_left_running_is_no_leak() {
	record_heap known-heap linger
	expect_leaks leak_some=300
	expect_said 'libc cannot name its own caches'
}

test_destructors_are_seen_when_another_thread_ends_the_process() {
	record_heap known-heap orphan
	expect_heap hold_to_the_end 1 33 0 0
	expect_heap leak_some 10 1000 3 300
}

test_a_child_has_a_heap_of_its_own() {
	record_heap known-heap fork
	expect_leaks 'before_fork=44 in_child=22'
}

test_what_an_exec_discards_is_no_leak() {
	record_heap known-heap exec
	expect_heap before_exec 1 55 0 0
	expect_leaks 'before_fork=44 in_child=22'
}

test_a_crash_keeps_all_up_to_it() {
	run pfmon record --heap known-heap crash
	expect_status 137
	view heap
	expect_leaks leak_some=300
	expect_said 'cut short'
}

test_stacks_pass_through_frames_of_every_shape() {
	record_heap -g known-heap frames
	expect_stack '^_start;.*;main;large;variable;realigned;sort;.*;compare;innermost$'
}

test_a_stack_passes_through_a_signal_or_says_that_it_is_cut() {
	record_heap -g known-heap signal
	case $(uname -m) in
	x86_64) expect_stack '^_start;.*;main;interrupted;.*;on_signal;innermost$' ;;
	*) expect_stack '^\[cut\];.*on_signal;innermost$' ;;
	esac
}

test_a_deep_stack_keeps_its_inner_end() {
	record_heap -g known-heap deep
	expect_stack '^\[cut\](;descend){127};innermost$'
}

test_more_than_a_ring_holds_is_all_there() {
	record_heap -g known-heap churn 50000
	expect_heap churn 50000 24800000 0 0
}

test_many_blocks_may_be_live() {
	record_heap known-heap hoard 50000
	expect_heap hoard 50000 1200000 50 1200
}

test_a_recording_without_it_says_so() {
	record_faults true
	pfmon report --view=heap >said 2>&1 || :
	expect_match said 'pfmon record --heap'
}

run_tests "$@"
