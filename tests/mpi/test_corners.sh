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

# corner MPI NAME
corner() {
	mpi_build "$1" corners.c -w
	record_outside "$1" 2 "$program" "$2"
	expect_status 0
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
	view mpi
	expect_json view.json '[.rows[] | select(.function == "MPI_Bcast") |
		[.rank, .sent_bytes, .received_bytes]] | sort == [[0, 16, 0], [1, 0, 16]]'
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
		Pcontrol	4/0/0	4/0/0
		Send		7/105/0	-
		Recv		-	7/0/105
	END
	view messages
	expect_json view.json '[.rows[].unmatched] == [0]'
}

test_mpich_failures() { failures mpich; }
test_mpich_many() { many mpich; }
test_mpich_freed_early() { freed_early mpich; }
test_mpich_communicators() { communicators mpich; }
test_mpich_ignored_arguments() { ignored_arguments mpich; }
test_mpich_pauses() { pauses mpich; }

test_openmpi_failures() { failures openmpi; }
test_openmpi_many() { many openmpi; }
test_openmpi_freed_early() { freed_early openmpi; }
test_openmpi_communicators() { communicators openmpi; }
test_openmpi_ignored_arguments() { ignored_arguments openmpi; }
test_openmpi_pauses() { pauses openmpi; }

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

run_tests "$@"
