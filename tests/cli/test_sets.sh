#!/bin/sh
# SPDX-License-Identifier: MIT
#
# More events than counters: turns, passes, and refusing anything less than exact.
#
# Machines: exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
without_random_addresses "$@"

backends='perfmon perf_event'
four_counters=--unavailable-pmcs=0x100000030
twelve=$(repeated 12 instructions)

# in_three_sets PFMON-ARGUMENT...: writes counts.json.
in_three_sets() {
	run pfmon --format=json -o counts.json $four_counters -e "$twelve" "$@"
}

test_turns_give_close_estimates() {
	for backend in $backends; do
		in_three_sets --backend="$backend" known-work instructions 600000000
		expect_status 0
		expect_json counts.json '.counts | length == 12'
		expect_json counts.json '.counts[] | .status == "estimated" and .reason == "multiplexed"'
		expect_json counts.json '.counts[] | .value > 588e6 and .value < 612e6'
		expect_json counts.json '.counts[] | .coverage > 0.25 and .coverage < 0.42'
		expect_json counts.json '.counts[] | (.raw / .coverage - .value | fabs) < 10'
	done
}

test_text_shows_what_was_scaled() {
	run pfmon --switch-timeout=0.5 -e instructions -e cycles known-work instructions 40000000
	expect_status 0
	expect_match stderr '^ *[0-9]+ instructions # raw: [0-9]+, coverage: [45][0-9]\.[0-9]%, estimated'
}

test_a_set_that_never_ran() {
	for backend in $backends; do
		# On perf_event, a tick may give the second set a turn.
		in_three_sets --backend="$backend" --switch-timeout=1000 known-work instructions 0
		expect_status 0
		expect_json counts.json '[.counts[] | select(.status == "unavailable")] |
			length >= 4 and all(.value == null and .reason == "never-ran")'
	done
}

test_passes_are_exact() {
	set -- known-work instructions 1000000
	for backend in $backends; do
		alone=$(first_count --backend="$backend" -e instructions "$@")
		in_three_sets --backend="$backend" --multi-pass --strict -e page-faults "$@"
		expect_status 0
		expect_json counts.json '.passes == 3 and all(.counts[]; .status == "exact")'
		expect_json counts.json "[.counts[:12][].value] | unique == [$alone]"
	done
}

test_passes_system_wide() {
	for backend in $backends; do
		in_three_sets --backend="$backend" --multi-pass --system-wide \
			known-work instructions 10000000
		expect_json counts.json '.counts[] |
			.status == "exact" and .cpu == 0 and .value > 10e6 and .value < 11e6'
	done
}

test_software_events_come_from_the_first_pass() {
	in_three_sets --multi-pass -e page-faults sh -c '[ -e ran ] || known-work faults 5000; : >ran'
	expect_between "$(jq '.counts[12].value' counts.json)" 5000 5500
}

test_passes_stop_at_a_failure() {
	in_three_sets --multi-pass sh -c 'echo run; [ ! -e ran ] || exit 7; : >ran'
	expect_status 7
	expect_eq "$(xargs <stdout)" "run run"
	expect_json counts.json '.exit_status == 7 and .note == "stopped after pass 2 of 3"'
	expect_json counts.json '[.counts[] | select(.status == "exact")] | length == 8'
}

test_passes_stop_on_request() {
	# shellcheck disable=SC2016 # The command expands it.
	in_three_sets --multi-pass sh -c 'trap "" TERM; kill $PPID; echo run'
	expect_eq "$(cat stdout)" run
	expect_json counts.json '.passes == 1'
}

test_each_pass_has_the_whole_time_out() {
	in_three_sets --multi-pass -t 0.1 sleep 10
	expect_json counts.json '.passes == 3 and all(.counts[]; .status == "exact")'
}

test_each_pass_starts_alike() {
	seq 5 >file
	{
		read -r _
		in_three_sets --multi-pass wc -l
	} <file
	expect_eq "$(xargs <stdout)" "4 4 4"
	expect_empty stderr

	set -- grep -E '^Sig(Blk|Ign)' /proc/self/status
	in_three_sets --multi-pass "$@"
	expect_eq "$(sort -u stdout)" "$("$@")"
}

test_piped_input_is_pointed_out() {
	seq 5 | in_three_sets --multi-pass wc -l
	expect_match stderr '^pfmon: standard input is a pipe'
	seq 5 | in_three_sets --multi-pass -o - true
	expect_json stdout '.note | test("standard input is a pipe")'
	seq 5 | run pfmon --multi-pass -e instructions wc -l
	expect_no_match stderr pipe
}

test_strict_refuses_turns_before_the_run() {
	for backend in $backends; do
		in_three_sets --backend="$backend" --strict touch started
		expect_status 123
		expect_match stderr '^pfmon: --strict: 3 sets .*--multi-pass'
		[ ! -e started ] || fail "the command was started"
	done
	run pfmon --strict -e instructions sh -c 'exit 7'
	expect_status 7
}

test_strict_outranks_a_failure_that_cost_counts() {
	in_three_sets --strict --multi-pass false
	expect_status 123
	expect_match stderr "^pfmon: --strict: 'instructions' is unavailable.*7 more"
}

test_an_impossible_group_is_refused() {
	for backend in $backends; do
		expect_refusal 'group does not fit.*pmc4 and pmc5 are taken' --backend="$backend" \
			$four_counters -e "{$(repeated 5 instructions)}"
	done
}

test_ipc() {
	for backend in $backends; do
		set -- --backend="$backend" --format=json known-work instructions 1000000
		run pfmon --metrics=ipc "$@"
		expect_json stderr '[.counts[].event] == ["instructions", "cycles"]'
		expect_json stderr '.metrics[0] | .metric == "ipc" and .status == "exact"'
		expect_json stderr '.metrics[0].value - .counts[0].value / .counts[1].value | fabs < 1e-9'
	done
	run pfmon -e cycles,instructions known-work instructions 10000000
	expect_match stderr '^# ipc = (1\.00|0\.99)[0-9]$'
	run pfmon --system-wide -e cycles,instructions true
	expect_match stderr '^# CPU0 +ipc = [0-9]\.[0-9]{3}$'
}

test_a_metric_comes_from_its_own_pass() {
	run pfmon --format=json --multi-pass --switch-timeout=1 -e sw_incr -e instructions,cycles \
		known-work instructions 10000000
	expect_json stderr '.passes == 2'
	expect_json stderr '.metrics[0] | .status == "exact" and (.value - 1 | fabs) < 0.01'
}

test_verbose_shows_who_sits_where() {
	set -- -v --unavailable-pmcs=3b -e instructions,cycles
	run pfmon "$@" sh -c 'echo started >&2'
	expect_eq "$(head -n 4 stderr)" "# set0 pmc2   instructions
# set0 fixed0 cycles
# the events fit at once
started"
	run pfmon --format=json "$@" true
	expect_json stderr '[.plans[].sets[][].counter] == ["pmc2", "fixed0"]'
}

run_tests "$@"
