#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Regions and marks, with software events, which any machine has.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# count_regions STEP...: leaves the JSON in stderr.
count_regions() {
	run pfmon --regions"${scope:-}" -e page-faults:u --format=json named-work "$@"
}

# expect_region NAME JQ-EXPRESSION
expect_region() {
	expect_json stderr ".regions[] | select(.region == \"$1\") | $2"
}

# expect_faults NAME INCLUSIVE EXCLUSIVE: first calls fault in a few pages of code and heap.
expect_faults() {
	expect_region "$1" "(.counts[0] | .status == \"exact\" and .value >= $2 and .value < $2 + 20) and
		(.self_counts[0] | .value >= $3 and .value < $3 + 20)"
}

test_regions_are_idle_until_turned_on() {
	run named-work -never-begun + children
	expect_eq "$(cat stdout)" "0 children"
	expect_empty stderr
	run env PMU_REGIONS=0 named-work -never-begun
	expect_empty stdout
	run pfmon -e page-faults:u --format=json named-work -never-begun
	expect_empty stdout
	expect_json stderr 'has("regions") | not'
}

test_inclusive_and_exclusive() {
	count_regions times=3 +outer faults=100 +inner faults=200 -inner faults=50 -outer faults=400
	expect_status 0
	expect_empty stdout
	expect_json stderr '[.regions[] | .region, .calls] == ["outer", 3, "inner", 3]'
	expect_faults outer 1050 450
	expect_faults inner 600 600
	expect_json stderr '.regions as [$o, $i] | $i.total_ns > 0 and $i.self_ns == $i.total_ns and
		$o.total_ns == $o.self_ns + $i.total_ns'
	expect_json stderr '.counts[0].value > 2250 and .note == null'
}

test_recursion_is_counted_once() {
	count_regions +f faults=100 +f faults=100 -f -f
	expect_region f '.calls == 2'
	expect_faults f 200 200
}

test_each_thread_counts_its_own() {
	count_regions +main threads=4 +work faults=100 -work
	expect_region work '.calls == 4 and .threads == 4 and .tid == null'
	expect_faults work 400 400
	run pfmon --regions --per-thread -e page-faults:u --format=json \
		named-work threads=3 +work faults=100 -work
	expect_json stderr '[.regions[].tid] | unique | length == 3'
	expect_faults work 100 100
}

test_a_region_can_count_the_whole_process() {
	count_regions +library worker=500 -library
	expect_faults library 0 0
	scope='=process'
	count_regions +library worker=500 -library
	expect_faults library 500 500
}

test_marks() {
	count_regions '!step=1' '!step=-9223372036854775808'
	expect_json stderr '.regions == [] and (.marks[] | .mark == "step" and .calls == 2)'
	expect_match stderr '"last_value": -9223372036854775808'
}

test_an_unmatched_end_spoils_nothing() {
	count_regions +outer faults=100 -typo faults=100 -outer -outer
	expect_eq "$(grep -c '^ENOENT: no region .* is open' stdout)" 2
	expect_region typo '.calls == 0 and .unmatched_ends == 1'
	expect_region outer '.calls == 1 and .unmatched_ends == 1'
	expect_faults outer 200 200
}

test_overlapping_regions_keep_their_counts() {
	count_regions +a faults=100 +b faults=200 -a faults=400 -b
	expect_match stdout "^EILSEQ: region 'a' has ended with 'b' still open"
	expect_region a '.overlaps == 1'
	expect_faults a 300 100
	expect_faults b 600 600
}

test_a_forgotten_end_spoils_no_later_call() {
	count_regions +leak faults=400 +leak faults=100 -leak
	expect_region leak '.calls == 1 and .unfinished == 1'
	expect_faults leak 100 100
}

test_bad_names() {
	count_regions + "+$(printf '%01024d' 0)" "!$(printf '%01023d' 0)=1"
	expect_eq "$(cut -d: -f1 stdout | xargs)" "EINVAL ENAMETOOLONG"
	expect_json stderr '(.marks[0].mark | length) == 1023 and (.note | test("^2 calls"))'
}

test_names_stay_text() {
	name=$(printf '=a"b,\033[2J\377')
	run pfmon --regions -e page-faults:u named-work "+$name" "-$name"
	expect_match stderr '^# region =a"b,\\x1b\[2J\\xff: 1 call, '
	run pfmon --regions -e page-faults:u --format=csv named-work "+$name" "-$name"
	expect_match stderr ",\"'=a\"\"b,\\\\x1b"
	count_regions "+$name" "-$name"
	expect_json stderr '.regions[0].region == "=a\"b,\u001b[2J\ufffd"'
}

test_text_and_csv() {
	set -- named-work -stray '!m=-7' +open threads=2 +r faults=100 -r
	run pfmon --regions -e page-faults:u "$@"
	expect_match stderr '^# region stray: 0 calls; 1 unmatched end$'
	expect_match stderr '^# region open: 0 calls; left out: 1 unfinished call$'
	expect_match stderr '^# region r: 2 calls on 2 threads, [0-9.]+ s, self [0-9.]+ s$'
	expect_match stderr '^ *2[01][0-9] page-faults:u # self: 2[01][0-9]$'
	expect_match stderr '^# mark m: 1 time, last value -7$'
	run pfmon --regions -e page-faults:u --format=csv "$@"
	expect_eq "$(awk -F, '{ print NF }' stderr | sort -u | wc -l)" 1 "kinds of line"
	expect_match stderr ',region,calls,total_ns,self_ns,.*,self_value,self_status,mark,marks,last_value$'
	expect_match stderr '^page-faults:u,2[01][0-9],.*,r,2,[0-9]+,[0-9]+,2,0,0,0,2[01][0-9],exact,,,$'
	expect_match stderr '^,.*,m,1,-7$'
}

