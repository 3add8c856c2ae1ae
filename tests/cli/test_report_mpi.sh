#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The MPI views and traces of pfmon report, on jobs whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# describe_rank N RANKS: its file, with the records on standard input. Every rank has the same
# pid, as may happen on several machines. Track 1 is for MPI, and track 2 for regions.
describe_rank() {
	records=$(cat)
	make-recording >"pfmon.data.rank$1" <<-EOF || fail "a bad description"
		host time=1000 date=1000000000 cpus=2 backend=2 n$1 6.12 arm64
		rank number=$1 ranks=$2 job=5
		clock offset=0
		event faults
		module /no/app
		function module=1 solve
		location module=1 address=0x10 function=1
		location module=1 address=0x20 function=1
		thread pid=7 tid=7 app
		track pid=7 tid=7 values=1
		track pid=7 tid=7
		communicator MPI_COMM_WORLD key=1 values=0,$2,1
		call track=1 time=1000 duration=1000 MPI_Init values=0,1,1,0,0
		$records
	EOF
}

# Ranks 0 and 1 send to rank 2, on a communicator in which it comes first; then all reduce.
describe_job() {
	reversed="communicator reversed key=2 values=2,3,-1"
	reduce="MPI_Allreduce class=3 communicator=1 sent=4 received=4 values=1,1,1,0,0"
	finalize="call time=20000 duration=500 MPI_Finalize values=0,1,1,0,0"
	describe_rank 0 3 <<-EOF
		$reversed
		call time=5000 duration=100 MPI_Send class=1 location=1 sent=8 values=2,1,1,0,0
		message role=0 communicator=2 peer=2 tag=9 bytes=8 order=1
		call time=6000 duration=300 MPI_Send class=1 location=2 sent=1024 values=3,1,1,0,0
		message role=0 communicator=2 peer=2 tag=9 bytes=1024 order=2
		call time=10000 duration=5000 $reduce
		$finalize
		begin track=2 time=4000 work
		mark time=4500 step value=-4
		end time=7000 work
	EOF
	describe_rank 1 3 <<-EOF
		$reversed
		call time=8000 duration=100 MPI_Send class=1 location=1 sent=15 values=2,1,1,0,0
		message role=0 communicator=2 peer=2 tag=9 bytes=15 order=1
		call time=14000 duration=1000 $reduce
		$finalize
		begin track=2 time=4000 work
		end time=5000 work
	EOF
	describe_rank 2 3 <<-EOF
		$reversed
		call time=3000 duration=2500 MPI_Recv class=1 location=1 received=8 values=0,1,1,0,0
		message role=1 communicator=2 peer=0 tag=9 bytes=8 order=1
		call time=5600 duration=3000 MPI_Waitall class=2 location=2 received=1039 values=0,1,1,0,0
		message role=1 communicator=2 peer=1 tag=9 bytes=15 order=2
		message role=1 communicator=2 peer=0 tag=9 bytes=1024 order=3
		call time=13000 duration=2000 $reduce
		$finalize
	EOF
}

# export_otf2 OPTION...: leaves in ./events what otf2-print makes of the export.
export_otf2() {
	command -v otf2-print >/dev/null || skip "otf2-print is not installed"
	rm -rf out
	run pfmon report --format=otf2 -o out "$@"
	! grep -q "without libotf2" stderr || skip "pfmon was built without libotf2"
	expect_status 0
	otf2-print -Werror -A out/traces.otf2 >events 2>warnings || fail "$(cat warnings)"
	expect_empty warnings
	expect_no_match events INVALID
}

# events_of LOCATION: each event's kind, time and first name.
events_of() {
	awk -F'"' -v at="$1" '{ split($1, words, " +") }
		words[2] == at && words[3] ~ /^[0-9]+$/ { print words[1] "@" words[3] ":" $2 }' events |
		xargs
}

test_calls_by_rank_and_function_are_the_default() {
	describe_job
	expect_rows .rank,.function,.calls,.bytes,.total_ns,.max_ns,.faults \
		"0,MPI_Allreduce,1,8,5000,5000,1 0,MPI_Init,1,0,1000,1000,0 0,MPI_Finalize,1,0,500,500,0 0,MPI_Send,2,1032,400,300,5" \
		--rank=0
	expect_json stdout '.view == "mpi" and .rows[0].faults_status == "exact"'
	expect_rows .rank,.calls,.sent_bytes,.received_bytes "0,5,1036,4 1,4,19,4 2,5,4,1051" --by=rank
	expect_rows .function,.calls,.total_ns "MPI_Allreduce,3,8000" --by=function --top=1
	expect_rows .function,.site,.caller,.calls "MPI_Send,app+0x20,solve,1 MPI_Send,app+0x10,solve,2" \
		--by=site --rank=0,1 --from=0.000002 --to=0.000008
	expect_report_refused "rank" --rank=x
}

