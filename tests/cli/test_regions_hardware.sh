#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Regions with hardware events, on both back ends.
#
# Machines: exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# A begin and an end cost some hundreds of instructions, and a name's first use more.
expect_instructions() {
	expect_json stderr ".regions[] | select(.region == \"$1\") | .$2[] |
		.status == \"exact\" and .value >= $3 and .value < $3 + 10000"
}

test_known_instructions() {
	for backend in perfmon perf_event; do
		run pfmon --backend=$backend --regions -e instructions --format=json named-work \
			+outer loop=3000000 +inner loop=7000000 -inner -outer loop=5000000
		expect_status 0
		expect_instructions outer counts 10000000
		expect_instructions outer self_counts 3000000
		expect_instructions inner counts 7000000
		expect_json stderr '.counts[0] | .status == "exact" and .value > 15000000'
	done
}

test_regions_get_the_counters_if_both_cannot() {
	for backend in perfmon perf_event; do
		run pfmon --backend=$backend --regions --strict --format=json \
			-e "$(repeated 5 instructions)" named-work +r loop=20000000 -r
		expect_status 0
		expect_instructions r counts 20000000
		expect_json stderr '.counts == [] and (.note | test("the regions need the counters"))'
	done
}

test_turns_are_scaled_over_all_calls() {
	run pfmon --regions --strict --format=json -e "$(repeated 9 instructions)" \
		named-work times=400 +r loop=250000 -r
	expect_status 123
	expect_json stderr '.regions[0].counts[] | .status == "estimated" and
		.value > 90000000 and .value < 110000000'
	run pfmon --regions --format=json -e "$(repeated 9 instructions)" named-work +r loop=1000 -r
	expect_json stderr '[.regions[0].counts[] | .reason] | unique == [null, "never-ran"]'
}

run_tests "$@"
