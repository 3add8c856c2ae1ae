#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Time off the CPU, which pfmon record --sync takes from the kernel.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

# Load can move time from asleep to preempted, but never onto the CPU.
test_a_child_that_sleeps_is_off_the_cpu_within_its_own_life() {
	run pfmon record --sync -- sh -c 'sleep 0.2; sleep 0.2; exit 0'
	expect_status 0
	view sync
	expect_json view.json '[.rows[].thread] | sort == ["sh", "sleep", "sleep"]'
	expect_json view.json 'all(.rows[]; .wait_ns == 0 and .off_cpu_ns > 15e7 and
		.off_cpu_ns < .total_ns and .preempted_ns < .off_cpu_ns)'
	expect_json view.json '[.rows | sort_by(.thread)[].total_ns] | .[0] > .[1] + .[2]'
}

test_two_that_share_a_cpu_preempt_each_other() {
	# shellcheck disable=SC2016 # it is the inner shell's
	spin='i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done'
	cpu=$(first_cpu)
	run taskset -c "$cpu" pfmon record --sync -- sh -c "($spin) & ($spin); wait"
	expect_status 0
	view sync
	expect_json view.json '[.rows[] | select(.preempted_ns > .off_cpu_ns / 2)] | length >= 2'
}

test_a_refusal_is_explained_and_the_run_goes_on() {
	command -v strace >/dev/null || skip "strace is not installed"
	run strace -v -o calls -e perf_event_open pfmon record --sync -- true
	nth=$(grep '^perf_event_open' calls | grep -n -m1 context_switch=1 | cut -d: -f1)
	run strace -o calls -e perf_event_open -e inject=perf_event_open:error=EACCES:when="$nth" \
		pfmon record --sync -- true
	expect_status 0
	expect_match stderr 'time off the CPU is not recorded: .*perf_event_paranoid'
	expect_said 'time off the CPU is not recorded'
}

run_tests "$@"
