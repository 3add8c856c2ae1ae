#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Uses of MPI that are easy to log wrongly.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/mpi/tables.sh
. "$(dirname "$0")/tables.sh"
# shellcheck source=tests/mpi/jobs.sh
. "$(dirname "$0")/jobs.sh"

corners='failures many freed_early communicators ignored_arguments pauses exchange restarted
	truncated_persistent own_error one_line'

# corner MPI NAME
corner() {
	use_case "$1" 2 "$corners" "$2"
}

# A truncated message moves no bytes but is matched, or the next would be taken for it.
failures() {
	corner "$1" failures
	expect_calls <<-END
		Send	6/56/0	3/0/0
		Recv	-	2/0/32
		Irecv	-	1/0/0
		Wait	1/0/0	1/0/0
		Waitall	-	1/0/0
	END
	echo 0 1 3 32 | expect_messages
}

many() {
	corner "$1" many
	expect_calls <<-END
		Isend	200/19900/0	-
		Irecv	-		200/0/0
		Waitall	1/0/0		1/0/19900
	END
	echo 0 1 200 19900 | expect_messages
}

freed_early() {
	corner "$1" freed_early
	expect_calls <<-END
		Comm_split	1/0/0	1/0/0
		Comm_free	1/0/0	1/0/0
		Isend		1/13/0	-
		Irecv		-	2/0/0
		Wait		1/0/0	1/0/13
		Request_free	-	1/0/0
		Barrier		1/0/0	1/0/0
		Send		2/3/0	-
		Recv		-	1/0/2
	END
	echo 0 1 3 16 | expect_messages
}

communicators() {
	corner "$1" communicators
	echo 0 1 4 15 | expect_messages
	# shellcheck disable=SC2086 # It is two options.
	view csv mpi $span
	expect_table 'row["function"] == "MPI_Bcast" {
		print row["rank"], row["sent_bytes"], row["received_bytes"] }' <<-END
		0 16 0
		1 0 16
	END
}

ignored_arguments() {
	corner "$1" ignored_arguments
	expect_calls <<-END
		Gatherv		1/3/8	1/5/0
		Scatterv	1/8/3	1/0/5
		Alltoallv	1/4/4	1/4/4
	END
}

pauses() {
	corner "$1" pauses
	expect_calls <<-END
		Pcontrol	6/0/0	6/0/0
		Send		7/105/0	-
		Recv		-	7/0/105
	END
	echo 0 1 12 110 | expect_messages
}

restarted() {
	corner "$1" restarted
	expect_calls <<-END
		Bsend_init	1/0/0		-
		Start		2/200000/0	-
		Wait		2/0/0		-
		Request_free	1/0/0		-
		Recv		-		2/0/200000
	END
	echo 0 1 2 200000 | expect_messages
}

truncated_persistent() {
	corner "$1" truncated_persistent
	expect_calls <<-END
		Send		2/16/0	-
		Recv_init	-	2/0/0
		Startall	-	1/0/0
		Waitall		-	2/0/0
	END
	echo 0 1 2 0 | expect_messages
}

own_error() {
	corner "$1" own_error
	expect_calls <<-END
		Grequest_start	1/0/0	1/0/0
		Wait		1/0/0	1/0/0
	END
}

test_mpich_failures() { failures mpich; }
test_mpich_many() { many mpich; }
test_mpich_freed_early() { freed_early mpich; }
test_mpich_communicators() { communicators mpich; }
test_mpich_ignored_arguments() { ignored_arguments mpich; }
test_mpich_pauses() { pauses mpich; }
test_mpich_restarted() { restarted mpich; }
test_mpich_truncated_persistent() { truncated_persistent mpich; }
test_mpich_own_error() { own_error mpich; }

test_openmpi_failures() { failures openmpi; }
test_openmpi_many() { many openmpi; }
test_openmpi_freed_early() { freed_early openmpi; }
test_openmpi_communicators() { communicators openmpi; }
test_openmpi_ignored_arguments() { ignored_arguments openmpi; }
test_openmpi_pauses() { pauses openmpi; }
test_openmpi_restarted() { restarted openmpi; }
test_openmpi_truncated_persistent() { truncated_persistent openmpi; }
test_openmpi_own_error() { own_error openmpi; }

test_mpich_exchange() {
	corner mpich exchange
	grep -q "did not say what MPI_Isendrecv received" stderr || fail "no warning"
	expect_calls <<-END
		Isendrecv	1/3/0	1/4/0
		Wait		1/0/4	1/0/3
	END
	expect_messages <<-END
		0 1 1 3
		1 0 1 4
	END
}

test_calls_on_one_line_are_one_site() {
	corner openmpi one_line
	line=$(grep -n "TWICE(MPI" "$mpi_tests/programs/cases/corners.c" | cut -d: -f1)
	view csv mpi --by=site
	echo "corners.c:$line $line one_line 4" | expect_table 'row["function"] ~ /replace/ {
		print row["site"], row["line"], row["caller"], row["calls"] }'
	expect_otf2 4
}

run_tests "$@"