test_messages_count_once_and_make_a_matrix() {
	describe_job
	expect_rows .from,.to,.messages,.bytes "0,2,2,1032 1,2,1,15" --view=messages
	expect_rows .from,.to,.messages,.bytes "0,2,2,1032 1,2,1,15" --view=messages --rank=2
	expect_rows .from,.to,.messages "1,2,1" --view=messages --rank=1
	expect_rows .min_bytes,.max_bytes,.messages,.bytes "8,15,2,23 1024,2047,1,1024" --view=sizes
	expect_rows .from,.min_bytes "0,8 0,1024 1,8" --view=sizes --by=sender
	run pfmon report --view=messages
	expect_match stdout '^ +From +To 0 +To 1 +To 2$'
	expect_match stdout '^ +0 +0 +0 +1032$'
}

test_a_call_waits_once_for_its_last_sender() {
	describe_job
	expect_rows .rank,.sender,.waits,.wait_ns,.function,.site \
		"2,1,1,2400,MPI_Waitall,app+0x20 2,0,1,2000,MPI_Recv,app+0x10" --view=late-senders
}

test_a_wait_in_a_probe_is_for_the_next_message() {
	describe_rank 0 2 <<-EOF
		call time=5000 duration=10 MPI_Send class=1
		message role=0 communicator=1 peer=1 order=1
	EOF
	describe_rank 1 2 <<-EOF
		call time=3000 duration=2100 MPI_Mprobe class=1
		call time=5200 duration=10 MPI_Mrecv class=1
		message role=1 communicator=1 peer=0 order=1
	EOF
	expect_rows .rank,.sender,.wait_ns,.function "1,0,2000,MPI_Mprobe" --view=late-senders
}

test_imbalance_looks_at_the_ranks_that_are_filtered_out() {
	describe_job
	keys=.rank,.outside_ns,.mpi_ns,.collective_ns,.collective_wait_ns,.late_sender_ns
	expect_rows "$keys" "0,12600,5400,5000,4000,0 1,16900,1100,1000,0,0 2,10500,7500,2000,1000,4400" \
		--view=imbalance
	expect_rows "$keys" "0,12600,5400,5000,4000,0" --view=imbalance --rank=0
}

test_who_waits_in_a_rooted_collective() {
	for rank in 0 1 2; do
		describe_rank $rank 3 <<-EOF
			call time=$((3000 + rank * 100)) duration=500 MPI_Bcast class=3 communicator=1 root=2
			call time=$((5000 + rank * 10)) duration=500 MPI_Reduce class=3 communicator=1 root=2
		EOF
	done
	expect_rows .collective_wait_ns "100 10 0" --view=imbalance
	rm pfmon.data.rank2
	expect_rows .collective_wait_ns "0 0" --view=imbalance
	expect_json stdout 'any(.notes[]; test("waiting is left out.*: 4$"))'
}

# Rank 1 is on the side of the root, rank 0, and passes MPI_PROC_NULL.
test_a_root_does_not_wait_for_its_own_side_of_an_intercommunicator() {
	for arrival in '0 3000 1' '1 3400 0' '2 3100 1'; do
		echo "$arrival" | {
			read -r rank time root
			describe_rank "$rank" 3 <<-EOF
				communicator bridge key=2 local=2 values=0,3,1
				call time=$time duration=500 MPI_Reduce class=3 communicator=2 root=$root
			EOF
		}
	done
	expect_rows .collective_wait_ns "100 0 0" --view=imbalance
}

test_the_other_views_know_ranks() {
	describe_job
	expect_rows .region,.rank,.total_ns "work,0,3000 work,1,1000" --view=regions --by=rank
	expect_rows .rank,.pid,.tid "0,7,7 1,7,7" --view=regions --by=thread
	expect_rows .rank,.last_value "0,-4" --view=marks --by=rank
	run pfmon report --view=summary --rank=1 --format=json
	expect_json stdout '[.rows[] | select(.item == "rank").number] == [1]'
}

test_a_chrome_trace_has_ranks_and_flows() {
	describe_job
	run pfmon report --format=chrome
	expect_json stdout '[.traceEvents[] | select(.name == "process_name").args.name] ==
		["rank 0", "rank 1", "rank 2"]'
	expect_json stdout '[.traceEvents[] | select(.name == "message")] | group_by(.id) |
		map(map([.ph, .pid % 8, .ts])) | sort == [[["s", 0, 4], ["f", 2, 4.499]],
		[["s", 0, 5], ["f", 2, 7.599]], [["s", 1, 7], ["f", 2, 7.599]]]'
	expect_json stdout '[.traceEvents[] | select(.ph == "X" and .pid % 8 == 1).name] | sort ==
		["MPI_Allreduce", "MPI_Finalize", "MPI_Init", "MPI_Send", "work"]'
	run pfmon report --format=chrome --rank=1,2
	expect_json stdout '[.traceEvents[] | select(.name == "message").args.bytes] == [15, 15]'
}

