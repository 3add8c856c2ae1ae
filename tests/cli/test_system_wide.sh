#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Counting on CPUs.
#
# Machines: host smp

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

need_two_cpus() {
	need_root
	taskset -c 0 true && taskset -c 1 true && return
	skip "this needs CPUs 0 and 1"
}

test_work_shows_on_its_own_cpu() {
	need_two_cpus
	run pfmon --format=json --system-wide --cpu-list=0-1 -e page-faults,task-clock \
		taskset -c 1 known-work faults 5000
	expect_status 0
	expect_json stderr '[.counts[] | [.cpu, .event]] == [[0, "page-faults"], [0, "task-clock"],
		[1, "page-faults"], [1, "task-clock"]]'
	expect_json stderr '.counts[2] | .value >= 5000 and .status == "exact" and .pid == null'
}

test_rows_can_be_summed() {
	need_two_cpus
	run pfmon --system-wide --cpu-list=0,1 --aggr -e page-faults \
		sh -c 'taskset -c 0 known-work faults 5000; taskset -c 1 known-work faults 5000'
	expect_status 0
	expect_eq "$(tr -d 0-9 <stderr)" " page-faults"
	expect_between "$(cut -d' ' -f1 stderr)" 10000 100000000
}

test_default_cpus_are_those_of_the_affinity_mask() {
	need_two_cpus
	run taskset -c 1 pfmon --system-wide -t 0.01 -e page-faults
	expect_status 0
	expect_empty stderr
	expect_eq "$(awk '{ print $1, $3 }' stdout)" "CPU1 page-faults"
}

test_the_timeout_is_the_time_counted() {
	need_root
	run pfmon --format=json --system-wide -t 0.3 -e cpu-clock
	expect_status 0
	expect_json stdout ".counts | length == $(nproc)"
	expect_json stdout '.elapsed_ns >= 3e8 and .elapsed_ns < 2e9'
	expect_json stdout '[.counts[].value] | min >= 2.9e8 and max < 2e9'
}

test_a_signal_ends_it() {
	need_root
	for signal in INT TERM; do
		pfmon --system-wide -e page-faults >counts &
		eventually is_counting $!
		kill -$signal $!
		wait_for $!
		expect_status 0
		expect_match counts '^CPU[0-9]+ +[0-9]+ page-faults$'
	done
}

test_exit_statuses() {
	need_root
	run pfmon --system-wide sh -c 'exit 7'
	expect_status 7
	run pfmon --system-wide no-such-command
	expect_status 127
}

test_bad_cpu_lists() {
	need_root
	expect_refusal 'CPU 4095' --system-wide --cpu-list=0,4095
	expect_refusal '1-x' --system-wide --cpu-list=1-x
}

run_tests "$@"
