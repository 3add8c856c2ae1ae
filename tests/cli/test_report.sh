#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The views and formats of pfmon report, on recordings whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

describe_samples() {
	describe <<-EOF
		sample track=1 time=2000 event=1 period=10 frames=main;a;a;b values=1 repeat=5
		sample time=3000 event=1 period=10 cpu=1 frames=main;a;a values=2 repeat=3
		module /lib/libz.so
		sample track=2 time=4000 event=1 period=10 cpu=1 frames=...;z values=7 repeat=2
	EOF
}

# A reading is raw, enabled, running, status and reason.
describe_regions() {
	describe <<-EOF
		begin track=1 time=2000 outer values=0,0,0,0,0
		begin time=3000 inner values=10,1,1,0,0
		mark time=3500 step value=-4 values=10,1,1,0,0
		end time=5000 inner values=40,2,2,0,0
		end time=9000 outer values=100,3,3,0,0
		begin track=2 time=9500 shared values=0,0,0,0,0
		end time=9600 shared values=5,10,5,1,1
		begin time=9700 open values=5,10,5,1,1
		exit time=9900
	EOF
}

test_a_profile_counts_recursion_once() {
	describe_samples
	expect_rows .function,.samples,.total_samples,.percent,.faults \
		"b,5,5,50,5 a,3,8,30,6 z,2,2,20,14 main,0,8,0,0"
	expect_json stdout '.version == 1 and .view == "profile" and .integrity == "complete"'
	expect_json stdout '.notes[0] | test("cut short: 2 of 10")'
}

test_a_profile_by_library_thread_and_cpu() {
	describe_samples
	expect_rows .library,.samples,.total_samples "app,8,8 libz.so,2,2" --by=library
	expect_rows .tid,.thread,.samples,.faults "7,app,8,11 8,helper,2,14" --by=thread
	expect_rows .cpu,.samples "0,5 1,5" --by=cpu
	expect_rows .function "b a" pfmon.data --top=2
}

test_a_profile_by_line_notices_a_changed_binary() {
	printf 'int first(void) { return 1; }\n\nint second(void) { return 2; }\n' >two.c
	cc -g -shared -Wl,--build-id=0x0123456789abcdef -o two.so two.c || fail "cannot compile"
	describe <<-EOF
		module $PWD/two.so 0123456789abcdef
		location module=2 address=0x$(nm two.so | sed -n 's/ T first//p')
		location module=2 address=0x$(nm two.so | sed -n 's/ T second//p')
		stack location=1
		stack location=2
		sample track=1 event=1 stack=1
		sample event=1 stack=2 repeat=2
	EOF
	expect_rows .source,.line,.samples "two.c:3,3,2 two.c:1,1,1" --by=line
	cc -g -shared -o two.so two.c
	expect_rows .line,.samples null,3 --by=line
	expect_json stdout '.notes[0] | test("two.so: .*changed")'
}

test_callers_and_callees() {
	describe_samples
	expect_rows .caller,.total_samples,.samples "a,8,3 main,8,0" --function=a
	expect_rows .callee,.total_samples,.samples "a,8,3 b,5,5" --view=callees --function=a
	expect_rows .function,.caller "a,a a,main b,a z,[cut]" --view=callers
	expect_rows .function "" --function=mai
	expect_json stdout '.notes[-1] | test("nothing matches")'
}

test_sampled_events_stay_apart_and_shares_follow_periods() {
	describe <<-EOF
		event period=5 misses
		sample track=1 event=1 period=10 frames=a repeat=3
		sample event=1 period=70 frames=b
		sample event=3 period=5 frames=a
	EOF
	expect_rows .event,.function,.samples,.percent,.total_samples \
		"cycles,b,1,70,null cycles,a,3,30,null misses,a,1,100,null"
	expect_rows .event,.function misses,a --event=MISSES
	run pfmon report --format=folded
	expect_eq "$(cat stdout)" "$(printf 'b 1\na 3')"
	expect_match stderr 'of cycles only; --event'
	expect_report_refused "'faults' was not sampled.* cycles, misses" -e faults
}

test_filters() {
	describe_samples
	expect_rows .function z --thread=8
	expect_rows .tid,.samples "7,8 8,2" --by=thread --thread=8,7
	expect_rows .function,.samples "a,3 main,0" --from=0.000002 --to=0.000003
	describe_regions
	expect_rows .region,.calls "inner,1 outer,0" --from=0.000002 --thread=7
}

test_regions_and_marks() {
	describe_regions
	expect_rows .region,.calls,.total_ns,.self_ns,.faults,.faults_self,.faults_status,.unfinished \
		"outer,1,7000,5000,100,70,exact,0 inner,1,2000,2000,30,30,exact,0 \
shared,1,100,100,10,10,estimated,0 open,0,0,0,0,0,exact,1"
	expect_rows .region,.tid "outer,7 inner,7 shared,8 open,8" --by=thread
	expect_rows .mark,.calls,.last_value step,1,-4 --view=marks
	run pfmon report
	expect_match stdout '^  shared +1 +0.100 us +0.100 us +10  estimated +10$'
}