test_otf2_merges_calls_with_regions() {
	describe_job
	export_otf2 --from=0.000002 --to=0.000015
	expect_eq "$(events_of 0)" "ENTER@3000:work PARAMETER_INT64@3500:step \
ENTER@4000:MPI_Send MPI_SEND@4000:app 7 METRIC@4100:faults LEAVE@4100:MPI_Send \
ENTER@5000:MPI_Send MPI_SEND@5000:app 7 METRIC@5300:faults LEAVE@5300:MPI_Send LEAVE@6000:work \
ENTER@9000:MPI_Allreduce MPI_COLLECTIVE_BEGIN@9000: MPI_COLLECTIVE_END@14000:MPI_COMM_WORLD \
METRIC@14000:faults LEAVE@14000:MPI_Allreduce" "rank 0's events"
	expect_match events '^MPI_SEND +1 +7000 +Receiver: 0 \("app 7" <2>\).*"reversed".*Tag: 9, Length: 15$'
	expect_match events '^MPI_RECV +2 +4500 +Sender: 2 \("app 7" <0>\).*Length: 8$'
}

test_otf2_of_an_intercommunicator() {
	for rank in 0 1; do
		describe_rank $rank 2 <<-EOF
			communicator bridge key=2 local=1 values=$rank,1,1,$((1 - rank)),1,1
			call time=3000 duration=10 MPI_Sendrecv class=1
			message role=$rank communicator=2 peer=$((1 - rank)) order=1
			call time=4000 duration=10 MPI_Bcast class=3 communicator=2 root=1
			call time=5000 duration=10 MPI_Reduce class=3 communicator=2
		EOF
	done
	export_otf2
	expect_match events '^MPI_SEND +0 .*Receiver: 0 \("app 7" <1>\)'
	expect_match events '^MPI_RECV +1 .*Sender: 0 \("app 7" <0>\)'
	expect_match events 'BCAST.*Root: SELF'
	expect_match events 'REDUCE.*Root: THIS_GROUP'
}

test_a_killed_job_is_shown_and_exported() {
	describe_job
	rm pfmon.data.rank1
	describe_rank 0 3 <<-EOF
		call time=5000 duration=100 MPI_Recv class=1 unfinished=1
		begin track=2 time=4000 work
		die
	EOF
	expect_rows .from,.to,.messages,.unmatched "0,2,2,2 1,2,1,1" --view=messages
	expect_rows .function,.unfinished,.faults_status "MPI_Init,0,exact MPI_Recv,1,unavailable" --rank=0
	expect_json stdout '.notes | any(test("MPI_Recv has a call that never")) and
		all(test("some threads") | not)'
	export_otf2
	expect_match stderr "one end is missing"
	expect_match events '"MPI Rank 1"'
	expect_eq "$(grep -c ^ENTER events)" "$(grep -c ^LEAVE events)" "the regions entered"
}

test_otf2_without_mpi_splits_regions_that_overlap() {
	describe <<-EOF
		begin track=1 time=2000 a
		begin time=3000 b
		end time=4000 a
		end time=5000 b
	EOF
	export_otf2
	expect_eq "$(events_of 0)" \
		"ENTER@1000:a ENTER@2000:b LEAVE@3000:b LEAVE@3000:a ENTER@3000:b LEAVE@4000:b" "the events"
	describe </dev/null
	export_otf2
	expect_match stderr "the trace is empty"
}

test_otf2_replaces_nothing() {
	describe_job
	export_otf2
	cp -r out before
	expect_report_refused "traces.otf2 exists" --format=otf2 -o out --rank=0
	expect_report_refused "traces.otf2 exists" --format=otf2 -o out/traces.otf2
	expect_report_refused "several files" --format=otf2 -o -
	expect_report_refused "Not a directory" --format=otf2 -o pfmon.data.rank0
	diff -r before out || fail "the archive has changed"
}

test_otf2_of_more_ranks_than_descriptors() {
	describe_rank 0 40 </dev/null
	export_otf2
	for rank in $(seq 39); do
		describe_rank "$rank" 40 </dev/null
	done
	run prlimit --nofile=16 pfmon report --format=otf2 -o many.otf2
	expect_status 0
	expect_eq "$(otf2-print many.otf2 | grep -c ^ENTER)" 40 "the calls"
}

test_otf2_of_one_rank_in_a_million() {
	describe_rank 0 2 </dev/null
	export_otf2
	describe_rank 0 1000000 </dev/null
	expect_report_refused "ranks have no file" --format=otf2 -o huge
	[ ! -e huge ] || fail "it has begun an archive"
	expect_report_refused "ranks have no file" --format=otf2 -o piped - <pfmon.data.rank0
}

run_tests "$@"
