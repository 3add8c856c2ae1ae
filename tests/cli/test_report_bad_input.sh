#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What pfmon report makes of bad files, names and options.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

test_files_that_are_not_recordings() {
	expect_report_refused "'pfmon.data': No such file"
	: >empty
	expect_report_refused "it is empty" empty
	echo 'a text that is longer than any header would be' >text
	expect_report_refused "not a pfmon recording" text
	expect_report_refused "Is a directory" .
}

test_bad_options() {
	expect_report_refused "unknown view 'x'; choose from profile" --view=x
	expect_report_refused "unknown format 'x'; choose from text" --format=x
	expect_report_refused "cannot be by 'x'; choose from function" --by=x
	expect_report_refused "'regions' takes no --function" --view=regions --function=f
	expect_report_refused "'stacks' only" --view=regions --format=folded
	expect_report_refused "takes no --view" --view=regions --format=chrome
	expect_report_refused "not a thread id" --thread=main
	expect_report_refused "later than --from" --from=2 --to=1
}

test_losses_and_an_early_end_are_said_in_every_format() {
	printf '%s\n' 'sample track=1 event=1 frames=a' 'loss samples=3 throttles=2' die | describe
	for pair in text:stdout json:stdout chrome:stdout csv:stderr folded:stderr; do
		run pfmon report --format="${pair%:*}"
		expect_status 0
		for words in 'is incomplete' 'full ring: 3' 'throttled: 2'; do
			expect_match "${pair#*:}" "$words"
		done
	done
	expect_rows .samples 1
	expect_json stdout '.incomplete and .lost_samples == 3 and .throttles == 2'
	run pfmon report --strict
	expect_status 123
}

test_a_killed_command_leaves_an_incomplete_recording() {
	echo 'exit status=137 signal=9' | describe
	run pfmon report --format=json
	expect_json stdout '.incomplete and (.notes[0] | test("signal 9"))'
}

test_what_comes_before_damage_is_shown() {
	printf '%s\n' 'sample track=1 event=1 frames=a' die | describe
	printf '\010\0\0\0garbage!' >>pfmon.data
	run pfmon report --format=json
	expect_status 125
	expect_match stderr 'damaged from byte'
	expect_json stdout '.integrity == "damaged" and .rows[0].samples == 1'
}

test_a_recording_is_never_overwritten() {
	describe </dev/null
	cp pfmon.data copy
	ln -s pfmon.data link
	for name in pfmon.data link copy; do
		expect_report_refused "$name is a recording" -o $name
	done
	run sh -c 'pfmon report >>pfmon.data'
	expect_status 125
	cmp pfmon.data copy || fail "the recording has changed"
	seq 1000 >out
	expect_report_refused "No such file" missing -o out
	expect_eq "$(wc -l <out)" 1000
	pfmon report --format=json -o out
	expect_json out '.rows == []'
	expect_report_refused "No space left" -o /dev/full
}

expect_plain_text() {
	run pfmon report "$@"
	expect_status 0
	case $* in *json | *chrome) expect_json stdout 'type == "object"' ;; esac
	expect_eq "$(cat stdout stderr | LC_ALL=C tr -d '\n -~')" "" "odd bytes with $*"
}

test_names_stay_text() {
	odd='%3d1,"%1b[2J%ff%3b%0a%c2%9b'
	describe <<-EOF
		command $odd
		note $odd
		event period=1 $odd $odd $odd
		total event=3 status=2 $odd
		module $odd
		thread pid=7 tid=7 $odd
		track pid=7 tid=7 values=3
		sample track=3 event=3 frames=$odd;$odd values=1
		begin $odd
		end $odd
		mark $odd
	EOF
	in_every_way expect_plain_text
	run pfmon report --format=folded
	name='=1,"\x1b[2J\xff:\x0a\xc2\x9b'
	expect_eq "$(cat stdout)" "$name;$name 1"
	run pfmon report --view=marks --format=csv
	expect_match stdout "^\"'=1,\"\""
}

test_an_event_cannot_take_a_column_s_key() {
	describe <<-EOF
		event function
		event samples
		track values=3,4
		sample track=3 event=1 frames=f values=8,9
	EOF
	expect_rows .function,.samples,.function_,.samples_ f,1,8,9
}

test_wild_ids_and_times() {
	describe <<-EOF
		future
		function module=-1 f
		location module=99 function=99
		stack location=-1 caller=1
		stack location=1 caller=3
		stack location=1 caller=2
		track pid=-1 tid=-1 values=-1,0,77
		total event=-1 status=99 reason=99
		sample track=3 stack=3 event=-1 cpu=-1 period=-1 values=-1,-1,-1,-1,-1
		sample stack=-1 period=1
		begin name=-1 values=1,2,3,99,99
		track_end
		track_end
		end time=-1 name=5
		loss samples=-1
		loss samples=1
	EOF
	in_every_way expect_plain_text
	expect_rows .function,.samples '[unknown],2'
	expect_json stdout '.lost_samples > 0'
}

# Either would take minutes if a step's cost grew with the depth.
test_huge_depths() {
	{
		echo 'function module=1 f'
		echo 'location module=1 function=1'
		seq 200000 | awk '{ print "stack location=1 caller=" $1 - 1
			print "sample track=1 event=1 stack=" $1 }'
		printf '%s repeat=200000\n' 'begin a' 'begin b' 'end a'
	} | describe
	expect_rows .samples,.total_samples 200000,200000
	expect_rows .calls,.unfinished "200000,0 0,200000" --view=regions
}

run_tests "$@"
