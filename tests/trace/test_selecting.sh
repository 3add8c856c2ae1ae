#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# Groups, patterns and filters, from the command line to the trace.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

# expect_traced FUNCTIONS PFMON-TRACE-OPTION...: the trace has just these, in this order.
expect_traced() {
	wanted=$1
	shift
	run pfmon trace -o trace "$@" -- "$builds/plain/tasks" dlopen
	expect_status 0
	expect_eq "$(awk '!/^#/ && !seen[$1]++ { print $1 }' trace | xargs)" "$wanted" functions
}

test_patterns_reach_into_libraries() {
	expect_traced 'use_plugin plugin_run' --pattern='*plugin*, !plugins' --pattern='!plugin_st*'
	expect_traced 'plugin_start plugin_run plugin_step' -g program@plugin --pattern='!_*,!*_clones,!frame_*'
}

test_the_users_groups_are_listed_and_used() {
	export XDG_CONFIG_HOME="$PWD"
	mkdir pfmon
	printf '\357\273\277[steps] # one by one\r\n\tmain,\r\n\t*_step@plugin' >pfmon/groups
	run pfmon trace -h
	expect_match stdout '^  steps +one by one$'
	expect_traced 'main plugin_step' -g steps
	printf '[steps]\nplugin_run\n' >other
	expect_traced plugin_run --groups=other -g steps
}

test_a_filter_chooses_calls() {
	expect_traced plugin_step --pattern=plugin_step -f '*: n % 4 == 1 and not n > 5'
	expect_eq "$(grep -c '^plugin_step' trace)" 6 calls
}

test_an_empty_trace_says_why() {
	expect_traced '' --pattern='plugin_stop'
	expect_match trace "pattern 'plugin_stop' matches no function"
	expect_traced '' -g lifetime
	expect_match trace "group 'lifetime' matches no function; it needs C\+\+"
	expect_traced '' --pattern='main,!m*'
	expect_match trace 'is excluded too'
}

test_bad_choices_start_nothing() {
	for option in '--filter=Mesh:n = 3' --group=nothing --groups=missing '--pattern=a b'; do
		run pfmon trace "$option" -- "$builds/plain/tasks" brief
		expect_status 125
		expect_match stderr "^pfmon: .*(column 8|'nothing'|missing: No such file|commas)"
		expect_empty stdout
	done
}

run_tests "$@"
