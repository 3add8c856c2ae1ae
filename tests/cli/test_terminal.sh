#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Keys pressed on a terminal.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# type_at KEYS READY COMMAND: runs COMMAND on a terminal, and types once READY is on the screen.
type_at() {
	command -v script >/dev/null || skip "script(1) is not installed"
	{
		eventually grep -qs "$2" screen
		printf '%b' "$1"
		eventually test -e status
	} | SHELL=/bin/sh script -qfc "trap : INT; $3; echo \$? >status" screen >/dev/null
	status=$(cat status)
}

test_ctrl_c_reaches_the_command_once() {
	# pfmon is stopped until the first has been handled, so that two could not merge.
	cat >program <<-'END'
		trap 'echo interrupt >>interrupts' INT
		kill -STOP $PPID
		echo ready
		until [ -e interrupts ]; do sleep 0.01; done
		kill -CONT $PPID
		sleep 0.3
	END
	type_at '\003' ready 'pfmon sh program'
	expect_status 0
	expect_eq "$(cat interrupts)" interrupt
	expect_match screen ' page-faults'
}

test_ctrl_c_reaches_a_command_in_another_group() {
	echo 'echo ready; exec sleep 10' >program
	type_at '\003' ready 'pfmon setsid sh program'
	expect_status 130
	expect_match screen ' page-faults'
}

test_enter_ends_system_wide_counting() {
	need_root
	type_at '\n' 'press ENTER' 'pfmon --system-wide -e page-faults'
	expect_status 0
	expect_match screen '^CPU[0-9]+ +[0-9]+ page-faults'
}

run_tests "$@"
