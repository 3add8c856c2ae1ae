#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Rows per thread, process and exec, and what tracing must not disturb.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

# follow PFMON-ARGUMENT...: counts page faults into counts.json.
follow() {
	run pfmon --format=json -o counts.json -e page-faults "$@"
}

# expect_rows JQ-EXPRESSION: about the array of rows, which are all exact.
expect_rows() {
	expect_json counts.json ".counts | all(.status == \"exact\") and ($1)"
}

expect_four_workers() {
	expect_status 0
	expect_rows 'length == 5 and (map(.tid) | unique | length) == 5 and .[0].value < 200'
	expect_rows '.[1:] | all(.value >= 1000 and .value < 1150)'
}

test_threads() {
	follow --per-thread known-work faults 1000 threads
	expect_four_workers
	expect_rows '(map(.pid) | unique) == [.[0].tid] and all(.command == "known-work")'
}

test_forks_and_execs() {
	for shape in forks exec; do
		follow --follow-all known-work faults 1000 $shape
		expect_four_workers
		# shellcheck disable=SC2016 # It is jq's variable.
		expect_rows '.[0].pid as $parent | .[1:] | all(.pid == .tid and .ppid == $parent)'
	done
}

test_aggregated() {
	for shape in threads forks exec; do
		counted=$(extra_count faults 1000 $shape --follow-all --aggregate-results -e page-faults)
		expect_between "$counted" 3960 4040 "faults of $shape"
	done
}

test_an_ordinary_user() {
	at_paranoid_level 2
	cp "$(command -v known-work)" .
	run as_user './pfmon --format=json -o counts.json -e page-faults:u --per-thread \
		./known-work faults 1000 threads'
	expect_four_workers
}

test_other_births_count_with_their_creator() {
	follow --follow-fork known-work faults 1000 threads
	expect_rows 'length == 1 and .[0].value >= 4000 and .[0].value < 4300'
	follow --follow-pthread known-work faults 1000 forks
	expect_rows 'length == 1 and .[0].value >= 4000 and .[0].value < 4400'
}

test_vfork() {
	follow --follow-vfork odd-family vfork known-work faults 1000
	expect_rows 'map(.command) == ["odd-family", "known-work"] and .[1].value >= 1000'
	follow --follow-fork odd-family vfork known-work faults 1000
	expect_rows 'map(.command) == ["odd-family"] and .[0].value >= 1000'
}

test_exec_renames_or_splits() {
	follow --follow-exec env known-work faults 1000
	expect_rows 'map(.command) == ["known-work"] and .[0].value > 1000'
	follow --follow-exec --exec-split-results env known-work faults 1000
	expect_rows 'map(.command) == ["env", "known-work"] and .[0].tid == .[1].tid'
	expect_rows '.[0].value < 300 and .[1].value >= 1000 and .[1].value < 1150'
}

test_exec_from_a_second_thread() {
	follow --follow-all odd-family thread-exec known-work faults 1000
	expect_status 0
	expect_rows 'map(.command) == ["odd-family", "known-work"] and .[1].value >= 1000'
}

test_exec_patterns() {
	script='known-work faults 1000; known-work faults 3000; exit 0'
	follow --follow-exec='^known-work f.* (3|4)000$' sh -c "$script"
	expect_rows 'map(.command) == ["known-work"] and .[0].value >= 3000 and .[0].value < 3150'
	follow --follow-exec-exclude=3000 sh -c "$script"
	expect_rows 'map(.command) == ["known-work"] and .[0].value >= 1000 and .[0].value < 1150'
	follow --follow-exec=nothing true
	expect_json counts.json '.note | test("no program")'
	expect_refusal "'\(' is not a regular expression" -e page-faults --follow-exec='('
}

test_threads_that_die_as_they_are_born() {
	for _ in 1 2 3 4 5; do
		follow --per-thread odd-family exit-group
		expect_status 7
		follow --per-thread odd-family killed
		expect_status 137
	done
}

test_rows_give_their_descriptors_back() {
	# shellcheck disable=SC2016 # For the inner shell.
	run sh -c 'ulimit -n 32 && exec "$@"' sh pfmon --format=json -o counts.json -e page-faults \
		--follow-fork sh -c 'for i in $(seq 100); do (:); done'
	expect_rows 'length > 100'
}

test_many_live_threads() {
	follow --per-thread many-threads 300
	expect_status 0
	expect_rows '(map(.tid) | unique | length) == 301'
}

test_exit_statuses() {
	follow --per-thread sh -c 'exit 42'
	expect_status 42
	follow --per-thread ./missing
	expect_status 127
	touch plain
	follow --per-thread ./plain
	expect_status 126
}

test_signals_pass_through() {
	follow --per-thread sh -c 'trap "echo caught" USR1 TRAP; kill -USR1 $$; kill -TRAP $$; kill $$'
	expect_status 143
	expect_eq "$(grep -c caught stdout)" 2
}

# Some of these reach the command before its exec, while pfmon waits for that.
test_signals_from_the_very_start() {
	for _ in 1 2 3 4 5; do
		rm -f counts
		setsid pfmon -o counts -e page-faults --per-thread true &
		until has_ended $!; do
			kill -WINCH -$! 2>/dev/null
		done
		wait_for $!
		expect_status 0
		expect_match counts page-faults
	done
}

test_job_control() {
	pfmon -e page-faults --per-thread sh -c 'echo $$ >pid; kill -STOP $$; touch resumed' &
	eventually test -s pid
	sleep 0.3
	[ ! -e resumed ] || fail "the command did not stay stopped"
	kill -CONT "$(cat pid)"
	wait_for $!
	expect_status 0
	[ -e resumed ]
}

waiter='touch ready; until [ -e go ]; do sleep 0.02; done; touch finished'

test_the_command_outlives_a_killed_pfmon() {
	pfmon -e page-faults --per-thread sh -c "$waiter" &
	eventually test -e ready
	kill -KILL $!
	wait_for $!
	touch go
	eventually test -e finished
}

test_children_outlive_the_command() {
	follow --per-thread sh -c "($waiter) & exit 3"
	touch go
	expect_status 3
	eventually test -e finished
}

test_ptrace_is_refused() {
	run odd-family traced pfmon -e page-faults --per-thread touch started
	expect_status 125
	expect_match stderr 'need ptrace.*ptrace_scope'
	[ ! -e started ]
}

test_instructions_per_thread() {
	[ -e /dev/perfmon ] || skip "this needs the module"
	for backend in perfmon perf_event; do
		for shape in threads forks; do
			run pfmon --format=json -o counts.json --backend=$backend -e instructions \
				--per-thread known-work instructions 20000000 $shape
			expect_rows 'length == 5 and (.[1:] | map(.value - 20000000) |
				all(. >= 0 and . < 5000))'
		done
	done
}

run_tests "$@"
