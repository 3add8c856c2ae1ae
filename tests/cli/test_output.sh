#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What is printed, and where.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_text_is_count_then_event() {
	run pfmon -u -e page-faults,task-clock -e Minor-Faults true
	expect_status 0
	expect_empty stdout
	expect_eq "$(awk '{ printf "%s ", $2 }' stderr)" "page-faults task-clock Minor-Faults "
	expect_no_match stderr '^ *[^ 0-9]'
	expect_match stderr '^ +[0-9]+ page-faults$'
}

test_json_has_every_field() {
	run env PMI_RANK=3 pfmon --format=json -e page-faults:u true
	expect_status 0
	expect_eq "$(command jq -r 'keys_unsorted | join(" ")' stderr)" \
		"version backend host cpu_model rank exit_status signal elapsed_ns passes counts metrics plans note"
	expect_json stderr ".host == \"$(uname -n)\" and .rank == 3 and .version == 1"
	expect_json stderr '.exit_status == 0 and .signal == null and .metrics == []'
	expect_json stderr '.counts[0] | .value > 0 and .raw == .value and .running_ns > 0'
	expect_json stderr '.counts[0] | del(.value, .raw, .enabled_ns, .running_ns) == {
		event: "page-faults:u", unit: null, levels: "u", status: "exact", reason: null,
		detail: null, coverage: 1, cpu: null, pid: null, tid: null, cgroup: null,
		ppid: null, command: null, exec: null, time_ns: null, spread: null, core_types: {}}'
}

test_elapsed_time() {
	run pfmon --format=json sleep 0.2
	expect_between "$(jq .elapsed_ns stderr)" 200000000 5000000000
}

test_the_commands_output_is_its_own() {
	seq 10000 >file
	pfmon gzip -c file >file.gz 2>counts
	gzip -dc file.gz | cmp - file || fail "the archive is damaged"
	expect_match counts ' page-faults'
}

test_a_dash_is_standard_output() {
	run pfmon -e page-faults:u -o - echo hello
	expect_empty stderr
	expect_eq "$(tr -d 0-9 <stdout)" "$(printf 'hello\n page-faults:u')"
}

test_file_names_are_expanded() {
	OMPI_COMM_WORLD_RANK=7 pfmon -o 'out.%p.%h.%r.%%' true &
	wait_for $!
	expect_status 0
	expect_match "out.$!.$(uname -n).7.%" ' page-faults'
}

test_bad_file_names() {
	unset OMPI_COMM_WORLD_RANK PMIX_RANK PMI_RANK SLURM_PROCID
	expect_refusal "cannot write to 'no/file': No such file" -o no/file
	expect_refusal "may hold %p, %h, %r and %% only" -o 'out.%x'
	expect_refusal "may hold %p, %h, %r and %% only" -o 'out%'
	expect_refusal "no MPI launcher" -o 'out.%r'
}

test_a_bad_event_spares_earlier_results() {
	echo earlier >counts
	expect_refusal no-such-event -o counts -e no-such-event
	expect_eq "$(cat counts)" earlier
}

test_a_full_disk_is_a_failure() {
	run pfmon -o /dev/full true
	expect_status 125
	expect_match stderr 'cannot write the results to /dev/full: No space'
}

test_a_broken_pipe_is_a_failure() {
	{
		pfmon -o - sh -c 'until [ -e closed ]; do sleep 0.01; done' 2>stderr
		echo $? >status
	} | {
		exec <&-
		touch closed
	}
	expect_eq "$(cat status)" 125
	expect_match stderr 'standard output: Broken pipe'
}

test_a_closed_standard_error_is_a_failure() {
	run sh -c 'pfmon touch started 2>&-'
	expect_status 125
	[ ! -e started ] || fail "the command was started"
}

test_a_reader_that_leaves_ends_the_intervals_and_the_command() {
	{
		pfmon -o - --print-interval=20 sh -c 'echo $$ >pid; exec sleep 60 >&-' 2>stderr
		echo $? >status
	} | eventually test -s pid
	expect_eq "$(cat status)" 125
	expect_match stderr 'standard output: Broken pipe'
	has_ended "$(cat pid)" || fail "the command was left behind"
}

test_a_full_disk_ends_intervals_that_have_no_other_end() {
	for format in text csv json; do
		run timeout 20 pfmon -p $$ --print-interval=10 --format=$format -o /dev/full
		expect_status 125
		expect_eq "$(grep -c 'No space' stderr)" 1 messages
	done
}

test_append() {
	echo earlier >counts
	pfmon -e page-faults:u -o counts --append true
	expect_eq "$(tr -d 0-9 <counts)" "$(printf 'earlier\n page-faults:u')"
	pfmon -e page-faults:u -o counts true
	expect_no_match counts earlier
}

test_without_the_commands_output_results_take_its_place() {
	run pfmon -e page-faults:u --no-cmd-output sh -c 'echo out; echo err >&2'
	expect_empty stderr
	expect_eq "$(tr -d 0-9 <stdout)" " page-faults:u"
}

run_tests "$@"