test_a_full_ring_waits() {
	count_regions threads=3 times=20000 +r -r
	expect_region r '.calls == 60000'
}

test_many_short_threads() {
	count_regions times=100 threads=10 +r -r
	expect_region r '.calls == 1000 and .threads == 1000'
}

test_children_have_their_own_regions() {
	for fork in fork raw-fork; do
		count_regions +before "$fork" +after faults=100 -after -before
		expect_status 0
		expect_empty stdout
		expect_region before '.calls == 1 and .unmatched_ends == 0'
		expect_region after '.calls == 2'
		expect_faults after 200 200
	done
	run pfmon --regions -e page-faults:u --format=json sh -c 'named-work +r -r; named-work +r -r'
	expect_region r '.calls == 2'
}

test_signal_handlers_spoil_nothing() {
	count_regions +r -r signals times=20000 +r -r
	expect_status 0
	expect_region r '.calls == 20001 and .unmatched_ends == 0'
}

test_a_crash_keeps_what_had_ended() {
	count_regions +whole -whole +cut crash
	expect_status 137
	expect_region whole '.calls == 1'
	expect_region cut '.calls == 0 and .unfinished == 1'
}

test_a_damaged_ring_is_reported() {
	count_regions +r -r scribble
	expect_status 0
	expect_json stderr '.note | test("overwrote its ring")'
}

test_the_program_outlives_its_collector() {
	pfmon --regions -e page-faults:u named-work +r -r kill-parent times=20000 +r -r 2>&1 | cat >out
	expect_eq "$(cat out)" "EPIPE: the collector has ended, so regions are off from now on"
}

test_a_program_without_regions_is_noted() {
	run pfmon --regions -e page-faults:u true
	expect_status 0
	expect_match stderr '^# the program used no region or mark'
}

test_a_low_file_limit_kills_nobody() {
	# shellcheck disable=SC2016 # For the inner shell.
	run sh -c 'ulimit -f 100; exec pfmon --regions -e page-faults:u named-work +r'
	expect_status 0
	expect_match stdout "^EFBIG: .*ulimit -f"
}

test_the_environment_turns_them_on() {
	export PMU_REGIONS=1 PMU_EVENTS=page-faults:u PMU_FORMAT=json
	run named-work +r faults=100 -r fork +r -r children
	expect_status 0
	expect_eq "$(sort -u stdout)" "0 children"
	expect_region r '.calls == 3'
	expect_faults r 100 100
	run env PMU_OUTPUT=out.json named-work +r -r
	expect_empty stderr
	expect_json out.json '.regions[0].calls == 1'
}

test_its_own_collector_reports_a_crash() {
	PMU_REGIONS=1 PMU_EVENTS='' named-work +r -r crash 2>&1 | cat >out
	expect_match out '^# region r: 1 call, '
}

test_mistakes_in_the_environment_cost_no_run() {
	run env PMU_REGIONS=yes PMU_EVENTS=no-such-event PMU_FORMAT=xml PMU_OUTPUT=no/file named-work +r -r
	expect_status 0
	expect_match stderr "cannot count 'yes'"
	expect_match stderr "'xml'"
	expect_match stderr "cannot write to 'no/file'"
	expect_match stderr '^# region r: 1 call, '
	expect_match stderr "times but no counts: .*'no-such-event'"
	run env PMU_REGIONS=1 PATH=/none "$(command -v named-work)" +r -r
	expect_status 0
	expect_eq "$(grep -c '^EPIPE: .*put pfmon on PATH' stdout)" 1
}

test_a_scope_in_cxx_ends_with_an_exception() {
	cat >scope.cc <<-'END'
		#include <pmu/pmu.h>
		static void fail() { PMU_REGION("thrower"); throw 1; }
		int main() { PMU_REGION("main"); try { fail(); } catch (int) {} }
	END
	build=$(dirname "$(command -v pfmon)")
	run c++ -O2 -Wall -Werror -I"$(dirname "$0")/../../include" scope.cc -L"$build" -lpmu -o scope
	expect_status 0
	# The library finds the pfmon beside it.
	run env PATH=/none LD_LIBRARY_PATH="$build" PMU_REGIONS=1 PMU_FORMAT=json ./scope
	expect_json stderr '[.regions[] | .calls, .overlaps] == [1, 0, 1, 0]'
}

test_refusals() {
	expect_refusal 'choose thread or process' --regions=all
	expect_refusal 'contradict' --regions --repeat=2
	expect_refusal 'contradict' --regions --multi-pass
	expect_refusal 'contradict' --regions --print-interval=10
	expect_refusal 'PMU_REGIONS=1' --regions -p $$
	expect_refusal 'is for libpmu' --collect-for-parent 0
}

run_tests "$@"
