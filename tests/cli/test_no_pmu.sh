#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The module on a machine with no PMU.
#
# Machines: (x86_64)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_the_module_says_why_it_has_no_counters() {
	expect_match /proc/perfmon '^status *: no counters: .*no PMU'
	expect_match /proc/perfmon '^driver *: hosted$'
	expect_match /proc/perfmon '^available pmcs *: 0x0$'
	expect_refusal 'module cannot count: no counters' --backend=perfmon -e task-clock
}

test_pfmon_falls_back_to_perf_event() {
	expect_between "$(extra_count faults 1000 forks -e page-faults:u)" 3950 4050
	expect_json counts.json '.backend == "perf_event"'
	expect_refusal 'exposes no PMU' -e cycles
}

test_cpus_can_come_and_go() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	cp /proc/perfmon without
	echo 1 >/sys/devices/system/cpu/cpu1/online
	expect_no_match without '^CPU1 '
	expect_match /proc/perfmon '^CPU1  *model *: none$'
}

run_tests "$@"
