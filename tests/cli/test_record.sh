#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What pfmon record records, with software events, which any machine has.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

fold() {
	pfmon report --format=folded >folded
}

test_samples_fall_where_the_events_did() {
	record_faults placed-faults near=700 far=300
	expect_status 0
	expect_empty stdout
	expect_eq "$(sed 's/[0-9][0-9]*/N/' stderr)" "pfmon: wrote N samples to pfmon.data"
	expect_samples near 700
	expect_samples far 300
}

test_a_clock_is_sampled() {
	run pfmon record -e cpu-clock:u -c 200000 known-work instructions 200000000
	expect_status 0
	view profile
	expect_json view.json '.rows[0].samples > 10'
}

test_only_the_default_falls_back_to_a_clock() {
	! pfmon -e cycles true 2>/dev/null || skip "this machine counts cycles"
	run pfmon record true
	expect_status 0
	expect_match stderr 'sampled cpu-clock in place of cycles: .'
	expect_said 'cpu-clock in place of cycles'
	rm pfmon.data
	expect_record_refusal cycles -e cycles
}

test_a_rare_event_is_sampled_every_time_unless_told() {
	run pfmon record -e page-faults:u placed-faults near=50
	expect_samples near 50
}

test_no_samples_come_with_the_reason() {
	run pfmon record -e page-faults:u -c 1000000 true
	expect_match stderr 'wrote 0 samples .*period is 1000000'
}

test_companions_take_no_samples_unless_given_a_period() {
	run pfmon record -e page-faults:u,minor-faults:u -c 1 placed-faults near=100
	expect_samples near 100
	run pfmon record -e major-faults:u,minor-faults:u -c 0,1 placed-faults near=200
	expect_samples near 200
}

test_forks_execs_and_threads() {
	record_faults placed-faults near=1 fork near=20 exec near=300 thread=worker far=400 fork far=50
	expect_samples near 321
	expect_samples far 450
	view profile --by=thread
	expect_match view.json '"worker"'
}

test_no_follow() {
	record_faults --no-follow placed-faults near=10 fork near=200
	expect_samples near 10
}

test_libraries_that_take_turns_at_one_address() {
	for name in one other; do
		echo "static void $name(volatile char *p) { *p = 1; }
		      void plugin(char *p) { $name(p); }" | cc -shared -fPIC -x c -o $name.so -
	done
	record_faults placed-faults library=./one.so library=./other.so library=./one.so
	expect_samples one 200
	expect_samples other 100
}

test_code_from_a_jit() {
	record_faults placed-faults 'jit=hot loop' jit=cold
	rm "$(head -1 stdout)"
	expect_samples 'hot loop' 100
	expect_samples cold 100
}

test_a_recording_outlives_its_program() {
	cp "$(command -v placed-faults)" program
	record_faults ./program near=70
	rm program
	expect_samples near 70
}

test_stacks_need_no_frame_pointers() {
	record_faults -g placed-faults far=30 deep=20
	fold
	expect_match folded '_start;.*;main;take_steps;touch_pages;outer;inner;far 30$'
	expect_match folded '\[[a-z ]*cut[a-z ]*\];deep;inner;far 20$'
}

test_kernel_frames_lie_under_the_users() {
	need_root
	run pfmon record -g -e context-switches:k -c 1 sleep 0.01
	fold
	expect_match folded 'nanosleep.*;do_nanosleep.*;schedule'
}

test_regions_and_marks_carry_counts() {
	record_faults named-work times=3 +outer faults=100 +inner faults=200 -inner '!step=7' -outer
	expect_match stderr ' samples, 9 regions and marks to '
	view regions
	expect_json view.json '.rows[] | select(.region == "inner") |
		.calls == 3 and .["page-faults:u"] >= 600 and .["page-faults:u"] < 620'
}

test_a_scribbled_ring_is_noted() {
	record_faults named-work +r -r scribble
	expect_match stderr 'overwrote its ring'
	expect_said 'overwrote its ring'
}

test_attaching() {
	mkfifo go
	placed-faults thread=waiter wait=go near=500 >ready &
	target=$!
	eventually grep -q ready ready
	record_faults -p $target sh -c ": >go; while grep -qs '^State:.[^Z]' /proc/$target/status; do :; done"
	expect_status 0
	expect_samples near 500
	view profile --by=thread
	expect_match view.json '"waiter"'
}

test_system_wide() {
	need_root
	cp "$(command -v placed-faults)" unique
	record_faults --system-wide --ring-size=8192 ./unique 'jit=only here'
	rm "$(cat stdout)"
	expect_samples 'only here' 100
}

test_control_leaves_out_a_warm_up() {
	mkfifo ctl ack
	record_faults --dont-start --control=fifo:ctl,ack self-control ctl ack
	expect_match stderr 'wrote 1000 samples'
	view profile
	expect_json view.json '.rows[0] | .samples == 1000 and (.function | test("^[a-z_]+$"))'
}

test_losses_are_counted() {
	# shellcheck disable=SC2016 # for the command's shell
	record_faults --ring-size=4 sh -c 'kill -STOP $PPID; placed-faults near=5000; kill -CONT $PPID'
	expect_match stderr '\([0-9]{4} more were lost'
	expect_said 'lost'
}

test_the_command_behaves_as_if_alone() {
	script='cat; ls /proc/self/fd; grep ^Sig[BI] /proc/self/status; umask; ulimit -n; exit 7'
	echo input | sh -c "$script" >alone || :
	status=0
	echo input | pfmon record sh -c "$script" >recorded 2>stderr || status=$?
	expect_status 7
	expect_eq "$(cat recorded)" "$(cat alone)"
}

test_a_time_out_ends_the_command() {
	run pfmon record -t 0.05 sleep 60
	expect_status 143
	expect_match stderr 'wrote'
}

test_an_ordinary_user() {
	at_paranoid_level 2
	mkdir -p lib/pfmon
	cp "$(dirname "$(readlink -f "$(command -v pfmon)")")/lib/pfmon/verbs" lib/pfmon
	cp "$(command -v placed-faults)" .
	chmod 777 .
	run as_user './pfmon record -g -o clock.data ./placed-faults near=10'
	expect_status 0
	run as_user 'ulimit -l 64; ./pfmon record -e page-faults --ring-size=65536 ./placed-faults near=90'
	expect_status 0
	expect_match stderr 'locked'
	expect_samples near 90
	run as_user './pfmon record --system-wide -o all.data true'
	expect_status 125
	[ ! -e all.data ] || fail "a file was made"
}

test_bad_command_lines() {
	expect_record_refusal 'no-such-event' -e no-such-event
	expect_record_refusal 'period of 0' -c 0
	for period in -5 1.5 many 9223372036854775808; do
		expect_record_refusal "'$period' is not a period" -c $period
	done
	expect_record_refusal 'needs a period' -c ,
	expect_record_refusal 'period' -e page-faults -c 1,2
	expect_record_refusal 'period' -e cpu-clock -c 1
	expect_record_refusal 'needs --system-wide' --cpu-list=0
	expect_record_refusal 'unknown option' --repeat=2
	run pfmon record
	expect_status 125
	expect_match stderr 'nothing to record'
}

test_help() {
	run pfmon record --help
	expect_status 0
	expect_match stdout '-c, --period'
	[ ! -e pfmon.data ] || fail "a file was made"
}

run_tests "$@"
