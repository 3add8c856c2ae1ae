#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record --mem: the choice of a source, whole families, and beside the other sources.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/heap.sh
. "$(dirname "$0")/heap.sh"

workloads=$(cd "$(dirname "$0")/../workloads" && pwd)
family='after_exec=3 in_child=5 in_parent=7'

# arrays COLUMN: prints it for each of touching-family's arrays that has any.
arrays() {
	pfmon report --view=mem --by=region --format=json 2>view.err | jq -r --arg column "$1" '
		[.rows[] | select((.region | test("^(in_parent|in_child|after_exec)$")) and .[$column] > 0)] |
		group_by(.region) | map("\(.[0].region)=\(map(.[$column]) | add)") | join(" ")'
}

build_for_exact_counts() {
	command -v cc >/dev/null || skip "there is no compiler"
	# shellcheck disable=SC2046
	{ cc -g -O1 -c $(pfmon mem --cflags) "$workloads/touching-family.c" -o family.o &&
		cc family.o $(pfmon mem --libs) -o family; } || fail "cannot build it"
}

test_bad_requests_start_nothing() {
	expect_record_refusal "'brusts' is not a source.*exact, hardware, bursts" --mem-source=brusts
	expect_record_refusal "'' is not a source" --mem-source=
	expect_record_refusal '--mem watches a command from its start' --mem -p $$
	expect_record_refusal '--mem watches a command from its start' --mem --system-wide
}

test_mem_needs_a_command() {
	run pfmon mem --by=page
	expect_status 125
	expect_match stderr '^pfmon: nothing to watch: give a command'
	expect_refusal '--cflags and --libs take no command' mem --cflags
}

test_mem_shows_only_the_top_rows() {
	run pfmon mem --source=first-touch --top=2 --format=json -o top.json two-nodes exit
	expect_status 0
	expect_json top.json '[.rows[].region] | sort == ["misplaced", "well_placed"]'
	expect_refusal "'0' is not a number of rows" mem --top=0
}

test_a_source_that_is_lacking_is_not_replaced() {
	echo earlier >pfmon.data
	run pfmon record --mem-source=first-touch true
	expect_status 0
	run without-perf-event pfmon record --mem-source=hardware -o none touch started
	expect_status 125
	expect_match stderr "^pfmon: cannot watch memory with the source 'hardware': ."
	[ ! -e started ] || fail "the command was started"
	[ ! -e none ] || fail "a file was left"
}

test_the_default_counts_accesses_and_keeps_the_status() {
	run pfmon record --mem sh -c 'echo out; exit 7'
	expect_status 7
	expect_eq "$(cat stdout)" out
	expect_match stderr '\((hardware|bursts): [0-9]+ sampled accesses; first-touch: [0-9]+ touches\)'
}

test_touches_follow_fork_and_exec_and_are_not_called_accesses() {
	run pfmon record --mem-source=first-touch touching-family
	expect_status 0
	! grep access stderr || fail "touches were called accesses"
	expect_eq "$(arrays touched_pages)" "$family"
}

test_exact_counts_are_the_default_and_go_with_calls_and_the_heap() {
	build_for_exact_counts
	for others in '' --heap '--sample --calls --heap'; do
		# shellcheck disable=SC2086
		run timeout 60 pfmon record --mem $others ./family
		expect_status 0
		expect_match stderr '\(exact: [0-9]+ accesses'
		expect_eq "$(arrays accesses)" "$family" "with '$others'"
	done
	pfmon report --view=functions >calls 2>&1
	expect_match calls touch
}

test_the_heap_is_the_same_beside_it() {
	record_heap --mem known-heap kinds
	expect_leaks 'fail_to_grow=70 grow=5000 leak_each_kind=11111123 leak_some=300 leak_through_libc=10'
}

has_parent() {
	[ "$(arrays touched_pages)" = in_parent=7 ]
}

test_the_file_can_be_read_while_the_program_runs() {
	pfmon record --mem-source=first-touch -t 60 touching-family wait 2>stderr &
	eventually has_parent
	kill $!
	wait_for $!
	expect_status 143
}

run_tests "$@"
