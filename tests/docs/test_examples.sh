#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The programs in Documentation/examples do what they say.
#
# Machines: host exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../cli/common.sh"

need_module() {
	[ -w /dev/perfmon ] || skip "this needs the module; it is left to the guest"
}

# expect_turns: the loop has a million turns, of a few instructions each.
expect_turns() {
	count=$(sed -n 's/^instructions: \([0-9]*\),.* exact$/\1/p' stdout)
	expect_between "$count" 3000000 12000000 instructions
	expect_between $((count % 1000000)) 0 5000 "instructions outside the loop"
}

test_loop_counts_software_events() {
	run example-loop task-clock,page-faults:u
	expect_status 0
	expect_match stdout '^task-clock: [1-9][0-9]*, [0-9.]+ a turn, exact$'
	expect_match stdout '^page-faults:u: [0-9]+, 0.00 a turn, exact$'
}

test_loop_counts_instructions_through_both_back_ends() {
	need_module
	for backend in perfmon perf_event; do
		run env PMU_BACKEND=$backend example-loop
		expect_status 0
		expect_turns
		expect_match stdout '^cycles: [1-9][0-9]*, .* exact$'
	done
}

test_pipeline_declares_its_graph() {
	run example-pipeline
	expect_eq "$(cat stdout)" "edges: 999" "the output when idle"
	run pfmon --regions -e page-faults -- example-pipeline
	expect_match stderr '^# region blur: 1 call'
	run pfmon record -- example-pipeline
	expect_status 0
	run pfmon report --view=dependencies --format=json
	expect_json stdout '[.rows[] | "\(.from)>\(.to)"] | sort == ["blur>find edges",
		"find edges>count", "load>blur", "load>find edges", "main>null"]'
}

test_loop_names_an_unknown_event() {
	run example-loop no-such-event
	expect_status 1
	expect_match stderr '^loop: .*no-such-event'
	expect_empty stdout
}

test_sample_is_told_of_its_samples() {
	run example-sample cpu-clock:u 100000
	expect_status 0
	expect_between "$(grep -c '^sample at 0x' stdout)" 5 5 samples
}

test_monitor_prints_each_cpu_each_second() {
	need_root
	run example-monitor cpu-clock 2
	expect_status 0
	expect_eq "$(wc -l <stdout)" $((2 * $(grep -c '^cpu[0-9]' /proc/stat))) lines
	expect_match stdout '^ +1s CPU0 +[1-9][0-9]{8,} cpu-clock, exact$'
	expect_match stdout '^ +2s CPU0 +[1-9][0-9]{8,} cpu-clock, exact$'
}

# Only a guest's clock is steady enough to tell one second from two.
test_monitor_prints_intervals_and_not_totals() {
	need_module
	run example-monitor cpu-clock,instructions:uk 2
	expect_status 0
	expect_between "$(awk '/^ +2s CPU0 .*cpu-clock/ { print $3 }' stdout)" 900000000 1500000000
	expect_match stdout '^ +2s CPU0 +[1-9][0-9]* instructions:uk, exact$'
}

test_monitor_refuses_a_bad_duration() {
	run example-monitor cpu-clock soon
	expect_status 2
	expect_match stderr '^usage: '
}

test_plan_takes_turns_on_the_counter_that_is_left() {
	run example-plan instructions,branch-misses 0 pmuv3
	expect_status 0
	expect_match stdout '^sets: 1$'
	expect_no_match stdout '^conflict'

	run example-plan instructions,branch-misses 0x3d pmuv3
	expect_status 0
	expect_match stdout '^sets: 2$'
	expect_match stdout ', set 0, pmc1: instructions$'
	expect_match stdout ', set 1, pmc1: branch-misses$'
	expect_match stdout '^conflict: .*branch-misses'
}

test_plan_says_when_no_counter_is_left() {
	need_module
	run example-plan instructions 0x3f
	expect_status 1
	expect_match stderr '^plan: .*instructions'
}

test_regions_are_idle_by_default() {
	run example-regions
	expect_status 0
	expect_eq "$(cat stdout)" "total: 2001600000"
	expect_empty stderr
}

test_regions_add_up_over_threads() {
	run pfmon --regions -e task-clock --format=json -o report.json example-regions
	expect_status 0
	expect_eq "$(cat stdout)" "total: 2001600000"
	expect_json report.json '[.regions[] | {(.region): .calls}] | add == {work: 4, fill: 40, sum: 40}'
	expect_json report.json '.marks[] | .mark == "step" and .calls == 40 and .last_value == 9'
}

test_ioctl_counts_instructions() {
	need_module
	run example-ioctl
	expect_status 0
	expect_turns
}

test_ioctl_says_that_the_module_is_missing() {
	[ ! -e /dev/perfmon ] || skip "the module is loaded"
	run example-ioctl
	expect_status 1
	expect_match stderr 'cannot open /dev/perfmon: No such file'
}

run_tests "$@"
