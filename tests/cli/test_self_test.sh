#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon --self-test: its findings, their fixes, and its exit status.
#
# Machines: host exact (bare mixed)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

need_module() {
	[ -e /dev/perfmon ] || skip "this needs the module"
}

expect_passed() {
	expect_status 0
	expect_match stdout '^Passed'
	expect_no_match stdout '^WRONG'
	expect_empty stderr
}

expect_nothing_counted() {
	expect_status 1
	expect_match stdout '^Failed: nothing can be counted'
}

test_every_topic_has_a_line() {
	need_root
	run pfmon --self-test
	expect_passed
	for topic in pmu module watchdog seccomp 'user level' 'kernel level' system-wide \
		descriptors 'locked memory'; do
		expect_match stdout "^(ok|note) +$topic  "
	done
	expect_match stdout '^ok +perf_event +page faults: counted 250 of 250$'
}

test_no_pmu_is_a_finding() {
	need_root
	! pfmon -I | grep -q '^core type' || skip "this machine has a PMU"
	run pfmon --self-test
	expect_passed
	expect_match stdout '^note +pmu +.*no PMU.*(hypervisor|dmesg)'
	expect_no_match stdout modprobe
}

test_the_loop_is_counted_on_each_core_type_and_back_end() {
	in_guest || skip "only an emulator counts the same each time"
	backends=perf_event
	[ ! -e /dev/perfmon ] || backends="$backends perfmon"
	types=$(pfmon -I | sed -n 's/^core type *: //p')
	[ -n "$types" ] || fail "there is no core type"
	run pfmon --self-test
	expect_passed
	for backend in $backends; do
		for type in $types; do
			expect_match stdout "^ok +$backend +instructions on $type: counted 1000000 of"
		done
	done
}

test_an_absent_module_is_a_finding_unless_it_is_asked_for() {
	{ in_guest && [ ! -e /dev/perfmon ]; } || skip "this needs a PMU and no module"
	run pfmon --self-test
	expect_passed
	expect_match stdout '^note +module +.*not loaded.*modprobe'
	run pfmon --self-test --backend=perfmon
	expect_nothing_counted
}

test_an_inaccessible_module_is_named() {
	need_module
	at_paranoid_level 2
	run as_user './pfmon --self-test'
	expect_passed
	expect_match stdout '^note +module +/dev/perfmon has mode 0600'
}

test_held_counters_are_named() {
	need_module
	run pfmon --system-wide -o counts -e cycles,instructions pfmon --self-test
	expect_passed
	expect_match stdout '^note +counters +.*others hold 2 of'
}

test_each_scope_has_its_own_fix() {
	at_paranoid_level 2
	run as_user './pfmon --self-test'
	expect_passed
	expect_match stdout '^ok +user level +.*paranoid at 2'
	expect_match stdout '^note +kernel level +.*CAP_PERFMON.*paranoid=1'
	expect_match stdout '^note +system-wide +.*CAP_PERFMON.*paranoid=0'
}

test_debians_level_leaves_nothing_to_count() {
	in_guest || skip "this needs Debian's kernel"
	at_paranoid_level 3
	run as_user './pfmon --self-test'
	expect_nothing_counted
	expect_match stdout '^note +user level +.*CAP_SYS_ADMIN.*paranoid=2'
}

test_seccomp_is_named() {
	run without-perf-event pfmon --self-test --backend=perf_event
	expect_nothing_counted
	expect_match stdout '^note +seccomp +a seccomp filter blocks.*allow it'
	expect_no_match stdout paranoid
}

test_only_the_hard_limit_on_descriptors_matters() {
	need_root
	run sh -c 'ulimit -Sn 8 && exec pfmon --self-test'
	expect_passed
	expect_match stdout '^ok +descriptors'
	run sh -c 'ulimit -n 60 && exec pfmon --self-test'
	expect_match stdout '^note +descriptors +the hard limit is 60.*ulimit'
}

test_too_little_locked_memory_is_named() {
	in_guest || skip "this changes a setting of the kernel"
	allowance=/proc/sys/kernel/perf_event_mlock_kb
	before=$(cat $allowance)
	echo 8 >$allowance
	run sh -c 'ulimit -l 0 && exec pfmon --self-test'
	echo "$before" >$allowance
	expect_match stdout '^note +locked memory +only 8 KiB.*mlock_kb=516'
}

test_a_report_that_cannot_be_written_is_a_failure() {
	run pfmon --self-test -o /dev/full
	expect_status 125
}

run_tests "$@"
