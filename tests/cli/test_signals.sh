#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Signals and time-outs, and what is left after them.
#
# Machines: host (exact smp)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# Without the module there is nothing to look at.
has_sessions() {
	[ ! -e /proc/perfmon ] || grep -Eq "^proc_sessions +: $1\$" /proc/perfmon
}

# Sets $pfmon and $command.
start_sleeper() {
	pfmon --format=json -o counts.json sh -c 'echo $$ >pid; exec sleep 60' &
	pfmon=$!
	eventually test -s pid
	command=$(cat pid)
	has_sessions '[1-9][0-9]*' || fail "the module shows no session"
}

test_sigterm_is_passed_on() {
	start_sleeper
	kill -TERM "$pfmon"
	wait_for "$pfmon"
	expect_status 143
	expect_json counts.json '.signal == 15 and .counts[0].value > 0'
	has_ended "$command" || fail "the command was left running"
}

test_sigint_is_passed_on_and_may_be_handled() {
	# shellcheck disable=SC2016 # For the inner shell.
	run pfmon sh -c 'trap "exit 9" INT; kill -INT $PPID; for i in $(seq 99); do sleep 0.1; done'
	expect_status 9
	expect_match stderr ' page-faults'
}

test_a_stopped_command_has_not_ended() {
	start_sleeper
	kill -STOP "$command"
	eventually grep -q '^State:.*stopped' "/proc/$command/status"
	kill -CONT "$command"
	kill -HUP "$pfmon"
	wait_for "$pfmon"
	expect_status 129
	expect_json counts.json '.signal == 1'
}

test_a_killed_command_leaves_nothing() {
	start_sleeper
	kill -KILL "$command"
	wait_for "$pfmon"
	expect_status 137
	expect_json counts.json '.signal == 9 and .counts[0].value > 0'
	eventually has_sessions 0
}

test_a_killed_pfmon_leaves_only_the_command() {
	start_sleeper
	kill -KILL "$pfmon"
	wait_for "$pfmon"
	eventually has_sessions 0
	! has_ended "$command" || fail "the command died with pfmon"
	kill "$command"
}

test_a_held_command_never_runs_if_pfmon_is_killed() {
	# Opening a FIFO with no reader stops pfmon just short of the release.
	mkfifo fifo
	for signal in KILL TERM; do
		pfmon -o fifo touch started &
		pfmon=$!
		eventually has_child "$pfmon"
		eventually has_sessions '[1-9][0-9]*'
		held=$(children_of "$pfmon")
		kill -$signal "$pfmon"
		eventually has_ended "$held"
		[ ! -e started ] || fail "the command ran after SIG$signal"
		eventually has_sessions 0
	done
}

test_the_timeout_ends_the_command() {
	run pfmon --format=json -t 0.25 sleep 60
	expect_status 143
	expect_between "$(jq .elapsed_ns stderr)" 250000000 5000000000
}

test_the_timeout_ends_a_command_that_ignores_sigterm() {
	trap '' TERM
	run pfmon --format=json -t 0.1 sleep 60
	expect_status 137
	expect_between "$(jq .elapsed_ns stderr)" 100000000 1099999999 "time, without the grace"
}

run_tests "$@"
