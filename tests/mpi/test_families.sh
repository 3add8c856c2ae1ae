#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The calls and bytes of each family of functions. The tables follow from the programs'
# arguments and the standard, and are the same for both MPIs.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/mpi/tables.sh
. "$(dirname "$0")/tables.sh"
# shellcheck source=tests/mpi/jobs.sh
. "$(dirname "$0")/jobs.sh"

# among_three MPI CASE, among_two MPI CASE
among_three() {
	use_case "$1" 3 'messages collectives non_blocking_collectives' "$2"
}

among_two() {
	[ "$1" = mpich ] && more=new_forms || more=
	use_case "$1" 2 "threads windows_and_files $more" "$2"
}

messages() {
	among_three "$1" messages
	expect_calls <<-END
		Rsend			1/11/0	-		-
		Irsend			1/12/0	-		-
		Bsend			1/13/0	-		-
		Ibsend			1/14/0	-		-
		Ssend			1/15/0	-		-
		Issend			1/16/0	-		-
		Send			10/202/0 2/63/0		-	# 21 + ... + 26 + 61; 31 + 32
		Recv			1/0/0	4/0/58		1/0/61
		Irecv			1/0/0	2/0/0		6/0/0
		Waitall			1/0/0	4/0/272		3/0/0	# 11 + 12 + 3 x (41 + 42)
		Test			-	-		1/0/24
		Testany			-	-		1/0/23
		Testall			-	-		1/0/22
		Testsome		-	-		1/0/21
		Waitsome		-	-		1/0/25
		Waitany			-	-		1/0/26
		Probe			1/0/0	-		-
		Iprobe			1/0/0	-		-
		Improbe			1/0/0	-		-
		Imrecv			1/0/0	-		-
		Wait			2/0/31	1/0/0		1/0/0
		Mprobe			1/0/0	-		-
		Mrecv			1/0/32	-		-
		Send_init		-	-		1/0/0
		Ssend_init		-	-		1/0/0
		Recv_init		-	2/0/0		-
		Startall		-	3/0/0		3/249/0
		Request_free		-	2/0/0		2/0/0
		Sendrecv		1/48/48	1/48/48		1/48/48
		Sendrecv_replace	1/52/52	1/52/52		1/52/52
		Comm_split		2/0/0	2/0/0		2/0/0
		Comm_dup		1/0/0	1/0/0		1/0/0
		Intercomm_create	1/0/0	1/0/0		1/0/0
		Comm_free		4/0/0	4/0/0		4/0/0
		Cancel			1/0/0	-		-
	END
	expect_messages <<-END
		0 1 7 129	# 11 + ... + 16 + 48
		0 2 8 254	# 21 + ... + 26 + 52 + 61
		1 0 3 115	# 31 + 32 + 52
		1 2 1 48
		2 0 1 48
		2 1 7 301	# 3 x (41 + 42) + 52
	END
	span= # The whole job, whose other cases send nothing.
	expect_otf2 27
}

# A rank's own share counts too.
collective_rows() {
	cat <<-END
		Bcast			1/0/20	1/20/0	1/0/20
		Reduce			1/24/0	1/24/24	1/24/0
		Gather			1/28/0	1/28/84	1/28/0
		Scatter			1/0/32	1/96/32	1/0/32
		Gatherv			1/4/0	1/8/24	1/12/0
		Scatterv		1/0/4	1/24/8	1/0/12
		Barrier			1/0/0	1/0/0	1/0/0
		Allgather		1/8/24	1/8/24	1/8/24
		Allgatherv		1/4/24	1/8/24	1/12/24
		Alltoall		1/36/36	1/36/36	1/36/36
		Alltoallv		1/24/12	1/24/24	1/24/36
		Alltoallw		1/17/3	1/17/12	1/17/36
		Allreduce		1/36/36	1/36/36	1/36/36
		Reduce_scatter		1/24/4	1/24/8	1/24/12
		Reduce_scatter_block	1/48/16	1/48/16	1/48/16
		Scan			1/40/40	1/40/40	1/40/40
		Exscan			1/44/0	1/44/44	1/44/44
		Neighbor_alltoall	1/48/48	1/96/96	1/48/48
	END
}

collectives() {
	among_three "$1" collectives
	expect_calls <<-END
		$(collective_rows)
		Cart_create	1/0/0	1/0/0	1/0/0
		Comm_free	1/0/0	1/0/0	1/0/0
	END
	expect_otf2 0
}

non_blocking_collectives() {
	among_three "$1" non_blocking_collectives
	expect_calls <<-END
		$(collective_rows | sed 's/./I\l&/')
		Wait		18/0/0	18/0/0	18/0/0
		Cart_create	1/0/0	1/0/0	1/0/0
		Comm_free	1/0/0	1/0/0	1/0/0
	END
}

windows_and_files() {
	among_two "$1" windows_and_files
	expect_calls <<-END
		Win_allocate		1/0/0	1/0/0
		Win_lock		1/0/0	-
		Put			2/8/0	-
		Get			1/0/12	-
		Accumulate		1/16/0	-
		Get_accumulate		1/20/20	-
		Win_flush		1/0/0	-
		Fetch_and_op		1/0/4	-	# MPI_NO_OP
		Compare_and_swap	1/8/4	-
		Rput			1/24/0	-
		Win_unlock		1/0/0	-
		Win_free		1/0/0	1/0/0
		File_open		1/0/0	1/0/0
		File_write_at_all	1/40/0	1/40/0
		File_sync		1/0/0	1/0/0
		File_read_at		1/0/80	1/0/40	# to the end of the file
		File_read_all		1/0/28	1/0/28
		File_write		1/32/0	1/32/0
		File_iread_at		1/0/0	1/0/0
		Wait			1/0/36	1/0/36
		File_close		1/0/0	1/0/0
	END
	expect_otf2 0
}

threads() {
	among_two "$1" threads
	expect_calls <<-END
		Irecv	800/0/0		800/0/0
		Isend	800/2000/0	800/2000/0
		Waitall	800/0/2000	800/0/2000
	END
	expect_messages <<-END
		0 1 800 2000
		1 0 800 2000
	END
	expect_otf2 1600
}

test_mpich_messages() { messages mpich; }
test_mpich_collectives() { collectives mpich; }
test_mpich_non_blocking_collectives() { non_blocking_collectives mpich; }
test_mpich_windows_and_files() { windows_and_files mpich; }
test_mpich_threads() { threads mpich; }

test_openmpi_messages() { messages openmpi; }
test_openmpi_collectives() { collectives openmpi; }
test_openmpi_non_blocking_collectives() { non_blocking_collectives openmpi; }
test_openmpi_windows_and_files() { windows_and_files openmpi; }
test_openmpi_threads() { threads openmpi; }

# Debian's Open MPI has none of these.
test_mpich_large_counts_and_persistent_collectives() {
	among_two mpich new_forms
	expect_calls <<-END
		Send		1/4/0	-
		Recv		-	1/0/4
		Irecv		1/0/0	1/0/0
		Isend		1/8/0	1/8/0
		Waitall		1/0/8	1/0/8
		Bcast		1/12/0	1/0/12
		Gatherv		1/16/36	1/20/0
		Allreduce_init	1/0/0	1/0/0
		Start		2/48/48	2/48/48
		Wait		2/0/0	2/0/0
		Request_free	1/0/0	1/0/0
	END
}

run_tests "$@"
