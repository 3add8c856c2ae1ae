#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The command behaves as if it ran alone.
#
# Machines: host exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# expect_same SET-UP COMMAND: after SET-UP, COMMAND prints the same with pfmon as without.
expect_same() {
	sh -c "$1 $2" >alone || fail "cannot run: $1 $2"
	sh -c "$1 pfmon -o counts -t 100 $2" >counted || fail "cannot count: $1 $2"
	[ -s alone ] || fail "no output from: $2"
	expect_eq "$(cat counted)" "$(cat alone)" "$2"
}

test_exit_status() {
	run pfmon --format=json sh -c 'exit 7'
	expect_status 7
	expect_json stderr '.exit_status == 7 and .signal == null'
}

test_death_by_signal() {
	run pfmon --format=json sh -c 'kill -SEGV $$'
	expect_status 139
	expect_json stderr '.exit_status == 139 and .signal == 11 and (.counts | length > 0)'
}

test_missing_command() {
	run pfmon no-such-command
	expect_status 127
	expect_eq "$(wc -l <stderr)" 1 "lines"
	expect_match stderr "'no-such-command': command not found"
	run pfmon ./no-such-command
	expect_status 127
	touch program
	run pfmon program
	expect_status 127
	expect_match stderr "try './program'"
}

test_command_that_cannot_run() {
	echo '#!/no/such/shell' >script
	run pfmon ./script
	expect_status 126
	expect_match stderr "cannot run './script': permission denied"
	chmod +x script
	run pfmon ./script
	expect_status 126
	expect_match stderr "interpreter is missing"
}

test_descriptors() {
	expect_same 'exec 7</dev/null;' 'ls /proc/self/fd'
	expect_same 'exec <&-;' 'ls /proc/self/fd'
	expect_same 'echo input |' 'cat'
}

test_limits_and_environment() {
	expect_same 'ulimit -Sn 50;' 'cat /proc/self/limits'
	expect_same 'LC_ALL=de_DE.UTF-8' 'env'
}

test_signal_mask_and_dispositions() {
	show='grep -E "^Sig(Blk|Ign)" /proc/self/status'
	expect_same '' "$show"
	expect_same 'with-odd-signals' "$show"
	expect_no_match alone ':[[:space:]]*0+$'
}

test_exit_status_survives_an_ignored_sigchld() {
	run with-odd-signals pfmon sh -c 'exit 7'
	expect_status 7
}

test_a_daemon_is_not_waited_for() {
	run pfmon sh -c 'sleep 60 & echo $! >pid'
	expect_status 0
	kill "$(cat pid)" || fail "the daemon is gone"
}

run_tests "$@"
