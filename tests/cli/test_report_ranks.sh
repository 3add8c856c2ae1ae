#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The files of an MPI job as one recording: which belong to it, and their clocks.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

SEND='message role=0 communicator=1'
RECEIVE='message role=1 communicator=1'

# rank N [RECORD]...: makes job.rankN, whose clock began at $start.
rank() {
	number=$1
	shift
	printf '%s\n' "host time=${start:-0} date=${date_ns:-1000000000}" \
		"rank number=$number ranks=${ranks:-2} job=${job:-7}" \
		"communicator world key=1 values=0,${ranks:-2},1" "track pid=1 tid=1" "$@" |
		make-recording >"job.rank$number" || fail "a bad description"
}

reads_job() {
	run pfmon report "$@" job
	expect_status 0
}

# expect_marks 'NAME,TIME ...': leaves a report in "stdout", for its notes.
expect_marks() {
	run pfmon report --format=chrome job
	expect_eq "$(jq -r '[.traceEvents[] | select(.ph == "i") | [.ts, .name]] | sort |
		map("\(.[1]),\(.[0] * 1000 | round)") | join(" ")' stdout)" "$1" marks
	reads_job --view=marks --format=json
}

expect_note() {
	expect_json stdout "any(.notes[]; test(\"$1\"))"
}

expect_no_note() {
	expect_json stdout "all(.notes[]; test(\"$1\") | not)"
}

test_offset_and_drift_are_corrected() {
	rank 0 'clock time=1000' 'mark track=1 time=501000 a' 'clock time=1001000'
	# It is 5 s ahead, gains 1%, and has its date wrong by an hour.
	start=5000000000 date_ns=3601000000000 rank 1 \
		'clock time=5000001000 offset=-5000000000 error=9' 'mark track=1 time=5000506000 b' \
		'clock time=5001011000 offset=-5000010000 error=9' 'mark time=5001011007 c'
	expect_marks 'a,501000 b,501000 c,1001007'
	expect_json stdout '.notes == []'
}

test_a_rough_measurement_makes_no_drift() {
	rank 0 'clock time=0'
	rank 1 'clock time=0 offset=900 error=1000' 'mark track=1 time=50 a' \
		'clock time=100000 offset=20 error=5'
	expect_marks a,70
}

test_a_rank_may_begin_before_the_first() {
	start=900 rank 0 'clock time=1000' 'mark track=1 a'
	rank 1 'clock time=10 offset=300 error=1' 'mark track=1 b'
	expect_marks 'b,10 a,700'
	expect_note '^rank 1: clock measured only once'
}

test_dates_stand_in_for_clocks() {
	rank 0 'mark track=1 time=10 a'
	start=7000 date_ns=1000000500 rank 1 'mark track=1 time=7010 b'
	expect_marks 'a,10 b,510'
	expect_note '^ranks 0-1: clock not measured'
}

test_no_message_arrives_before_it_was_sent() {
	ranks=3
	rank 0 'call track=1 time=1000 duration=5 MPI_Send' "$SEND peer=1"
	rank 1 'mark track=1 time=50 before' 'call time=100 duration=100 MPI_Recv' \
		"$RECEIVE peer=0" 'mark time=200 first' 'call time=300 MPI_Send' "$SEND peer=2" \
		'mark time=90000 faded'
	rank 2 'call track=1 time=100 duration=400 MPI_Recv' "$RECEIVE peer=1" 'mark time=500 second'
	expect_marks 'before,50 first,1000 second,1099 faded,90000'
	expect_note '^timestamps moved.*: 6, by at most 800 ns'
}

# Which send a receive was paired with shows in the time that it is moved to.
test_receives_match_in_the_order_of_posting() {
	rank 0 'call track=1 time=1000 MPI_Send' "$SEND peer=1 order=1" \
		'call time=2000 MPI_Send' "$SEND peer=1 order=2"
	rank 1 'track pid=1 tid=2' 'call track=2 time=10 MPI_Wait' "$RECEIVE peer=0 order=2" \
		'mark a' 'call track=1 time=20 MPI_Wait' "$RECEIVE peer=0 order=1"
	expect_marks a,2000
	expect_no_note unmatched
}

