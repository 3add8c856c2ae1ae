#!/bin/sh
# SPDX-License-Identifier: MIT
#
# When counting happens: by interval, after a delay, and on request.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

SLEEP_BETWEEN_WORK='known-work faults 2000; sleep 0.5; known-work faults 2000'

test_intervals_add_up_and_idle_ones_are_an_exact_zero() {
	run pfmon --format=json --print-interval=100 -e page-faults:u sh -c "$SLEEP_BETWEEN_WORK"
	expect_status 0
	expect_between "$(wc -l <stderr)" 5 100 intervals
	expect_json stderr '.counts[0].status == "exact"'
	expect_between "$(jq -s 'map(.counts[0].value) | add' stderr)" 4000 4500 total
	expect_eq "$(jq -s 'map(.counts[0].value) | min' stderr)" 0
}

test_intervals_system_wide_and_by_task() {
	need_root
	run pfmon --format=json --print-interval=50 --system-wide --aggr -t 0.22 -e cpu-clock
	expect_between "$(wc -l <stdout)" 2 5 intervals
	expect_json stdout '.counts | length == 1'

	run pfmon --format=json --print-interval=100 --per-thread -e page-faults:u \
		sh -c "$SLEEP_BETWEEN_WORK"
	expect_between "$(jq -s '[.[].counts[].value] | add' stderr)" 4000 4500 total
}

test_a_delay_leaves_out_the_start() {
	value=$(first_count --trigger-start-delay=1 -e page-faults:u \
		sh -c 'known-work faults 5000; sleep 2; known-work faults 1000')
	expect_between "$value" 1000 1200
}

test_a_delay_that_outlasts_the_command() {
	run pfmon --trigger-start-delay=100 -e page-faults:u true
	expect_status 0
	expect_match stderr 'counting never started'
}

test_the_control_fifo_leaves_out_a_warm_up() {
	mkfifo ctl ack
	value=$(first_count --dont-start --control=fifo:ctl,ack -e page-faults:u self-control ctl ack)
	expect_eq "$value" 1000
}

test_control_through_descriptors() {
	mkfifo ctl ack
	exec 7<>ctl 8<>ack
	value=$(first_count --dont-start --control=fd:7,8 -e page-faults:u self-control ctl ack)
	expect_eq "$value" 1000
}

test_control_commands_as_people_type_them() {
	mkfifo ctl
	run pfmon --control=fifo:ctl -e task-clock sh -c 'printf "bogus\n Stop\r\n" >ctl; exec sleep 60'
	expect_status 143
	expect_match stderr "unknown control command 'bogus'"
}

# A descriptor at its end is always readable, so pfmon would spin if it went on watching it.
test_a_controller_that_leaves_is_left_alone() {
	mkfifo ack
	: <ack &
	exec 8>ack
	wait
	echo enable >commands
	# shellcheck disable=SC2016 # For the inner shell.
	run pfmon --dont-start --control=fd:7,8 -e task-clock \
		sh -c 'sleep 0.3; grep ^syscr /proc/$PPID/io; exit 7' 7<commands
	expect_status 7
	expect_match stderr 'cannot acknowledge a control command'
	[ -e /proc/self/io ] || skip "this kernel does not count a process's reads"
	expect_between "$(cut -d' ' -f2 stdout)" 7 1000 "pfmon's reads"
}

test_bad_control_channels() {
	touch file
	expect_refusal "cannot open the control FIFO 'none'.*mkfifo" --control=fifo:none
	expect_refusal "'file' is not a FIFO" --control=fifo:file
	expect_refusal 'descriptor 99 .* not open' --control=fd:99
	expect_refusal "'7x' .* not a descriptor's number" --control=fd:7x
	expect_refusal 'fifo:CTL' --control=pipe:x
}

run_tests "$@"
