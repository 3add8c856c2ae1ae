#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What the view of findings points out, and what it does not, on recordings whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# expect_findings KEYS ROWS OPTION...
expect_findings() {
	expect_rows "$@" --view=findings
}

# describe_rank N CALL...: one of two ranks, which runs from 1000 to 11000.
describe_rank() {
	rank=$1
	shift
	make-recording >"pfmon.data.rank$rank" <<-EOF || fail "a bad description"
		host time=0 date=1000000000 cpus=2 backend=2 n1 6.12 arm64
		rank number=$rank ranks=2 job=5
		clock offset=0
		thread pid=7 tid=7 app
		track pid=7 tid=7
		communicator MPI_COMM_WORLD key=1 values=0,2,1
		call track=1 time=500 duration=500 MPI_Init
		$(printf '%s\n' "$@")
		call time=11000 duration=500 MPI_Finalize
	EOF
}

send() {
	echo "call time=$1 duration=0 MPI_Send class=1"
	echo "message role=0 communicator=1 peer=$2 bytes=8 order=1"
}

receive() {
	echo "call time=$1 duration=$2 MPI_Recv class=1"
	echo "message role=1 communicator=1 peer=$3 bytes=8 order=1"
}

test_the_rank_with_the_most_work_is_blamed() {
	describe_rank 0 "$(receive 2000 8000 1)"
	describe_rank 1 "$(send 10000 0)"
	expect_findings .kind,.severity,.subject,.rank,.percent slow-rank,problem,rank,1,40
	expect_json stdout '.rows[0].detail | test("10 us, the others 2 us")'
	expect_findings .kind "" --rank=1
}

test_ranks_that_take_turns_are_late_and_none_is_slow() {
	describe_rank 0 "$(receive 2000 3000 1)" "$(send 9000 1)"
	describe_rank 1 "$(send 5000 0)" "$(receive 6200 2800 0)"
	expect_findings .kind,.name,.rank,.percent late-sender,MPI_Recv,0,29
}

test_time_in_mpi_is_a_problem_only_when_it_is_much() {
	for rank in 0 1; do
		describe_rank $rank "call time=2000 duration=5000 MPI_Barrier class=3 communicator=1"
	done
	expect_findings .kind,.percent mpi-bound,50
	for rank in 0 1; do
		describe_rank $rank "call time=2000 duration=500 MPI_Barrier class=3 communicator=1"
	done
	expect_findings .kind ""
}

# describe_wait WAIT...: thread 8 waits in step(), while thread 7 runs the region relax.
describe_wait() {
	describe <<-EOF
		function module=1 step
		location module=1 address=0x10 function=1
		begin track=1 time=1000 relax
		$(printf 'wait track=2 object=64 location=1 waker=7 waker_location=1 %s\n' "$@")
		end track=1 time=11000 relax
	EOF
}

test_the_thread_that_comes_last_to_a_barrier_is_blamed() {
	describe_wait "kind=2 time=2000 duration=8000 woken=7900"
	expect_findings .kind,.subject,.name,.tid,.percent slow-thread,thread,app,7,40
	describe_wait "kind=2 time=2000 duration=500 woken=400"
	expect_findings .kind ""
}

test_joining_and_lying_idle_are_no_problem() {
	for kind in 1 3; do
		describe_wait "kind=$kind time=2000 duration=8000 woken=7900"
		expect_findings .kind ""
	done
	describe_wait "kind=1 time=2000 duration=4000" "kind=1 time=6000 duration=4000"
	expect_findings .kind,.tid slow-thread,7
}

test_a_busy_lock_is_found_at_its_site() {
	describe_wait "kind=0 time=2000 duration=5000 woken=4900"
	expect_findings .kind,.name,.percent contention,step,25
}

# describe_work END: thread 7 works from 2000 to 4000, and thread 8 until END.
describe_work() {
	describe <<-EOF
		begin track=1 time=2000 step
		begin work
		end time=4000 work
		end step
		begin track=2 time=2000 step
		begin work
		end time=$1 work
		end step
	EOF
}

test_the_inner_region_is_the_uneven_one() {
	describe_work 10000
	expect_findings .kind,.name,.tid,.percent "uneven-region,work,8,37.5 hot-region,work,null,100"
	expect_findings .kind hot-region --thread=8
	describe_work 4200
	expect_findings .kind hot-region
}

test_a_region_is_not_uneven_for_the_waits_in_it() {
	describe <<-EOF
		track pid=7 tid=8
		begin track=1 time=2000 step
		end time=4000 step
		begin track=2 time=2000 step
		end time=10000 step
		wait track=3 kind=3 time=4000 duration=6000
	EOF
	expect_findings .kind ""
	rm pfmon.data
	describe_rank 0 "begin time=2000 step" "$(receive 2000 8000 1)" "end time=10000 step"
	describe_rank 1 "begin time=9000 step" "$(send 10000 0)" "end step"
	expect_findings .kind slow-rank
}

# describe_grid NODE: grid is on node 0, and is used from NODE - 1.
describe_grid() {
	describe <<-EOF
		probe kind=0
		area kind=1 pid=7 start=0x10000 length=8192 module=1 grid
		area kind=1 pid=7 start=0x30000 length=8 module=1 flag
		access track=1 time=2000 probe=1 area=1 page=16 reads=900 node=$1 home=1
		access probe=1 area=2 page=48 reads=100 node=1 home=1
	EOF
}

test_remote_memory_comes_before_busy_memory() {
	describe_grid 2
	expect_findings .kind,.name,.percent "remote-memory,grid,100 hot-memory,grid,90"
	describe_grid 1
	expect_findings .kind,.severity hot-memory,hint
	expect_json stdout '.rows[0].detail | test("holds 8.0 KiB")'
}

test_a_large_leak_is_pointed_out() {
	describe <<-EOF
		function module=1 grow
		location module=1 address=0x10 function=1
		stack location=1
		allocation track=1 time=2000 size=100000 stack=1
		allocation size=300000 stack=1
		free allocation=2
	EOF
	expect_findings .kind,.name,.percent leak,grow,25
}

test_a_few_samples_prove_nothing() {
	echo "sample track=1 time=2000 event=1 period=10 frames=main;spin repeat=30" | describe
	expect_findings .kind,.name,.percent hot-samples,spin,100
	echo "sample track=1 time=2000 event=1 period=10 frames=main;spin repeat=3" | describe
	expect_findings .kind ""
	expect_json stdout 'any(.notes[]; test("nothing that stands out"))'
}

run_tests "$@"
