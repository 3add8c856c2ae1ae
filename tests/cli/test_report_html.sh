#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What pfmon report --format=html gives the page, as the page's own decoder reads it.
#
# Machines: host

dumper=$(cd "$(dirname "$0")" && pwd)/../web/dump.ts

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# decode OPTION...: writes the report to page.html, and its data to data.json.
decode() {
	{ command -v esbuild && command -v node; } >/dev/null || skip "esbuild or node is missing"
	run pfmon report --format=html -o page.html "$@"
	expect_status "${expected_status:-0}"
	[ -e dump.js ] || esbuild --bundle --platform=node --log-level=error "$dumper" >dump.js
	node dump.js page.html ${brief:+brief} >data.json || fail "the page cannot be decoded"
}

# expect_data FILTER JSON
expect_data() {
	expect_eq "$(jq -c "$1" data.json)" "$2" "$1"
}

spans='map(map("\(.name) \(.begin)-\(.end)") | join(", "))'

describe_work() {
	describe <<-EOF
		track pid=7 tid=7
		function module=1 solve
		location module=1 address=0x10 function=1
		begin track=1 time=2000 outer values=10,1,1,0,0
		begin time=3000 inner values=15,2,2,0,0
		mark time=3500 step value=-4
		end time=4000 inner values=22,3,3,0,0
		end time=9000 outer values=42,13,8,1,1
		enter track=3 time=5000 function=1
		return time=6000
		begin track=2 time=2000 one values=0,1,1,0,0
		begin time=3000 other values=0,1,1,0,0
		end time=4000 one values=0,1,1,0,0
		sample time=4500 event=1 cpu=1 period=10 frames=main;hot
		sample time=5500 event=1 cpu=0 period=10 frames=main;hot
		track_end time=7000
		exit time=10000 status=3
	EOF
}

test_slices_of_all_tracks_nest_in_rows() {
	describe_work
	decode
	expect_data '[.timeline.lanes[] | .tid, .name]' '[7,"app",8,"helper"]'
	expect_data ".timeline.lanes[0].slices | $spans" \
		'["outer 1000-8000","inner 2000-3000, solve 4000-5000"]'
	expect_data ".timeline.lanes[1].slices | $spans" '["other 2000-6000","one 1000-3000"]'
	expect_data '[.timeline.lanes[1].slices[][].isUnfinished]' '[true,false]'
	expect_data '.timeline | [.begin, .end, .nrSlices, .thinning]' '[1000,8000,5,null]'
	expect_data '.run | [.command, .host, .exitStatus, .elapsed]' \
		"[\"app 'two words'\",\"n1\",3,9000]"
}

test_counts_keep_their_statuses() {
	describe_work
	decode
	expect_data '[.timeline.lanes[0].slices[][].counts[] | [.event, .value, .status, .detail]]' \
		'[["faults",54,"estimated","it shared its counter, and is scaled up"],["faults",7,"exact",""]]'
	expect_data '.timeline.lanes[0].counters[] | [.event, .status, .begin, .end, .value]' \
		'["faults","estimated",[1000,2000,3000],[2000,3000,8000],[5,7,40]]'
}

test_marks_and_samples() {
	describe_work
	decode
	expect_data '.timeline | [.labels[.lanes[0].marks.label[]].name, .lanes[0].marks.value]' \
		'["step",[-4]]'
	expect_data '.timeline.lanes[1].samples | [.time, .value]' '[[3500,4500],[1,0]]'
	expect_data '.timeline.lanes[1].counters[] | select(.event == "cycles") | [.status, .value]' \
		'["estimated",[10]]'
}

test_tables_are_those_of_json() {
	describe_work
	decode
	expect_data '.tables.regions.rows | length > 0' true
	for table in $(jq -r '.tables | keys[]' data.json); do
		by=$(echo "$table" | sed -n 's/.*:/--by=/p')
		pfmon report --format=json --view="${table%:*}" ${by:+"$by"} >view.json
		expect_data ".tables[\"$table\"].rows" "$(jq -c .rows view.json)"
	done
}

test_filters_narrow_the_timeline() {
	describe_work
	decode --thread=7 --from=0.0000035 --to=0.000006
	expect_data "[.timeline.lanes[].slices | $spans]" '[["outer 1000-8000","solve 4000-5000"]]'
	expect_data '[.timeline.begin, .timeline.end, .run.isFiltered]' '[3500,6000,true]'
}

