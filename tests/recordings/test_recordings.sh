#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Recordings of each version of the format stay readable. Never make one again: add another.
# version-1.data comes from the arm64 guest, through perf_event:
#
#	pfmon record -g -e page-faults:u,instructions -c 10,0 -- named-work \
#		+setup faults=100 -setup threads=2 times=3 \
#		+solve loop=7000000 +step faults=50 loop=3000000 -step '!residual=-5' -solve
#
# calls-1.data, from make-recording, has every kind of record of --calls and --heap.
# Likewise mem-1.data has those of --mem, waits-1.data those of --sync and of declared uses, and
# mpi-1.data.rank* those of --mpi. compat/test_stored.sh checks all their records and views.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

recordings=$(cd "$(dirname "$0")" && pwd)

# view OPTION...
view() {
	run pfmon report "$recordings/version-1.data" --strict --format=json "$@"
	expect_status 0
	expect_json stdout '.integrity == "complete"'
}

test_it_says_where_it_was_made() {
	view --view=summary
	expect_json stdout '.rows | INDEX(.item) | .architecture.value == "aarch64" and
		.backend.value == "perf_event" and .samples.number == 48'
	expect_json stdout '[.rows[] | select(.item == "total") | .number] == [494, 60480755]'
}

test_its_samples_have_names_without_the_binaries() {
	view --view=profile
	expect_json stdout '.rows[0] | .function == "take_steps" and .samples == 40'
	view --by=thread
	expect_json stdout '[.rows[].samples] == [16, 16, 16]'
}

test_its_samples_have_stacks() {
	view --view=stacks
	expect_json stdout '[.rows[] | select(.stack | endswith(";main;take_steps")).samples] == [10]'
	expect_json stdout '[.rows[] | select(.stack | startswith("[cut]")).samples] == [2]'
}

test_its_regions_and_marks_have_their_counts() {
	view --view=regions
	expect_json stdout '[.rows[] | [.region, .calls, .["page-faults:u"], .instructions]] | sort ==
		[["setup", 1, 101, 4022], ["solve", 6, 300, 60033664], ["step", 6, 300, 18012780]]'
	view --view=marks
	expect_json stdout '[.rows[] | [.mark, .calls, .last_value]] == [["residual", 6, -5]]'
}

test_calls_keep_their_instances_values_and_blocks() {
	run pfmon report "$recordings/calls-1.data" --view=trace -v -l
	expect_status 0
	expect_match stdout '^    Node#1\(root\).Node::grow<int> \(1\) size=3$'
	expect_match stdout '^    \+1 Node \(40 B\)$'
}

test_memory_has_its_regions_and_nodes() {
	run pfmon report "$recordings/mem-1.data" --format=json
	expect_json stdout '[.rows[] | [.region, .accesses, .node, .home, .first_node]] ==
		[["grid", 900, 1, 0, 0], ["main (app.c:3)", 100, 0, 0, null]]'
}

run_tests "$@"
