#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# A program behaves as if alone with all that the tracer can do, and with its libraries traced too.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

ways=${TRACE_WAYS:-plain:patch}

# play_all PFMON-TRACE-OPTION...
play_all() {
	for play in jumps:longjmp jumps:contexts jumps:backtrace exceptions:throw exceptions:nested \
		exceptions:threads tasks:signals tasks:timer-signals tasks:jumping-handler \
		tasks:threads tasks:fork tasks:exec tasks:spawn tasks:dlopen tasks:descriptors \
		tasks:busy-forks tasks:first-thread-ends tasks:overflow \
		registers:scalars registers:vectors registers:scratch registers:thread-state; do
		in_every_way expect_as_if_alone "${play%:*}" "${play#*:}" trace -o trace "$@"
		expect_match trace main
	done
}

test_with_arguments_and_results() {
	play_all -v
}

test_with_memory_and_leaks() {
	play_all -m -l
}

test_with_libraries() {
	play_all -g all
}

run_tests "$@"
