#!/bin/sh
# SPDX-License-Identifier: MIT
#
# How results look as text, CSV and JSON.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_number_formats() {
	run pfmon -e task-clock:u --us-counter-format true
	expect_match stderr '^[0-9]{1,3}(,[0-9]{3})+ task-clock'
	run pfmon -e task-clock:u --eu-counter-format true
	expect_match stderr '^[0-9]{1,3}(\.[0-9]{3})+ task-clock'
	run pfmon -e task-clock:u --hex-counter-format true
	expect_match stderr '^0x[0-9a-f]+ task-clock'
	run pfmon -e task-clock:u --eu-counter-format --format=csv true
	expect_match stderr '^task-clock:u,[0-9]+,ns,'
}

test_the_header_and_the_times_are_comments() {
	run pfmon -e page-faults:u --with-header --show-time true "$(printf 'a\nb')"
	expect_match stderr "^# host +: $(uname -n)$"
	expect_match stderr '^# command +: true a\\x0ab$'
	expect_match stderr '^# real [0-9.]+ s, user [0-9.]+ s, sys [0-9.]+ s$'
	expect_eq "$(grep -v '^#' stderr | tr -d 0-9)" " page-faults:u"
}

test_text_intervals_have_one_header_and_one_line_of_times() {
	run pfmon -e page-faults:u --with-header --show-time --print-interval=20 sleep 0.3
	expect_match stderr '^# interval 1, to [0-9.]+ s$'
	expect_eq "$(grep -c '^# interval' stderr)" "$(grep -c page-faults stderr)" intervals
	expect_eq "$(grep -c '^# host' stderr) $(grep -c '^# real' stderr)" "1 1"
	expect_no_match stderr '^# real 0\.[012]'
}

test_text_names_the_task() {
	run pfmon -e page-faults:u --per-thread -p $$ -t 0.01
	expect_match stdout "^[0-9]+ page-faults:u # .+ \($$,$$,$PPID\)$"
}

test_json_intervals_have_a_time_and_only_the_last_a_status() {
	run pfmon -e page-faults:u --format=json --print-interval=20 sh -c 'sleep 0.3; exit 3'
	jq -s . stderr >all
	expect_json all 'length > 1 and (.[:-1] | all(.exit_status == null)) and .[-1].exit_status == 3'
	expect_json all 'map(.interval) == [range(length)] and (map(.time_ns) | . == unique)'
	expect_json stderr '.time_ns == .counts[0].time_ns'
}

test_runs_and_their_spread() {
	run pfmon -e task-clock:u --repeat=3 true
	expect_match stderr '^[0-9]+ task-clock:u # ns, \+- [0-9.]+% over 3 runs$'
	run pfmon -e task-clock:u --repeat=3 --show-time --format=json true
	expect_json stderr '.counts[0] | (.runs | length) == 3 and .spread > 0'
	expect_json stderr '(.elapsed_runs_ns | length) == 3 and .user_ns + .system_ns > 0'
	run pfmon -e task-clock:u --repeat=1 --format=json true
	expect_json stderr '.counts[0] | .runs == [.value] and .spread == null'
}

test_csv_has_the_plain_fields_of_json() {
	pfmon -e page-faults:u --format=json -o counts.json true
	run pfmon -e page-faults:u,task-clock:u --format=csv true
	expect_eq "$(head -n 1 stderr)" \
		"$(command jq -r '.counts[0] | map_values(scalars) | keys_unsorted | join(",")' counts.json)"
	expect_match stderr '^page-faults:u,[0-9]+,,[0-9]+,u,exact,,,[0-9]+,[0-9]+,1,+$'
	expect_eq "$(awk -F, '{ print NF }' stderr | uniq -c | xargs)" "3 20" "lines and columns"
}

test_csv_has_one_header() {
	for more in --print-interval=20 --repeat=2; do
		pfmon -e page-faults:u --format=csv -o counts --append $more sleep 0.1
	done
	expect_eq "$(grep -n '^event,' counts | cut -d: -f1)" 1 "the lines of headers"
	expect_between "$(grep -c '^page-faults' counts)" 3 1000 rows
}

test_csv_leaves_notes_to_standard_error() {
	run pfmon -e page-faults:u --format=csv -o counts --repeat=2 false
	expect_match stderr '^pfmon: stopped after run 1 of 2$'
	run pfmon -e page-faults:u --format=csv --repeat=2 false
	expect_eq "$(wc -l <stderr)" 2 lines
}

test_a_plan_as_csv() {
	pfmon --pmu=icx -l >events || skip "this libpfm4 does not know icx"
	run pfmon --check-events-only --pmu=icx --format=csv -e cycles
	expect_eq "$(head -n 1 stdout)" set,event,counter,core_type,conflict
	expect_match stdout '^0,cycles,[a-z]+[0-9],[a-z]*,false$'
}

run_tests "$@"
