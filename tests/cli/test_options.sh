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
	expect_match stdout '^Examples:'
	expect_between "$(wc -l <stdout)" 10 23 "height"
	expect_between "$(wc -L <stdout)" 40 80 "width"
	run pfmon -V
	expect_match stdout '^pfmon [0-9]+\.[0-9]+\.[0-9]+$'
}

test_the_full_help_has_every_option_of_the_short_one() {
	run pfmon --help=all
	expect_match stdout '^  -u, -3, --user-level  +count'
	expect_between "$(wc -L <stdout)" 40 80 "width"
	for option in $(pfmon --help | grep -oE -e '--[a-z][a-z-]+'); do
		expect_match stdout "^ +(-., )*${option}[ =[]"
	done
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
	expect_refusal "write --follow-exec or --follow-exec-exclude" --follow-e
	expect_refusal "'--system-wide' takes no value" --system-wide=1
	expect_refusal "--cpu-list needs --system-wide" --cpu-list=0
	run pfmon -e
	expect_status 125
	expect_match stderr "'-e' needs a value"
}

test_bad_values() {
	expect_refusal "unknown format 'xml'.*text, csv or json" --format=xml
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

test_the_abbreviations_of_old_scripts() {
	run pfmon --trigger-code-start=f --trigger-code-stop-address=g --exec-split --aggr --with-h \
		--us-c --no-cmd --follow-pt --attach=1 --print-int=1 --debug --check -e page-faults:u
	expect_status 0
}

test_a_misspelt_option_gets_the_nearest_names() {
	expect_refusal "did you mean --system-wide\?" --sytem-wide
	expect_refusal "did you mean --repeat\?" --repaet=3
	expect_refusal "did you mean --warm-up\?" --warmup=3
	expect_refusal "did you mean --aggregate-results\?" --agregate
	expect_refusal "did you mean --print-interval\?" --interval=3
	expect_refusal "did you mean --us-counter-format or --eu-counter-format\?" --uu-counter-format
	expect_refusal "did you mean --system-wide\?" -system-wide
}

test_perfs_options_get_a_hint() {
	expect_refusal "pfmon stat.*--print-interval" -I 1000 -e cycles
	expect_refusal "pfmon stat.*--print-interval" -I1000
	for pair in -a:--system-wide -A:--system-wide -C0:--cpu-list -r5:--repeat -x,:--format=csv \
		-j:--format=json -D1:--trigger-start-delay -Gweb:--cgroup -Mipc:--metrics \
		--log-fd=3:/dev/fd --pid=1:-p --per-core: --per-socket:; do
		expect_refusal "pfmon stat.*${pair#*:}" "${pair%:*}"
	done
	run pfmon -i -e page-faults true
	expect_status 125
	expect_match stderr 'pfmon stat.*--no-follow'
}

test_retired_options_say_what_to_use() {
	expect_refusal "not supported.*--aggregate-results" --smpl-ignore-pids
	expect_refusal "not supported.*--trigger-code-start" --trigger-data-start=x
	expect_refusal "not supported.*:c=N" --counter-mask=1
	expect_refusal "-1 is not supported.*-k" -1
}

test_a_verbs_mistakes_point_to_its_own_help() {
	expect_refusal "unknown option '--qqqqqq'; see pfmon --help" --qqqqqq
	expect_refusal "unknown option '--qqqqqq'; see pfmon stat --help" stat --qqqqqq
	expect_refusal "unknown option '-Z'; see pfmon stat --help" stat -Z
	run pfmon stat -e
	expect_match stderr 'needs a value; see pfmon stat --help'
}

test_contradictions() {
	expect_refusal "-p and --system-wide contradict" -p 1 --system-wide
	expect_refusal "-p and --cgroup contradict" --cgroup=/ -p 1
	expect_refusal "--no-follow and .*--follow-.* contradict" --follow-fork --no-follow
	expect_refusal "--per-thread .*and --system-wide contradict" --system-wide --per-thread
	expect_refusal "--trigger-code-stop and --system-wide" --system-wide --trigger-code-stop=f
	expect_refusal "-delay and --dont-start contradict" --trigger-start-delay=1 --dont-start
	for rerun in --repeat=2 --warm-up=1 --multi-pass; do
		expect_refusal "--print-interval and ${rerun%=*} contradict" --print-interval=9 $rerun
	done
	expect_refusal "only one of --us-counter-format" --us-c --hex
	expect_refusal "takes one value.*'f' and 'g'" --trigger-code-start=f --trigger-code-start=g
	expect_refusal "-L and --self-test ask different things" -L --self-test
}

test_options_that_need_another() {
	expect_refusal "--append needs -o" --append
	expect_refusal "--pin-command needs --system-wide" --pin-command
	expect_refusal "--trigger-code-repeat needs both" --trigger-code-start=f --trigger-code-repeat
	expect_refusal "--trigger-code-follow needs" --trigger-code-follow
	run pfmon -p $$ --repeat=2
	expect_status 125
	expect_match stderr '--repeat needs a command'
}

test_bad_whole_numbers() {
	for number in '' 0 -1 1.5 2x 99999999999999999999999; do
		expect_refusal "'$number' is not a number of runs" --repeat="$number"
	done
	expect_refusal "'init' is not a process id" -p 1,init
	expect_refusal "-p needs a process id" -p ' , '
	expect_refusal "--cgroup needs a path" --cgroup=,
}

test_lists_of_processes_as_people_type_them() {
	sleep 60 &
	run pfmon --format=json -e page-faults:u --per-thread -t 0.01 -p " $$, $! $$," -p $!
	kill $!
	expect_json stdout "[.counts[].pid] | sort == ([$$, $!] | sort)"
}

test_levels_go_by_position_in_the_latest_list() {
	run pfmon -e page-faults:k true
	[ "$status" -eq 0 ] || skip "kernel level may not be counted here"
	run pfmon --format=json -u -e faults -e 'page-faults, minor-faults,major-faults,' \
		--priv-levels='k, ,uk,' -e faults true
	expect_json stderr '[.counts[] | .event + " " + .levels] ==
		["faults u", "page-faults k", "minor-faults u", "major-faults uk", "faults u"]'
	run pfmon --format=json -u -e '{cs,software/config=2,name=x/},faults' --priv-levels=k,,k true
	expect_json stderr '[.counts[].levels] == ["k", "u", "k"]'
	run pfmon --format=json -u -e '{major-faults}:u faults minor-faults' --priv-levels=,k,uk true
	expect_json stderr '[.counts[].levels] == ["u", "k", "uk"]'
}

test_bad_levels() {
	expect_refusal "goes after the -e" --priv-levels=u -e page-faults
	expect_refusal "takes u, k or uk.*'x'" -e page-faults --priv-levels=x
	expect_refusal "more levels than 'page-faults' has events" -e page-faults --priv-levels=u,k
}

run_tests "$@"
