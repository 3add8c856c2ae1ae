#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A machine with two core types.
#
# Machines: mixed

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# quietest_run PFMON-ARGUMENT...: leaves in counts.json the run with the lowest count of five.
# The emulator adds what the other CPUs execute, which varies, and never takes away.
quietest_run() {
	: >all.json
	for _ in 1 2 3 4 5; do
		sleep 1
		pfmon --format=json --append -o all.json "$@" || fail "pfmon $* failed"
	done
	jq -s 'min_by(.counts[0].value)' all.json >counts.json
}

test_a_count_is_split_by_core_type() {
	work='taskset -c 0 known-work instructions 100000000
		taskset -c 2 known-work instructions 300000000'
	for backend in perfmon perf_event; do
		# Start-up is counted too, and the emulator adds what the other CPUs execute.
		total=$(first_count --backend=$backend -e instructions sh -c "$work")
		expect_between "$total" 400000000 408000000 "instructions on $backend"
		expect_json counts.json '.counts[0] | ([.core_types[]] | add) == .value'
		expect_json counts.json '[.counts[0].core_types[] / 1e8 | floor] | sort == [1, 3]'
	done
}

test_one_thread_on_both_types() {
	for backend in perfmon perf_event; do
		quietest_run --backend=$backend --strict -e instructions \
			work-on-cpus 0 10000000 2 90000000
		expect_between "$(jq '.counts[0].value' counts.json)" 100000000 100500000 "instructions on $backend"
		expect_json counts.json '.counts[0].core_types |
			(.armv8_cortex_a53 / 1e6 | floor) == 10 and (.armv8_cortex_a72 / 1e6 | floor) == 90'
	done
}

test_an_event_of_one_type_is_not_scaled() {
	set -- --format=json -e armv8_cortex_a72/inst_retired/ work-on-cpus 0 10000000 2 90000000
	for backend in perfmon perf_event; do
		quietest_run --backend=$backend "$@"
		expect_json counts.json '.counts[0] | .status == "partial" and .reason == "core-type"'
		expect_json counts.json '.counts[0].detail | contains("armv8_cortex_a53 (CPUs 0-1)")'
		expect_json counts.json '.counts[0] | .value == .raw and .value >= 90e6 and .value < 90.45e6'

		run pfmon --backend=$backend --strict "$@"
		expect_status 123
		expect_json stderr '.note | test("--strict: .*inst_retired.* is partial: .*a53")'
	done
}

test_a_mean_has_the_worst_status_of_its_runs() {
	# shellcheck disable=SC2016 # For the inner shell.
	run taskset -c 2 pfmon --format=json --repeat=2 -e instructions,armv8_cortex_a72/inst_retired/ \
		sh -c '[ -e ran ] && cpu=0 || cpu=2; : >ran; exec work-on-cpus $cpu 40000000'
	expect_status 0
	expect_json stderr '.counts[0] | .status == "exact" and [.core_types[] / 1e7 | floor] == [2, 2]'
	expect_json stderr '.counts[1] | .status == "partial" and (.detail | contains("a53"))'
}

test_a_plan_lists_each_event_once() {
	run pfmon --check-events-only --format=json \
		-e instructions,instructions,armv8_cortex_a72/cpu_cycles/
	expect_status 0
	expect_json stdout '[.sets[] | map(.core_types | length)] == [[2, 2, 1]]'
}

test_each_type_has_its_own_plan_system_wide() {
	run pfmon -v --system-wide -e instructions true
	expect_eq "$(sed -n 's/^# plan for CPUs //p' stderr | xargs)" "0-1 2-3"
}

test_event_info_is_by_type() {
	run pfmon -i instructions
	expect_eq "$(sed -n 's/^PMU *: //p' stdout | xargs)" "armv8_cortex_a53 armv8_cortex_a72"
	expect_eq "$(grep -c '^Counters : \[ 0 1 2 3 4 5 \]$' stdout)" 2
}

run_tests "$@"
