#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host (smp)
#
# A traced program behaves as if alone, and each of its calls is counted once.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

test_calls_are_exact() {
	in_every_way expect_scenario jumps plain main=1 leaf=10000 fibonacci=1973
}

test_deep_recursion() {
	in_every_way expect_scenario jumps deep descend=50000 leaf=1
}

check_longjmp() {
	expect_scenario jumps longjmp recover=100 dive=300 leaf=100
	expect_caller leaf 'long_jumps;recover'
}

test_longjmp() {
	in_every_way check_longjmp
}

test_tail_calls() {
	in_every_way expect_scenario jumps tail-calls is_even=5000 is_odd=5000 leaf=1
}

test_swapped_stacks() {
	in_every_way expect_scenario jumps contexts coroutine=2 yield=10 resume=12 leaf=10
}

test_backtrace() {
	in_every_way expect_scenario jumps backtrace look_back=5
}

check_exceptions() {
	expect_scenario exceptions throw catcher=10 guarded=10 thrower=10 clean_up=10 leaf=20
	expect_caller leaf 'throwing;catcher throwing;catcher;rethrower'
}

test_exceptions() {
	in_every_way check_exceptions
}

test_an_exception_within_another() {
	in_every_way expect_scenario exceptions nested compare=1 thrower=2 catcher=1
}

test_threads_that_exit_or_are_cancelled() {
	in_every_way expect_scenario exceptions threads end_thread=2 clean_up=6
}

test_signal_handlers_and_masks() {
	in_every_way expect_scenario tasks signals signal_self=30 on_signal=30 note_signal=30 leaf=10
}

check_timer_signals() {
	expect_as_if_alone tasks timer-signals record --calls
	# shellcheck disable=SC2046 # They are several words.
	expect_calls $(cat tally)
}

test_signals_at_any_moment() {
	in_every_way check_timer_signals
}

check_jumping_handler() {
	expect_scenario tasks jumping-handler jump_out=10 leaf=10
	[ "$(uname -m) $engine" != 'aarch64 instrument-functions' ] ||
		skip "the calls are exact, but this engine misplaces one after a jump; see tracing.md"
	expect_caller leaf 'jumping_handler;work'
}

test_a_handler_that_jumps() {
	in_every_way check_jumping_handler
}

test_threads() {
	in_every_way expect_scenario tasks threads run_thread=55 forget=55 leaf=4510
}

test_fork() {
	in_every_way expect_scenario tasks fork main=1 split=1 work=3 leaf=201
}

test_fork_and_exit_beside_a_busy_thread() {
	in_every_way expect_scenario tasks busy-forks split=10 use_plugin=10 leaf=100
}

test_a_thread_that_outlives_the_first() {
	options='--pattern=@program,@plugin'
	in_every_way expect_scenario tasks first-thread-ends plugin_step=10 leaf=100
}

test_recovery_from_a_stack_overflow() {
	in_every_way expect_scenario tasks overflow leaf=100
}

test_exec() {
	in_every_way expect_scenario tasks exec main=2 leaf=110
}

test_spawn_vfork_and_system() {
	in_every_way expect_scenario tasks spawn spawns=1 brief=2 leaf=201
}

test_dlopen_and_dlclose() {
	options='--pattern=@program,@plugin'
	in_every_way expect_scenario tasks dlopen plugin_start=3 plugin_run=3 plugin_step=30
}

test_a_program_that_closes_its_files() {
	options='--pattern=@program,@plugin'
	in_every_way expect_scenario tasks descriptors leaf=10 plugin_step=10
}

test_scalar_arguments_and_results() {
	in_every_way expect_scenario registers scalars integers=5000 doubles=5000 \
		long_doubles=5000 blocks=5000 variadic=5000
}

test_vector_arguments_and_results() {
	in_every_way expect_scenario registers vectors mix128=5000
}

test_registers_that_a_callee_is_known_to_keep() {
	in_every_way expect_scenario registers scratch frugal=5000
}

test_errno_and_the_floating_point_environment() {
	in_every_way expect_scenario registers thread-state swap_errno=5000
}

test_a_crash_keeps_the_calls_before_it() {
	for ending in fault:139 abort:134 kill:137 exit:7; do
		expected_status=${ending#*:}
		in_every_way expect_scenario jumps "${ending%:*}" last_call=1 leaf=1000
	done
}

run_tests "$@"
