#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Counting starts and stops at the program's functions.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

start=--trigger-code-start-addresses
stop=--trigger-code-stop-addresses

# faults SHAPE PFMON-OPTION...
faults() {
	shape=$1
	shift
	first_count -e page-faults "$@" marked-work faults 1000 "$shape"
}

# faults_in_marked SHAPE PFMON-OPTION...
faults_in_marked() {
	faults "$@" $start=marked $stop=marked
}

test_until_the_function_returns() {
	expect_eq "$(faults_in_marked once)" 1000
	expect_json counts.json '.note == null'
}

test_once_or_repeated() {
	expect_eq "$(faults_in_marked thrice)" 1000
	expect_eq "$(faults_in_marked thrice --trigger-code-repeat)" 3000
}

test_recursion() {
	expect_eq "$(faults_in_marked recursive)" 3000
}

test_from_one_function_to_another() {
	expect_between "$(faults thrice $start=begin_mark $stop=end_mark)" 6000 6002
}

test_one_trigger_alone() {
	expect_between "$(faults once $start=marked)" 6000 6020
	expect_between "$(faults once $stop=marked)" 5000 5150
}

test_an_address() {
	command -v nm >/dev/null || skip "this needs nm"
	address=$(nm "$(command -v marked-work)" | sed -n 's/ t marked$//p')
	expect_eq "$(faults once $start="$address" $stop="0x$address")" 1000
}

test_a_function_in_a_library() {
	expect_between "$(faults once $start=munmap $stop=end_mark)" 1000 1003
}

test_the_first_thread_switches_them_all() {
	expect_eq "$(faults_in_marked threads)" 1000
	expect_between "$(faults_in_marked workers)" 5000 5060
}

test_workers_are_left_out_on_request() {
	expect_between "$(faults_in_marked workers --no-follow)" 1000 1060
}

test_attached_processes_take_no_triggers() {
	expect_refusal 'trigger' -p $$ -e page-faults $start=main
}

test_every_thread_has_its_own() {
	faults_in_marked threads --trigger-code-follow --per-thread >/dev/null
	expect_json counts.json '.counts | length == 5 and all(.value >= 1000 and .value <= 1001)'
}

test_behind_a_wrapper() {
	expect_eq "$(first_count -e page-faults --follow-exec=^marked-work $start=marked $stop=marked \
		sh -c 'marked-work faults 1000 once; exit')" 1000
}

test_a_thread_that_is_left_sees_no_trap() {
	run pfmon -e page-faults $start=marked --trigger-code-follow marked-work faults 100 linger
	touch go
	expect_status 0
	eventually test -e "done"
}

test_a_trigger_that_never_fired() {
	run pfmon -e page-faults $start=abort marked-work faults 10 once
	expect_status 0
	expect_match stderr "start trigger 'abort' never fired"
	run pfmon -e page-faults $stop=abort marked-work faults 10 once
	expect_match stderr "stop trigger 'abort' never fired"
}

test_what_cannot_be_found() {
	expect_refusal "'no_such_name' .*stripped" -e page-faults $start=no_such_name
	expect_refusal "not in the program's code" -e page-faults $start=0xfffffff0
	expect_refusal "neither a name nor" -e page-faults $start=12zz
	run pfmon -e page-faults $start=no_such_name marked-work faults 10 once
	expect_status 125
	expect_match stderr "'no_such_name' in .*marked-work: neither it nor its libraries"
}

test_a_script() {
	printf '#!/bin/sh\ntouch started\n' >script
	chmod +x script
	run pfmon -e page-faults $start=main ./script
	expect_status 125
	expect_match stderr 'it is a script'
	[ ! -e started ]
}

test_instructions() {
	[ -e /dev/perfmon ] || skip "this needs the module"
	for backend in perfmon perf_event; do
		counted=$(first_count --backend=$backend -e instructions $start=marked $stop=marked \
			marked-work instructions 1000000 recursive)
		# Each of the three loops takes one more turn, of 250 instructions.
		expect_between "$counted" 3000750 3000900 "instructions on $backend"
	done
}

run_tests "$@"