test_regions_keep_events_apart_when_tracks_order_them_differently() {
	describe <<-EOF
		track pid=7 tid=9 values=1,2
		begin track=1 r values=0,0,0,0,0
		end r values=3,1,1,0,0
		begin track=3 r values=0,0,0,0,0,0,0,0,0,0
		end r values=500,1,1,0,0,4,1,1,0,0
	EOF
	expect_rows .faults,.cycles,.cycles_status 7,500,partial
}

test_several_files_are_one_recording() {
	file=one describe_samples
	file=two date_ns=3000000000 describe_samples
	expect_rows .function,.samples "b,10 a,6 z,4 main,0" one two
	expect_rows .function,.samples "b,5 a,3 z,2 main,0" -i one --from=2 -- two
	expect_rows .tid,.samples "7,8 7,8 8,2 8,2" --by=thread one two
	# shellcheck disable=SC2002 # It must be a pipe.
	expect_eq "$(cat one | pfmon report --format=folded two - | head -n 1)" "main;a;a;b 10"
}

test_the_summary() {
	describe <<-EOF
		sample track=1 event=1 frames=a repeat=3
		total event=1 value=35 status=2 reason=4 it%20was%20evicted
		total event=2 status=3
		exit time=6000 status=3
	EOF
	run pfmon report --view=summary --format=csv
	for row in "command,,app 'two words'," "host,,n1," "elapsed_ns,,5000," "exit_status,,3," \
		date,,1970-01-01T00:00:01Z samples,cycles,3,3 total,cycles,35,35,partial,evicted \
		total,faults,,,unavailable backend,,perf_event; do
		expect_match stdout "^pfmon.data,$row"
	done
	run pfmon report
	expect_match stdout '^# cycles is partial over the run: it was evicted$'
}

test_text_is_aligned() {
	describe <<-EOF
		sample track=1 event=1 frames=f values=123456789 repeat=3
		module /lib/%e6%bc%a2%e5%ad%97.so
		sample event=1 frames=g values=1
	EOF
	run pfmon report
	cat >expected <<-EOF
		# 4 samples of cycles
		    Self  Samples     faults  Library  Function
		  75.00%        3  370370367  app      f
		  25.00%        1          1  漢字.so  g
	EOF
	expect_eq "$(cat stdout)" "$(cat expected)"
}

test_csv_has_the_keys_of_json() {
	describe_samples
	expect_eq "$(pfmon report --format=csv | head -n 1)" \
		"$(pfmon report --format=json | command jq -r '.rows[0] | keys_unsorted | join(",")')"
}

test_folded_stacks() {
	describe_samples
	run pfmon report --format=folded
	expect_eq "$(cat stdout)" "$(printf 'main;a;a;b 5\nmain;a;a 3\n[cut];z 2')"
}

test_a_chrome_trace() {
	describe_regions
	run pfmon report --format=chrome
	expect_json stdout '[.traceEvents[] | select(.ph == "X") | [.name, .tid, .ts, .dur, .args]] == [
		["inner", 7, 2, 2, {faults: 30}], ["outer", 7, 1, 7, {faults: 100}],
		["shared", 8, 8.5, 0.1, {faults: 10, faults_status: "estimated"}],
		["open", 8, 8.7, 0.2, {unfinished: true}]]'
	expect_json stdout '.traceEvents[] | select(.cat == "mark") | .ts == 2.5 and .args.value == -4'
	expect_json stdout '[.traceEvents[] | select(.name == "thread_name").args.name] ==
		["app", "helper"]'
	run pfmon report --format=chrome --from=0.000005 --to=0.000006
	expect_json stdout '[.traceEvents[] | select(.cat).name] == ["outer"]'
	describe_samples
	run pfmon report --format=chrome
	# shellcheck disable=SC2016 # The variable is jq's.
	expect_json stdout '.stackFrames as $f | [.traceEvents[] | select(.cat == "sample")] |
		length == 10 and $f[$f[.[0].sf].parent].name == "a"'
}

test_overlapping_regions_do_not_break_a_trace_s_nesting() {
	printf '%s\n' 'begin track=1 a' 'begin time=2000 b' 'end time=3000 a' 'end time=4000 b' | describe
	run pfmon report --format=chrome
	expect_json stdout '[.traceEvents[] | select(.cat) | .ph + .name] == ["ba", "ea", "Xb"]'
}

test_a_view_with_no_data_says_what_would_record_it() {
	describe </dev/null
	for pair in profile:--sample callers:-g regions:pmu_region_begin marks:pmu_mark; do
		run pfmon report --view="${pair%:*}"
		expect_status 0
		expect_match stdout "^# the recording has no .*${pair#*:}"
	done
}

run_tests "$@"
