#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record --sync, on a program whose waits are known.
#
# Machines: host (bare)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/waits.sh
. "$(dirname "$0")/waits.sh"

expect_every_kind() {
	expect_waits true \
		'barrier in come_early by come_late' \
		'barrier in come_late by nobody' \
		'condition in want_signal by give_signal' \
		'join in want_exit by outlast' \
		'mutex in want_mutex by give_mutex' \
		'rwlock in want_to_read by give_rwlock' \
		'rwlock in want_to_write by give_rwlock' \
		'semaphore in want_post by give_post'
}

test_every_kind_of_wait_has_its_waker() {
	record_waits known-waits kinds
	expect_match stderr '^pfmon: wrote 8 waits'
	expect_every_kind
	expect_json view.json '.rows[] | select(.waker_tid) | (.waker_tid == .pid) != (.kind == "join")'
	expect_json view.json '.rows[] | .unfinished == 0'
}

test_it_goes_with_the_tracer() {
	record_waits --calls --heap known-waits kinds
	expect_every_kind
}

test_c11_threads_are_seen() {
	record_waits known-waits c11
	expect_waits true 'condition in want_c11 by give_c11' 'mutex in want_c11 by give_c11'
}

test_a_wait_lasts_while_the_lock_is_held() {
	record_waits known-waits mutex 50
	expect_json view.json '.rows | length == 1 and .[0].wait_ns >= 50e6'
}

test_locks_that_are_free_log_nothing() {
	record_waits known-waits uncontended 1000
	expect_match stderr '^pfmon: wrote 0 waits'
}

test_a_signal_wakes_one_and_a_later_one_takes_no_credit() {
	record_waits known-waits signals
	expect_waits true \
		'condition in want_signal by give_broadcast' \
		'condition in want_signal by give_broadcast' \
		'condition in want_signal by give_signal'
}

test_waiting_for_a_condition_releases_its_mutex() {
	record_waits known-waits handover
	expect_waits '.kind == "mutex"' 'mutex in count_once by release_by_waiting'
}

test_nobody_ends_a_wait_that_times_out() {
	record_waits known-waits timeouts
	expect_waits true 'condition in time_out by nobody' 'mutex in time_out by nobody' \
		'semaphore in time_out by nobody'
}

test_errors_stay_errors_and_are_no_waits() {
	for scene in errors robust; do
		known-waits $scene
		record_waits known-waits $scene
		expect_match stderr '^pfmon: wrote 0 waits'
	done
}

test_cancellation_ends_a_wait() {
	record_waits known-waits cancel
	expect_waits '.unfinished == 0' 'condition in want_signal by give_signal' \
		'condition in want_signal by nobody' 'semaphore in want_post by nobody'
}

test_a_deadlock_shows_after_a_kill() {
	run pfmon record --sync known-waits deadlock
	expect_status 137
	view sync --by=wait
	expect_json view.json '[.rows[] | select(.kind == "mutex" and .unfinished == 1) | .object] |
		unique | length == 2'
}

test_a_child_forgets_its_parents_waiters() {
	record_waits known-waits fork
	expect_waits true 'condition in want_signal by give_broadcast' \
		'condition in want_signal by give_signal'
	expect_json view.json '[.rows[].pid] | unique | length == 2'
}

test_each_round_of_a_barrier_has_one_last_thread() {
	record_waits known-waits rounds 200
	expect_json view.json '[.rows[] | select(.kind == "barrier")] |
		length == 800 and (map(select(.waker_tid)) | length == 600)'
}

test_it_needs_a_command() {
	expect_refusal '--sync logs a command from its start' record --sync --system-wide
}

run_tests "$@"
