#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Sampling finds known work where it is: through each of the module's drivers, and perf_event.
#
# QEMU 7.2 raises a general counter's overflow only when something else enters the kernel.
# Its cycle counter is punctual, and counts one for each instruction. So these sample
# cycles, or have samples of cycles bring those of instructions on time.
#
# Machines: exact (exact-hosted)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# sample OPTION...: through the module, 70 M instructions in one function and 30 M in another.
sample() {
	run pfmon --backend=perfmon -o - "$@" two-shares instructions 70000000 30000000
	expect_status 0
}

# expect_shares BACK-END
expect_shares() {
	run pfmon record --backend="$1" -e instructions:u,cycles:u -c 1000000,50000 \
		two-shares instructions 70000000 30000000
	expect_status 0
	run pfmon report -e instructions:u --format=json
	expect_json stdout '[.rows[] | [.function, .samples]] ==
		[["first_share", 70], ["second_share", 30]]'
}

# column NUMBER: prints the distinct values in that column of the output, in decimal.
column() {
	awk -v n="$1" '{ print $n }' stdout | xargs printf '%d\n' | sort -nu
}

test_seventy_and_thirty_through_the_module() {
	expect_shares perfmon
}

test_seventy_and_thirty_through_perf_event() {
	expect_shares perf_event
}

test_seventy_and_thirty_in_the_histogram() {
	sample -e cycles --long-smpl-periods=1000000 --smpl-per-function
	expect_match stdout '^ +70 +70.00% +70.00% 0x[0-9a-f]+ first_share<'
	expect_match stdout '^ +30 +30.00% +100.00% 0x[0-9a-f]+ second_share<'
}

test_random_periods_only_lengthen() {
	sample -e cycles --long-smpl-periods=1000000 --smpl-periods-random=0xffff:5 \
		--smpl-module=compact
	expect_between "$(column 9 | wc -l)" 80 100 "different periods"
	expect_between "$(column 9 | head -n 1)" 1000000 1065535 "the shortest"
	expect_between "$(column 9 | tail -n 1)" 1000000 1065535 "the longest"
}

test_companions_run_on_unless_they_are_reset() {
	set -- -e instructions,cycles --long-smpl-periods=,1000000
	sample "$@" --smpl-module=compact
	expect_eq "$(column 7)" 1 "the sampled event"
	expect_between "$(column 10 | tail -n 1)" 99000000 101000000 "the last count"
	sample "$@" --smpl-module=compact --reset-non-smpl
	expect_between "$(column 10 | head -n 1)" 950000 1050000 "the least count"
	expect_between "$(column 10 | tail -n 1)" 950000 1050000 "the greatest count"
	sample "$@" --smpl-module=detailed
	expect_eq "$(grep -Ec '^	PMD0 +: 0x[0-9a-f]{16}$' stdout)" 100
}

test_blocking_loses_no_sample() {
	sample -e cycles --long-smpl-periods=50000 --smpl-entries=1 --overflow-block
	expect_match stdout '^# total samples +: 200[0-9]$'
	expect_match stdout '^# total buffer overflows : 0$'
}

run_tests "$@"
