#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Time off the CPU, which pfmon record --sync takes from the kernel.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

# Load can move time from asleep to preempted, but never onto the CPU.
test_a_child_that_sleeps_is_off_the_cpu_within_its_own_life() {
	run pfmon record --sync -- sh -c 'sleep 0.2; sleep 0.2; exit 0'
	expect_status 0
	view sync
	expect_json view.json '[.rows[].thread] | sort == ["sh", "sleep", "sleep"]'
	expect_json view.json 'all(.rows[]; .wait_ns == 0 and .off_cpu_ns > 15e7 and
		.off_cpu_ns < .total_ns and .preempted_ns < .off_cpu_ns)'
	expect_json view.json '[.rows | sort_by(.thread)[].total_ns] | .[0] > .[1] + .[2]'
}

test_two_that_share_a_cpu_preempt_each_other() {
	# shellcheck disable=SC2016 # it is the inner shell's
	spin='i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done'
	cpu=$(first_cpu)
	run taskset -c "$cpu" pfmon record --sync -- sh -c "($spin) & ($spin); wait"
	expect_status 0
	view sync
	expect_json view.json '[.rows[] | select(.preempted_ns > .off_cpu_ns / 2)] | length >= 2'
}

# find_switch_event: sets $nth to which call of perf_event_open asks for the switches.
find_switch_event() {
	command -v strace >/dev/null || skip "strace is not installed"
	run strace -v -o calls -e perf_event_open pfmon record --sync -- true
	nth=$(grep '^perf_event_open' calls | grep -n -m1 context_switch=1 | cut -d: -f1)
	rm pfmon.data
}

test_a_refusal_is_explained_and_the_run_goes_on() {
	find_switch_event
	run strace -o calls -e perf_event_open -e inject=perf_event_open:error=EACCES:when="$nth" \
		pfmon record --sync -- true
	expect_status 0
	expect_match stderr 'time off the CPU is not recorded: .*perf_event_paranoid'
	expect_said 'time off the CPU is not recorded'
}

# flood SCRIPT [WRAPPER...]: in the background. SCRIPT runs with pfmon stopped and its ring full.
flood() {
	script=$1
	shift
	taskset -c "$(first_cpu)" "$@" pfmon record --sync -- sh -c \
		"kill -STOP \$PPID; env -u LD_PRELOAD ping-pong 10000; echo \$PPID \$\$ >pids; $script" \
		2>stderr &
	eventually test -s pids
	read -r recorder shell <pids
}

has_loss() {
	pfmon report --view=sync 2>&1 | grep -q 'context switches came faster'
}

expect_one_warning_of_loss() {
	wait_for $!
	expect_status 0
	expect_eq "$(grep -c '^pfmon: context switches came faster.*not exact$' stderr)" 1 warnings
	has_loss || fail "the report does not tell of the loss"
}

# The ring tells of a loss only along with the next record, and here there is none.
test_switches_that_are_lost_at_the_end_are_warned_of() {
	[ "$(uname -r | cut -d. -f1)" -ge 6 ] || skip "this needs Linux 6.0"
	flood exit
	eventually has_ended "$shell"
	kill -CONT "$recorder"
	expect_one_warning_of_loss
}

# Before Linux 6.0, an event that counts its losses is invalid.
test_an_older_kernel_tells_of_losses_in_the_ring() {
	find_switch_event
	flood 'until [ -e go ] || [ ! -e pids ]; do sleep 0.02; done' \
		strace -o calls -e perf_event_open -e inject=perf_event_open:error=EINVAL:when="$nth"
	kill -CONT "$recorder"
	eventually has_loss
	touch go
	expect_one_warning_of_loss
}

test_switches_that_fit_are_all_there() {
	run taskset -c "$(first_cpu)" pfmon record --sync -- ping-pong 500
	expect_status 0
	expect_no_match stderr 'came faster'
	expect_between "$(sed -n 's/^pfmon: wrote 0 waits, \(.*\) context switches.*/\1/p' stderr |
		tr -d ,)" 1000 10000 switches
}

# without_locked_memory COMMAND...: leaves it only what perf_event grants each user, which is
# one ring of half the usual size for each CPU. Other tests' rings must not share that.
without_locked_memory() {
	at_paranoid_level 2
	[ "$(cat /proc/sys/kernel/perf_event_mlock_kb) $(getconf PAGESIZE)" = "516 4096" ] ||
		skip "this needs the default perf_event_mlock_kb, and pages of 4 KiB"
	[ "$(getconf _NPROCESSORS_CONF)" -le 64 ] || skip "so many CPUs have smaller rings anyway"
	copy_pfmon
	run setpriv --reuid=$((60600 + $$ % 500)) --regid=65534 --clear-groups prlimit --memlock=0 "$@"
	expect_status 0
}

test_rings_shrink_to_fit_the_locked_memory() {
	without_locked_memory ./pfmon record --sync -- sleep 0.05
	view sync
	expect_json view.json '.rows | length == 1 and .[0].off_cpu_ns > 0'
}

test_rings_that_cannot_fit_are_explained() {
	without_locked_memory ./pfmon record --sync -o first.data -- \
		env -u LD_PRELOAD ./pfmon record --sync -- sleep 0.01
	expect_match stderr "time off the CPU is not recorded: .*locked memory; raise 'ulimit -l'"
	expect_said 'time off the CPU is not recorded: .*locked memory'
}

test_a_thread_that_outlives_the_recording_waits_to_its_end() {
	mkfifo input
	exec 3<>input
	run pfmon record --sync -- sh -c 'known-waits orphan; sleep 0.1; exit 0' <input 3>&-
	exec 3>&-
	expect_status 0
	expect_match stderr '1 process outlived the recording \(known-waits\)'
	view sync
	expect_json view.json '[.rows[] | select(.waits > 0)] | length == 1 and (.[0] |
		.unfinished == 1 and .semaphore_ns >= 1e8 and .off_cpu_ns >= 1e8 and
		.off_cpu_ns <= .total_ns)'
}

# Its life and the later sleep's do not overlap, so together they fit in the shell's.
test_a_second_thread_ends_when_it_executes_a_program() {
	run pfmon record --sync -- sh -c 'odd-family thread-exec true; sleep 0.2; exit 0'
	expect_status 0
	view sync
	expect_json view.json '[.rows[] | select(.tid != .pid).thread] == ["executor"]'
	expect_json view.json '.rows | map({ (.thread): .total_ns }) | add |
		.executor > 0 and .sleep > 0 and .executor + .sleep < .sh'
}

run_tests "$@"