test_unseen_and_cancelled_sends_keep_the_order() {
	rank 0 'call track=1 time=1000 MPI_Isend' "$SEND peer=1 order=1" \
		'call MPI_Wait' 'message role=4 order=1' \
		'message role=2 communicator=1 peer=1 bytes=3 order=2' \
		'call time=2000 MPI_Send' "$SEND peer=1 order=3" \
		'call time=3000 MPI_Send' "$SEND peer=1 order=4"
	rank 1 'call track=1 time=10 MPI_Recv' "$RECEIVE peer=0 order=1" 'mark a' \
		'message role=3 communicator=1 peer=0 bytes=3 order=2' \
		'call time=20 MPI_Recv' "$RECEIVE peer=0 order=3" 'mark b'
	expect_marks 'a,10 b,3000'
	expect_note 'one end while logging was off: 2$'
	expect_no_note unmatched
}

test_tags_and_communicators_keep_messages_apart() {
	rank 0 'call track=1 time=1000 MPI_Send' "$SEND peer=1 tag=5 repeat=2"
	rank 1 'communicator copy key=2 values=0,2,1' 'call track=1 time=10 MPI_Waitall' \
		"$RECEIVE peer=0 tag=6" 'message role=1 communicator=2 peer=0 tag=5' 'mark a'
	expect_marks a,10
	expect_note '^unmatched sends from rank 0 to rank 1 with tag 5 in world: 2$'
	expect_note '^unmatched receives from rank 0 to rank 1 with tag 6 in world: 1$'
	expect_note '^unmatched receives from rank 0 to rank 1 with tag 5 in copy: 1$'
}

test_what_a_killed_job_lacks_is_named() {
	ranks=8
	for n in 0 1 5; do
		rank $n 'mark track=1 a' 'call unfinished=1 MPI_Barrier' die
	done
	echo host | make-recording >job.rank2
	: >job.rank3
	expect_marks 'a,0 a,0 a,0'
	expect_note '^ranks 3-4, 6-7: missing'
	expect_note '^rank 2: logged no MPI call'
	expect_note '^ranks 0-1, 5: ended inside MPI_Barrier'
	expect_note 'cannot read .job.rank3'
}

test_other_runs_are_left_out() {
	printf '%s\n' 'host date=1 job=5' 'command stale' | make-recording >job
	job=6 date_ns=5 ranks=3 rank 2 'mark track=1 stale'
	rank 0 'mark track=1 a'
	expect_marks a,0
	expect_note '^rank 2: file of an earlier job'
	expect_note '^job: of an earlier run'
	expect_rows .mark stale --view=marks job.rank2

	printf '%s\n' 'host date=2000000000' track 'mark track=1 plain' | make-recording >job
	expect_marks plain,0
}

test_the_launcher_gives_only_its_command_and_its_end() {
	printf '%s\n' 'host date=999999900 job=7' 'command mpiexec' track 'mark track=1 twice' \
		'exit status=3' | make-recording >job
	rank 0 'mark track=1 a'
	expect_marks a,100
	run pfmon report --view=summary job
	expect_match stdout mpiexec
}

test_more_ranks_than_descriptors() {
	ranks=40
	for n in $(seq 0 39); do
		rank "$n" 'mark track=1 a'
	done
	run sh -c 'ulimit -n 16 && pfmon report --view=marks --format=json job'
	expect_json stdout '.rows[0].calls == 40'
}

test_a_pipe_says_that_it_is_not_matched() {
	rank 0 'call track=1 MPI_Send' "$SEND peer=1"
	run pfmon report --view=marks --format=json - <job.rank0
	expect_note '^ends of messages left unmatched.*: 1$'
}

test_a_cycle_is_broken() {
	for n in 0 1; do
		rank $n 'call track=1 time=10 MPI_Recv' "$RECEIVE peer=$((1 - n))" \
			'call time=20 MPI_Send' "$SEND peer=$((1 - n))"
	done
	expect_marks ''
	expect_note 'no clock puts their send first: 1$'
}

test_wild_values() {
	for n in 0 1; do
		rank $n "clock offset=0x$((7 + n))fffffffffffffff" 'clock time=1 offset=5' \
			'communicator key=9 local=-1 values=0,4000000,1,-1,-1,-1' \
			'message track=9 role=-1 peer=-1' "call track=1 duration=-1 name=-1" \
			"message role=$((2 + n)) communicator=1 peer=$((1 - n)) bytes=-1 repeat=3" \
			"call time=-2 duration=9" "$SEND peer=0 tag=-1" "$RECEIVE peer=$((1 - n)) tag=-1" \
			'message communicator=-1 peer=-1' 'rank number=-1 ranks=-1'
	done
	expect_marks ''
	expect_note '^ranks 0-1: a measurement of the clock is impossible'
	expect_note 'to an unknown rank'
	reads_job --format=chrome
	reads_job
}

run_tests
