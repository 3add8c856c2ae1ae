#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Repeats and warm-ups.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# Takes 1,000 faults the first time, 2,000 the second, and so on.
# shellcheck disable=SC2016 # For the inner shell.
GROWING='echo >>runs; exec known-work faults $(wc -l <runs)000'

test_every_run_is_kept_and_the_mean_is_shown() {
	run pfmon --format=json --repeat=3 --warm-up=1 -e page-faults:u sh -c "$GROWING"
	expect_status 0
	expect_json stderr '.counts[0].runs | map(. / 1000 | floor) == [2, 3, 4]'
	expect_json stderr '.counts[0] | .value == (.runs | add / 3 | round) and .status == "exact"'
}

test_a_metric_is_the_mean_of_each_runs_own() {
	echo 'inverse = 1000000 / page-faults' >mine.metrics
	run pfmon --format=json --repeat=3 -u --metrics=./mine.metrics sh -c "$GROWING"
	expect_status 0
	expect_json stderr '(.counts[0].runs | map(1e6 / .) | add / 3) / .metrics[0].value |
		. > 0.999999 and . < 1.000001'
	expect_json stderr '.metrics[0] | .status == "exact" and .spread > 0'
}

test_runs_with_different_tasks_do_not_add_up() {
	script='[ ! -e ran ] || (:); : >ran'
	run pfmon --repeat=2 --follow-fork -e page-faults:u sh -c "$script"
	expect_status 125
	expect_match stderr 'run 2 had other tasks.*try --aggregate-results'
	rm ran
	run pfmon --repeat=2 --follow-fork --aggregate-results -e page-faults:u sh -c "$script"
	expect_status 0
}

test_each_run_reads_the_whole_input() {
	seq 7 >file
	run pfmon --repeat=3 -e task-clock wc -l <file
	expect_eq "$(xargs <stdout)" '7 7 7'

	seq 7 | pfmon --repeat=2 -e task-clock wc -l >stdout 2>stderr
	expect_match stderr 'standard input is a pipe'
}

test_repeats_stop_at_the_first_failure() {
	# shellcheck disable=SC2016 # For the inner shell.
	run pfmon --format=json --repeat=5 -e task-clock \
		sh -c 'echo >>runs; [ "$(wc -l <runs)" -lt 2 ] || exit 7'
	expect_status 7
	expect_eq "$(wc -l <runs)" 2 runs
	expect_json stderr '(.counts[0].runs | length) == 2 and (.note | test("run 2 of 5"))'
}

test_a_failed_warm_up_ends_it() {
	run pfmon --repeat=2 --warm-up=2 -e task-clock sh -c 'echo >>runs; exit 3'
	expect_status 3
	expect_eq "$(wc -l <runs)" 1 runs
	expect_match stderr 'stopped while warming up'
}

test_exit_statuses_in_every_mode() {
	for mode in --repeat=2 --print-interval=50 --per-thread --no-follow --multi-pass; do
		run pfmon $mode -e task-clock sh -c 'exit 7'
		expect_status 7
		run pfmon $mode -e task-clock sh -c 'kill -SEGV $$'
		expect_status 139
		run pfmon $mode -e task-clock no-such-command
		expect_status 127
	done
}

run_tests "$@"
