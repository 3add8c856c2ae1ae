#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Bursts of steps: what they find, and that the program does not notice them.
# A run's length is set by the steps that it has taken, so load does not matter.
#
# Machines: host (bare)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

# For a thread that cannot count its stops: far longer than the pause between two bursts.
if in_guest; then unstepped_rounds=2000; else unstepped_rounds=30000; fi

# step COMMAND...: it must succeed.
step() {
	run pfmon record --mem --mem-source=bursts -- "$@"
	expect_status 0
	view mem --by=region
}

# sum_of REGION KEY
sum_of() {
	jq "[.rows[] | select(.region == \"$1\") | .$2] | add // 0" view.json
}

# expect_sampled REGION
expect_sampled() {
	[ "$(sum_of "$1" accesses)" -gt 0 ] || fail "no samples in $1: $(cat view.json stderr)"
}

# expect_share REGION PERCENT
expect_share() {
	expect_json view.json "($(sum_of "$1" accesses) * 100 / ([.rows[].accesses] | add) - $2) as \$off |
		\$off > -3 and \$off < 3"
}

test_shares_are_within_3_points() {
	! in_guest || skip "enough steps take too long under emulation"
	# On x86-64 a model looks ahead, so each stop tells far more.
	if [ "$(uname -m)" = x86_64 ]; then stops=600; else stops=40000; fi
	step stepped-work shares ${stops}stops
	expect_share eighty 80
	expect_share fifteen 15
	expect_share four 4
	expect_share one 1
	expect_eq "$(sum_of none accesses)" 0
}

test_runs_that_outlast_the_steps_keep_their_shares() {
	[ "$(uname -m)" = x86_64 ] || skip "without a model this needs a long run"
	step stepped-work runs 600stops
	expect_share eighty 80
	expect_share fifteen 15
}

test_children_threads_and_new_programs_are_followed() {
	step stepped-work family 100stops
	expect_sampled eighty
	expect_eq "$(sum_of eighty writes) $(sum_of four writes)" "0 0" "writes to what is only read"
	[ "$(sum_of one writes)" -gt 0 ] || fail "the child's writes are missing"
}

test_system_calls_are_never_interrupted() {
	step stepped-work calls 300stops
	expect_sampled eighty
}

test_the_programs_sigtrap_and_flags_are_its_own() {
	step stepped-work traps 300stops
}

test_each_signal_arrives_once() {
	step stepped-work signals 300stops
}

test_job_control_works() {
	step stepped-work jobs 200
}

test_atomic_loops_finish_and_add_up() {
	step stepped-work atomics 100stops
}

test_a_thread_that_ignores_sigtrap_is_left_alone() {
	step stepped-work ignoring "$unstepped_rounds"
	expect_match stderr 'bursts were left out.*ignores SIGTRAP'
}

test_a_traced_thread_is_left_alone() {
	step stepped-work traced "$unstepped_rounds"
	expect_match stderr 'bursts were left out.*already being traced'
}

test_a_short_run_has_too_few_samples() {
	step stepped-work shares 50stops
	pfmon report --view=mem >said 2>&1
	expect_match said 'too few samples'
}

test_the_commands_death_is_seen() {
	run pfmon record --mem --mem-source=bursts -- sh -c 'stepped-work shares 50stops; kill -9 $$'
	expect_status 137
}

test_an_ordinary_user_may_step() {
	in_guest || skip "the build directory may be closed to other users"
	at_paranoid_level 2
	chmod 777 .
	as_user 'pfmon record --mem --mem-source=bursts -- stepped-work shares 100stops' 2>stderr
	view mem --by=region
	expect_sampled eighty
}

run_tests "$@"
