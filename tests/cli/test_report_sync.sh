#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The view of threads' waits, and their traces, on recordings whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# Thread 7 waits four times.  Thread 8 ends three of those, and its records come later.
describe_waits() {
	describe <<-EOF
		function module=1 take
		function module=1 address=1 give
		location module=1 address=16 function=1
		location module=1 address=32 function=2
		track pid=7 tid=7
		wait track=3 time=2000 duration=1000 object=64 location=1 waker=8 waker_location=2 woken=900
		wait time=4000 kind=2 duration=3000 object=128 location=1 waker=8 waker_location=2 woken=2500
		wait time=8000 duration=500 object=64 location=2 waker=8 woken=400
		wait time=9000 kind=1 duration=500 object=192 location=2 unfinished=1
		begin track=2 time=1500 outer
		begin time=2500 inner
		end time=2950 inner
		end time=3500 outer
		begin time=3600 work
		end time=6400 work
		$1
		exit time=11000
	EOF
}

SWITCHES='track pid=7 tid=7
	off_cpu track=4 time=1500
	off_cpu time=2100 duration=800
	off_cpu time=7200 duration=300 preempted=1
	track_end time=9500'

test_each_wait_has_its_waker_and_what_that_was_running() {
	describe_waits
	expect_rows .begin_ns,.wait_ns,.kind,.waker,.waker_function,.waker_region \
		"3000,3000,barrier,helper,give,work 1000,1000,mutex,helper,give,inner 7000,500,mutex,helper,null,null 8000,500,condition,null,null,null" \
		--view=sync --by=wait
	expect_json stdout 'any(.notes[]; test("never ended.*: 1$"))'
}

test_a_share_is_of_the_threads_life_or_else_of_the_run() {
	describe_waits "$SWITCHES"
	expect_rows .tid,.waits,.wait_ns,.total_ns,.off_cpu_ns,.preempted_ns \
		"7,4,5000,8000,1100,300 8,0,0,10000,null,null"
	expect_json stdout '.view == "sync" and (.rows[0] | .percent == 62.5 and .mutex_ns == 1500
		and .barrier_ns == 3000 and .waker_region == "work" and .waker_ns == 3000)'
	describe_waits
	expect_rows .tid,.total_ns,.off_cpu_ns "7,10000,null 8,10000,null"
	expect_json stdout 'any(.notes[]; test("no context switches"))'
}

test_groupings() {
	describe_waits
	expect_rows .kind,.object,.waits,.wait_ns,.max_ns,.caller \
		"barrier,0x80,1,3000,3000,take mutex,0x40,2,1500,1000,take condition,0xc0,1,500,500,give" \
		--view=sync --by=object
	expect_json stdout '[.rows[].percent] == [60, 30, 10]'
	expect_rows .site,.kind,.wait_ns \
		"app+0x10,barrier,3000 app+0x10,mutex,1000 app+0x20,mutex,500 app+0x20,condition,500" \
		--view=sync --by=site
	expect_rows .waker_tid,.waker_region,.wait_ns "8,work,3000 8,inner,1000 8,null,500 null,null,500" \
		--view=sync --by=waker
}

test_filters_cut_waits_and_keep_their_wakers() {
	describe_waits "$SWITCHES"
	expect_rows .tid,.waits,.wait_ns,.total_ns,.off_cpu_ns,.waker_region "7,2,1500,2500,400,work" \
		--view=sync --thread=7 --from=0.0000015 --to=0.000004
}

test_a_long_history_of_regions_keeps_the_early_ones() {
	describe <<-EOF
		wait track=1 time=2000 duration=1000 waker=8 woken=500
		wait time=6000 duration=1000 waker=8 woken=500
		begin track=2 time=2000 early
		begin time=4000 repeat=300000 middle
		end repeat=300000 middle
		begin time=6000 late
	EOF
	expect_rows .waker_region "early late" --view=sync --by=wait
}

test_chrome_has_waits_wakeups_and_time_off_the_cpu() {
	describe_waits "$SWITCHES"
	run pfmon report --format=chrome
	expect_status 0
	expect_json stdout '.traceEvents[] | select(.name == "barrier wait") | [.tid, .ts, .dur, .args] ==
		[7, 3, 3, {caller: "take", object: "0x80", waker_tid: 8, waker_function: "give", waker_region: "work"}]'
	expect_json stdout '[.traceEvents[] | select(.cat == "wake-up" and .id == 2) | [.ph, .tid, .ts]] ==
		[["s", 8, 5.5], ["f", 7, 5.999]]'
	expect_json stdout '[.traceEvents[] | select(.cat == "off-cpu") | [.name, .ts, .dur]] ==
		[["asleep", 1.1, 0.8], ["preempted", 6.2, 0.3]]'
}

test_otf2_has_them_too() {
	command -v otf2-print >/dev/null || skip "otf2-print is not installed"
	describe_waits "$SWITCHES"
	run pfmon report --format=otf2 -o out
	expect_status 0
	run otf2-print --warnings-as-errors out/traces.otf2
	expect_status 0
	expect_match stdout '^ENTER .* 3000 .*"barrier wait"'
	expect_match stdout '^PARAMETER.* 3000 .*"waker_tid".* 8$'
	expect_match stdout '^LEAVE .* 6500 .*"preempted"'
}

succeeds() {
	run pfmon report "$@"
	expect_status 0
}

test_nonsense_is_survived() {
	describe <<-EOF
		wait track=1 time=2000 kind=99 duration=-1 location=99 waker=99 waker_location=99 woken=-1 repeat=2
		wait track=99 waker=7
		off_cpu track=1 duration=-1 repeat=2
		die
	EOF
	expect_rows .kind,.waker_tid,.waker "[unknown],99,null [unknown],99,null mutex,7,app" --view=sync --by=wait
	for by in thread object site waker; do
		succeeds --view=sync --by=$by
	done
	succeeds --format=chrome
}

test_an_empty_view_names_the_option() {
	describe </dev/null
	succeeds --view=sync
	expect_match stdout 'pfmon record --sync'
}

run_tests "$@"
