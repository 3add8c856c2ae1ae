#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host (smp)
#
# A program whose functions are trapped still has SIGTRAP to itself.

TRACE_WAYS=plain:trap
# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

test_it_may_be_caught_or_ignored() {
	in_every_way expect_scenario traps handlers look=4
}

test_the_programs_own_breakpoints() {
	in_every_way expect_scenario traps breakpoints look=4 on_breakpoint=3
}

test_it_may_be_blocked_and_awaited() {
	in_every_way expect_scenario traps masks look=4 in_thread=2
}

test_handlers_that_run_under_a_waits_mask() {
	in_every_way expect_scenario traps waits look=4
}

test_a_timers_thread_which_blocks_everything() {
	in_every_way expect_scenario traps timers on_timer=10 look=10
}

test_it_still_kills() {
	in_every_way expect_scenario traps deaths look=4
}

test_it_stays_blocked_across_exec() {
	in_every_way expect_scenario traps exec look=1
}

run_tests "$@"
