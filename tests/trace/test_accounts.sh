#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host (smp)
#
# What the hooks make of calls: their nesting, times and counts, and those that are dropped.

: "${TRACE_WAYS:=plain:patch instrumented:instrument-functions}"

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

# cell FUNCTION COLUMN: of the latest expect_calls.
cell() {
	jq --arg name "$1" --arg key "$2" '.rows[] | select(.function == $name)[$key]' functions.json
}

check_interruptions() {
	expect_scenario accounts interruptions make_calls=100 leaf=1000
	expect_no_match stderr dropped
}

test_handlers_that_interrupt_a_hook_are_recorded() {
	in_every_way check_interruptions
}

check_drops() {
	expect_scenario accounts long-interruptions make_calls=30
	dropped=$(sed -n 's/^pfmon: \([0-9]*\) records were dropped.*/\1/p' stderr)
	expect_json functions.json "any(.notes[]; test(\"lost.*: $dropped\$\"))"
	expect_between "$dropped" 1 300000 "dropped calls"
	expect_eq "$(($(cell leaf calls) + dropped))" 300000 "calls, recorded or dropped"
}

test_dropped_calls_are_counted() {
	in_every_way check_drops
}

test_recording_goes_on_after_a_jump_out_of_a_hook() {
	in_every_way expect_scenario accounts abandoned-hooks jump_out=100 leaf=1000
}

check_signal_stack() {
	expect_scenario accounts local-signal-stack leaf=1
	expect_caller leaf 'local_signal_stack;signal_self;make_calls'
}

test_signal_stack_within_the_stack() {
	in_every_way check_signal_stack
}

check_callback() {
	expect_scenario accounts callback-after-jump jump_out=1 compare=1
	expect_caller leaf 'callback_after_jump;compare'
}

test_callback_after_a_jump() {
	[ "$(uname -m)" = x86_64 ] || skip "only x86-64 has a fixed place for return addresses"
	ways=plain:patch # The instrumented hooks are not told that place.
	in_every_way check_callback
}

test_a_call_that_was_left_is_ended_at_the_exit() {
	[ "$(uname -m)" = x86_64 ] || skip "only x86-64 has a fixed place for return addresses"
	run pfmon trace --show-returns --pattern=jump_out -- "$builds/plain/accounts" last-jump
	expect_status 0
	expect_match stderr 'jump_out.*unwound'
}

check_depth() {
	expect_as_if_alone accounts nesting record --calls --depth=7
	expect_calls main=1 nesting=1
	pfmon report --format=folded >folded
	expect_eq "$(awk -F ';' '{ sub(/^.*main;/, "main;") } NF > most { most = NF }
				 END { print most }' folded)" 7 depth
}

test_depth_limit() {
	in_every_way check_depth
}

test_thousands_of_return_addresses() {
	in_every_way expect_scenario accounts many-sites leaf=5000
}

test_backtrace_has_no_frame_of_the_tracer() {
	in_every_way expect_scenario accounts backtraces look_back=30
}

test_tail_calls_to_the_loader() {
	in_every_way expect_scenario accounts loader load=1 find_next=1
}

check_faults() {
	options='-e page-faults:u'
	expect_scenario accounts faults leaf=10000
	expect_eq "$(cell leaf page-faults:u)" 0 "faults in leaf"
	expect_eq "$(cell touch page-faults:u)" 30 "faults in touch"
	expect_eq "$(cell touch_and_call page-faults:u)" 100 "faults in touch_and_call"
}

test_counts_leave_out_the_tracer() {
	in_every_way check_faults
}

# The bounds hold under any load. The slack is for the two clocks' difference.
check_times() {
	expect_scenario accounts times linger=200
	# shellcheck disable=SC2046 # It is two numbers.
	set -- $(sed -n 's/^between //p' stderr)
	expect_between "$(cell linger total_ns)" $(($1 * 99 / 100)) $(($2 * 101 / 100)) time
}

test_times_agree_with_the_clock() {
	in_every_way check_times
}

run_tests "$@"
