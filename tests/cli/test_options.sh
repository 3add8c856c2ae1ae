#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The command line, and the questions that it can ask.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_help_and_version() {
	run pfmon --help
	expect_status 0
	expect_match stdout '^  -u, -3, --user-level  +count'
	expect_match stdout '^      --cpu-list='
	expect_between "$(wc -L <stdout)" 40 80 "width"
	run pfmon -V
	expect_match stdout '^pfmon [0-9]+\.[0-9]+\.[0-9]+$'
}

test_parsing_stops_at_the_command() {
	run pfmon -e page-faults echo -k --help -- x
	expect_status 0
	expect_eq "$(cat stdout)" "-k --help -- x"
}

test_classic_options_may_be_abbreviated() {
	run pfmon --ev=page-faults --out counts --user true
	expect_status 0
	expect_match counts '^[0-9]+ page-faults$'
}

test_new_options_may_not_be_abbreviated() {
	expect_refusal "'--form=json'.*write --format" --form=json
	expect_refusal "'--back'.*write --backend" --back auto
}

test_bad_options() {
	expect_refusal "unknown option '--frobnicate'" --frobnicate
	expect_refusal "unknown option '-Z'" -uZ
	expect_refusal "--system-wide or --session-timeout" --s
	expect_refusal "'--system-wide' takes no value" --system-wide=1
	expect_refusal "--cpu-list needs --system-wide" --cpu-list=0
	run pfmon -e
	expect_status 125
	expect_match stderr "'-e' needs a value"
}

test_bad_values() {
	expect_refusal "unknown format 'xml'.*text or json" --format=xml
	expect_refusal "unknown back end 'papi'.*perf_event" --backend=papi
	expect_refusal "-e needs an event" -e ''
	for seconds in '' 0 -1 1s 1,5 nan; do
		expect_refusal "'$seconds' is not a positive number of seconds" -t "$seconds"
	done
	expect_refusal "too long" -t 1e30
}

test_nothing_to_count() {
	run pfmon -e page-faults
	expect_status 125
	expect_match stderr 'give a command or --system-wide'
}

test_unknown_event() {
	expect_refusal "unknown event 'page-fualts'" -e task-clock,page-fualts
}

test_messages_hold_no_control_characters() {
	expect_refusal 'a\\x1b\[2J\\xff' -e "$(printf 'a\033[2J\377')"
	run pfmon "$(printf 'a\033[2J\nb')"
	expect_match stderr 'a\\x1b\[2J\\x0ab'
}

test_list_searches_in_any_case() {
	run pfmon -l'^PAGE-F.*s$'
	expect_status 0
	expect_eq "$(cat stdout)" page-faults
}

test_bad_searches() {
	run pfmon -l'('
	expect_status 125
	expect_match stderr 'not a regular expression'
	run pfmon --show-events=no-such-event
	expect_status 125
	expect_match stderr "no event .* matches 'no-such-event'"
	expect_refusal 'write -ltouch' -l
}

test_info() {
	run pfmon -I
	expect_status 0
	expect_match stdout "^kernel +: $(uname -r | cut -d+ -f1)"
	expect_match stdout '^back end +: (perfmon|perf_event)$'
}

run_tests "$@"
