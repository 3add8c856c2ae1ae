#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Instructions are counted exactly, on both back ends.
#
# Machines: exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
without_random_addresses "$@"

# expect_exact AMOUNT SHAPE EXPECTED
expect_exact() {
	for backend in perfmon perf_event; do
		counted=$(extra_count instructions "$1" "$2" --backend=$backend -e instructions,cycles)
		expect_eq "$counted" "$3" "instructions on $backend"
		expect_json counts.json ".backend == \"$backend\""
	done
}

test_one_thread() {
	expect_exact 1000000 alone 1000000
}

test_past_32_bits() {
	# Its double has as many digits, and is past 2^33.
	expect_exact 4400000000 alone 4400000000
}

# These are long enough for the workers to preempt each other.
test_threads() {
	expect_exact 20000000 threads 80000000
}

test_forks() {
	expect_exact 20000000 forks 80000000
}

test_forks_that_exec() {
	expect_exact 20000000 exec 80000000
}

test_the_back_ends_agree_from_exec_to_exit() {
	set -- -e instructions known-work instructions 1000000
	expect_eq "$(first_count --backend=perfmon "$@")" "$(first_count --backend=perf_event "$@")"
}

test_levels_add_up() {
	for backend in perfmon perf_event; do
		set -- --backend=$backend -e instructions known-work instructions 1000000
		user=$(first_count -u "$@")
		expect_eq "$(first_count "$@")" "$user" "by default"
		kernel=$(first_count -k "$@")
		both=$(first_count -u -k "$@")
		expect_between "$kernel" 10000 100000000 "kernel level on $backend"
		expect_between "$both" $((user + kernel / 2)) $((user + kernel * 2)) "both on $backend"
	done
}

test_system_wide() {
	for backend in perfmon perf_event; do
		# pfmon's own instructions count here too, and their number depends on who
		# is scheduled first. So this is the median of five.
		counted=$(for _ in 1 2 3 4 5; do
			extra_count instructions 10000000 forks --backend=$backend --system-wide \
				-e instructions
		done | sort -n | sed -n 3p)
		expect_between "$counted" 39999000 40001000 "instructions on $backend"
		expect_json counts.json '[.counts[].cpu] == [0]'
	done
}

test_the_module_is_the_default() {
	run pfmon --format=json true
	expect_json stderr '.backend == "perfmon"'
	expect_json stderr '[.counts[:2][].event] == ["cycles", "instructions"]'
	expect_json stderr '.counts[1] | [.core_types[]] == [.value]'
	run env PMU_BACKEND=perf_event pfmon --format=json true
	expect_json stderr '.backend == "perf_event"'
}

test_what_is_listed_can_be_counted() {
	run pfmon -l
	expect_match stdout '^instructions$'
	# There are thousands of tracepoints, so a sample has to do.
	awk '!/^[a-z0-9_-]+:/ || NR % 200 == 0' stdout >events
	while read -r event; do
		run pfmon -e "$event" true
		expect_status 0
	done <events
}

test_info_shows_the_counters() {
	run pfmon -I
	expect_match stdout '^back end +: perfmon$'
	expect_match stdout 'implemented counters +: 6 general, 1 fixed \(0x10000003f\)$'
}

test_an_event_that_the_cpu_lacks() {
	for backend in perfmon perf_event; do
		expect_refusal "'cache-misses'.*PMU.* lacks" --backend=$backend -e instructions,cache-misses
	done
}

test_no_free_counter() {
	six=instructions,instructions,instructions,instructions,instructions,instructions
	for backend in perfmon perf_event; do
		# This would fit, but for the system-wide session around them.
		run pfmon -o counts --system-wide -e $six \
			pfmon --backend=$backend -e instructions touch started
		expect_status 125
		expect_match stderr '^pfmon: .*no counter is free'
		[ ! -e started ] || fail "the command was started on $backend"
	done
}

run_tests "$@"