test_a_wait_leads_to_its_waker() {
	describe <<-EOF
		function module=1 take
		function module=1 give
		location module=1 address=0x10 function=1
		location module=1 address=0x20 function=2
		wait track=1 time=2000 kind=0 duration=900 object=0x7f1234567890 location=1 waker=8 waker_location=2 woken=800
		off_cpu time=2100 duration=700
		wait time=4000 kind=2 duration=5 location=1 unfinished=1
		track_end time=9000
	EOF
	decode
	expect_data '[.timeline.lanes[] | [.tid, .end]]' '[[7,8000],[8,1800]]'
	expect_data ".timeline.lanes[0] | [.waits, .offCpu | $spans]" \
		'[["mutex wait 1000-1900, barrier wait 3000-3005"],["asleep 1100-1800"]]'
	expect_data '[.timeline.lanes[0].waits[][] | [.caller, .isUnfinished,
		(.wait | .object, .waker, .wakerTid, .wakerRunning, .wokenAt)]]' \
		'[["take",false,"mutex 0x7f1234567890",1,8,"give",1800],["take",true,"barrier",null,null,null,null]]'
}

# describe_rank N CALL MESSAGE
describe_rank() {
	make-recording >"pfmon.data.rank$1" <<-EOF || fail "a bad description"
		host time=1000
		rank number=$1 ranks=2 job=5
		clock offset=0
		event faults
		track pid=7 tid=7
		communicator world key=1 values=0,2,1
		call track=1 class=1 communicator=1 $2
		message communicator=1 tag=9 bytes=5000000000 order=1 $3
		total event=1 value=10 status=$1 reason=$1
	EOF
}

test_messages_join_ranks() {
	describe_rank 0 "time=2000 duration=4000 MPI_Recv received=5000000000" "role=1 peer=1"
	describe_rank 1 "time=5000 duration=100 MPI_Send sent=5000000000" "role=0 peer=0"
	decode
	expect_data '.timeline.messages | [.from, .to, .sent, .received, .bytes, .tag | .[]]' \
		'[1,0,4000,5000,5000000000,9]'
	expect_data '[.timeline.lanes[] | .rank, (.slices[][].mpi | .sent, .communicator)]' \
		'[0,0,"world",1,5000000000,"world"]'
	expect_data '.run.totals[] | [.value, .status]' '[20,"estimated"]'
}

test_no_text_of_the_recording_is_markup() {
	name='</script><!--<img%20src%3dx>%22%5c%ff'
	describe <<-EOF
		command $name
		begin track=1 time=2000 $name
	EOF
	decode
	expect_data '.timeline.labels[0].name' '"</script><!--<img src=x>\"\\�"'
	expect_eq "$(grep -c 'img src=x' page.html)" 0 "the lines that have the name"
	expect_match page.html "content=\"default-src 'none'; script-src 'sha256-[^ ]*'; style-src 'sha256-"
}

test_empty_and_incomplete_recordings() {
	echo host | make-recording >pfmon.data
	decode
	expect_data '[.timeline | .lanes, .end > .begin]' '[[],true]'
	expect_data '.tables.heap.notes[0] | contains("--heap")' true
	describe <<-EOF
		begin track=1 time=2000 work
		flush
		die
	EOF
	decode
	expect_data '[.run.integrity, (.run.notes | length), .timeline.nrSlices]' '["incomplete",1,1]'
	expect_match stderr incomplete
}

test_wild_times_and_undefined_ids() {
	describe <<-EOF
		begin track=1 time=2000 name=99 values=-1,-1,1,9,99
		end time=-1 name=99
		call track=9 time=5 duration=-1 name=7 location=7 root=-1
		wait track=2 time=3000 kind=99 duration=-1 waker=-1 woken=-1
		mark time=-1 name=5 value=0x8000000000000000
	EOF
	decode
	expect_data '.timeline | [.nrSlices, .end > .begin]' '[3,true]'
}

test_thinning_keeps_every_slice_and_nanosecond_accounted_for() {
	many-slices 2100000 >pfmon.data
	brief=1 decode
	expect_data '[.timeline.lanes[].slices[]] | [(map(.slices), map(.overlaps) | add),
		(map(.length) | add <= 2000000)]' '[2100000,0,true]'
	expect_data '([.timeline.lanes[].slices[0].ns] | add) == .tables.regions.rows[0].total_ns' true
	expect_data '[.tables.regions.rows[].calls] | add' 2100000
	expect_data '.run.notes[0] | test("thinned: it has 2100000 slices")' true
}

test_thinning_keeps_rare_marks() {
	describe <<-EOF
		mark track=1 time=2000 common repeat=500001
		mark track=2 rare
	EOF
	brief=1 decode
	expect_data '[.timeline.lanes[].marks.length, .tables.marks.rows[].calls]' '[250001,1,500001,1]'
	expect_data '.timeline.thinning | test("250002 of 500002 marks")' true
}

test_slices_too_deep_to_draw_are_told() {
	{
		seq 2001 2300 | sed 's/.*/begin track=1 time=& deep/'
		seq 3001 3300 | sed 's/.*/end time=& deep/'
	} | describe
	brief=1 decode
	expect_data '.timeline | [(.lanes[0].slices | length), (.thinning | test(" 44 slices below"))]' \
		'[256,true]'
}

run_tests "$@"
