#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# pfmon trace: its lines, its options, where they go, and MPI's ranks.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

here=$(cd "$(dirname "$0")" && pwd)
built=$(mktemp -d) || exit
trap 'rm -rf "$built"' EXIT
model=$built/model
g++ -g -pthread "$here/programs/model.cc" -o "$model" || exit

trace_model() {
	run timeout 60 pfmon trace "$@" </dev/null
}

# expect_calls FILE: its lines, but for the comments, are those on standard input.
expect_calls() {
	expect_eq "$(grep -v '^#' "$1")" "$(cat)" "the calls in $1"
}

test_calls_are_labelled_and_the_command_keeps_its_output() {
	trace_model --depth=2 "$model" thread
	expect_status 3
	expect_eq "$(cat stdout)" "done" "the output"
	expect_match stderr '^# engine: patch'
	expect_calls stderr <<-EOF
		main
		    Group#1.Group::Group
		    Group#2.Group::Group
		    Group#1(top).System::setup
		    Group#2(aero).System::setup
		    Group#2(aero).System::setup
		[thread 2] scratch
		    scratch
	EOF
	trace_model "$model" child
	expect_match stderr '^\[process 2\] scratch$'
}

test_verbose_traces_compare_unless_they_have_addresses() {
	trace_model -v -o first "$model"
	trace_model -v -o second "$model"
	cmp first second || fail "two traces differ"
	expect_match first '^    Group#2\(aero\).System::setup \(2\) size=3$'
	expect_match first '^    <-- Group#2\(aero\).System::setup = 4$'
	trace_model -v --ptrs -o - "$model"
	expect_match stdout 'System::setup @0x[0-9a-f]+ \(2\)'
	expect_match stdout 'name="top" @0x[0-9a-f]+$'
	run pfmon record --calls --arguments "$model"
	run pfmon report --view=trace -v
	expect_eq "$(cat stdout)" "$(cat first)" "the trace of a recording"
}

test_a_report_shows_returns_and_addresses_on_request() {
	run pfmon record --calls --arguments "$model"
	run pfmon report --view=trace
	expect_match stdout '^    Group#2\(aero\).System::setup$'
	expect_no_match stdout '^ *<-- '
	run pfmon report --view=trace --show-returns
	expect_match stdout '^    Group#2\(aero\).System::setup$'
	expect_match stdout '^    <-- Group#2\(aero\).System::setup = 4$'
	run pfmon report --view=trace --ptrs
	expect_match stdout '^    Group#2\(aero\).System::setup @0x[0-9a-f]+$'
}

test_calls_may_be_recorded_without_instances() {
	run pfmon record --calls --no-instances --depth=2 "$model" thread
	expect_status 3
	run pfmon report --view=trace
	expect_calls stdout <<-EOF
		main
		    Group::Group
		    Group::Group
		    System::setup
		    System::setup
		    System::setup
		[thread 2] scratch
		    scratch
	EOF
}

test_memory_and_leaks() {
	trace_model -m -l --depth=2 "$model"
	expect_match stderr '<-- scratch \(time: [0-9.]+ .?s\) \(total: [0-9]+ B\) \(diff: \+24 B\)$'
	trace_model -l "$model"
	tail -n 3 stderr >last
	expect_calls last <<-EOF
		<-- main
		    +3 Part (120 B)
		    +1 at scratch, model.cc:43 (24 B)
	EOF
	trace_model --by=site "$model"
	expect_match stderr '^    \+3 at System::setup, model.cc:34 \(120 B\)$'
}

test_a_crash_keeps_the_trace() {
	trace_model --show-returns "$model" crash
	expect_status 139
	expect_match stderr '<-- Group#2\(aero\).System::setup = 4$'
	expect_match stderr '^<-- main \(unfinished\)$'
	expect_match stderr '^# signal 11 '
}

# The program goes on only once its calls have been seen.
test_calls_show_while_the_program_waits() {
	: >live
	{
		timeout 30 sh -c 'until grep -q Part#3 live; do sleep 0.05; done' && touch seen
	} | timeout 60 pfmon trace -o live "$model" wait >stdout
	[ -e seen ] || fail "nothing showed until the program ended"
}

test_failures() {
	echo precious >kept
	trace_model -g nothing -o kept "$model"
	expect_status 125
	expect_eq "$(cat kept)" precious "the earlier trace"
	trace_model -o missing/file "$model"
	expect_status 125
	expect_empty stdout
	trace_model -o /dev/full "$model"
	expect_status 125
	expect_match stderr 'cannot write the results'
	trace_model ./absent
	expect_status 127
	trace_model -v
	expect_match stderr 'nothing to trace'
	trace_model -r 1 "$model"
	expect_match stderr 'there is no MPI launcher'
	trace_model --by=colour "$model"
	expect_match stderr 'choose from type, site'
}

test_help_lists_the_groups() {
	trace_model -h
	expect_status 0
	expect_match stdout '^  lifetime '
}

test_ranks() {
	command -v mpiexec.mpich >/dev/null || skip "MPICH is not installed"
	# shellcheck source=tests/mpi/launcher.sh
	. "$here/../mpi/launcher.sh"
	trace_model --depth=1 -r 1 -o one -- mpiexec.mpich -n 2 "$model"
	expect_eq "$(echo one*) $(grep -c "done" stdout)" "one 2" "files and ranks"
	echo main | expect_calls one
	trace_model --depth=1 -- mpiexec.mpich -n 2 "$model"
	expect_match stderr '^\[rank 0\] main$'
	expect_match stderr '^\[rank 1\] main$'
	run timeout 60 mpiexec.mpich -n 3 pfmon trace -r 0,2 -o each "$model" </dev/null
	expect_eq "$(echo each*)" "each.rank0 each.rank2" "files"
	trace_model -r 2 -- mpiexec.mpich -n 2 "$model"
	expect_match stderr 'last rank is 1'
}

run_tests "$@"
