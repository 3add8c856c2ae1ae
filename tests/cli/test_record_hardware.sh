#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record with hardware events, on both back ends.  They sample cycles, since
# the emulator is late with any other overflow.
#
# Machines: exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

backends='perfmon perf_event'

test_the_default_is_cycles() {
	for backend in $backends; do
		run pfmon record --backend="$backend" -o "$backend" known-work instructions 50000000
		expect_status 0
		expect_no_match stderr 'cpu-clock'
		expect_match stderr 'wrote (49|50) samples'
	done
}

test_stacks_after_an_exec() {
	for backend in $backends; do
		run pfmon record --backend="$backend" -g -e cycles,instructions -c 1000000 \
			sh -c 'exec known-work instructions 30000000'
		expect_status 0
		pfmon report --format=folded >folded
		expect_match folded '__libc_start_main;.* (29|30)$'
	done
}

test_regions_have_counters_of_their_own() {
	for backend in $backends; do
		run pfmon record --backend="$backend" -e cycles,instructions -c 1000000 \
			named-work +r loop=20000000 -r
		expect_match stderr 'wrote 20 samples, 1 region or mark'
		view regions
		expect_json view.json '.rows[0].instructions | . >= 20000000 and . < 20010000'
	done
}

test_regions_never_take_counters_from_sampling() {
	for backend in $backends; do
		run pfmon record --backend="$backend" -e "cycles,$(repeated 5 instructions)" -c 1000000 \
			named-work times=100 +r loop=1000000 -r
		expect_status 0
		# Now and then their trial of the free counters costs it one turn, of 4 ms.
		if [ "$backend" = perf_event ] && grep -Eq 'sampled for only 9[5-9]%' stderr; then
			expect_match stderr 'wrote (9[5-9]|100) samples, 100 regions'
		else
			expect_match stderr 'wrote 10[01] samples, 100 regions'
		fi
	done
}

test_time_without_a_counter_is_told() {
	run pfmon record --backend=perf_event -e cycles,instructions -c 1000000 \
		perf stat -e "{$(repeated 6 instructions)}" known-work instructions 200000000
	expect_status 0
	expect_match stderr '^pfmon: cycles was sampled for only [4-7][0-9]% of the time \(multiplexed\)$'
	pfmon report >said 2>&1
	expect_match said 'cycles was sampled for only'
}

test_too_many_events() {
	expect_record_refusal 'at once' -e "$(repeated 9 instructions)"
}

run_tests "$@"
