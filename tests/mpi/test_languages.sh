#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The same program gives the same calls and bytes in each language, with each MPI, and
# with pfmon on either side of the launcher.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/mpi/tables.sh
. "$(dirname "$0")/tables.sh"

expect_tour() {
	expect_status 0
	expect_eq "$(xargs <stdout)" "tag 6 from 1 read 42" "the program's output"
	expect_calls <<-END
		Send		3/24/0	-
		Recv		-	3/0/24
		Irecv		1/0/0	1/0/0
		Isend		1/20/0	1/24/0
		Waitall		1/0/24	1/0/20
		Recv_init	1/0/0	-
		Send_init	-	1/0/0
		Start		2/0/0	2/56/0
		Wait		1/0/28	1/0/0
		Waitany		1/0/28	1/0/0
		Request_free	1/0/0	1/0/0
		Comm_split	1/0/0	1/0/0
		Ssend		1/36/0	-
		Mprobe		-	1/0/0
		Mrecv		-	1/0/36
		Comm_free	1/0/0	1/0/0
		Bcast		1/0/40	1/40/0
		Allreduce	1/44/44	1/44/44
		Gather		1/48/96	1/48/0
		Win_create	1/0/0	1/0/0
		Win_fence	2/0/0	2/0/0
		Put		1/52/0	-
		Win_free	1/0/0	1/0/0
		File_open	1/0/0	1/0/0
		File_write_at	1/56/0	1/56/0
		File_read_at	1/0/56	1/0/56
		File_close	1/0/0	1/0/0
		Pcontrol	2/0/0	2/0/0
		Barrier		1/0/0	1/0/0
	END
	expect_messages <<-END
		0 1 5 80
		1 0 3 80
	END
}

# expect_site FUNCTION SOURCE: it was called from the one line there that has its name.
expect_site() {
	line=$(grep -n "$1(" "$mpi_tests/programs/$2" | cut -d: -f1)
	echo "$2 $line" | expect_table 'row["function"] == "'"$1"'" {
		sub(/.*\//, "", row["file"]); print row["file"], row["line"] }'
}

# tour MPI SOURCE [FLAG]...
tour() {
	mpi_build "$@"
	for side in inside outside; do
		rm -f pfmon.data*
		"record_$side" "$1" 2 "$program"
		expect_tour
	done
	view csv mpi --by=site
	for function in MPI_Send MPI_Waitall MPI_Bcast MPI_File_write_at; do
		expect_site $function "$(echo "$2" | sed 's/cc$/c/')"
	done
}

test_mpich_c() { tour mpich tour.c; }
test_mpich_cxx() { tour mpich tour.cc; }
test_mpich_mpif_h() { tour mpich tour.F90 -fallow-argument-mismatch; }
test_mpich_use_mpi() { tour mpich tour.F90 -DUSE_MPI; }
test_mpich_use_mpi_f08() { tour mpich tour.F90 -DUSE_MPI_F08; }

test_openmpi_c() { tour openmpi tour.c; }
test_openmpi_cxx() { tour openmpi tour.cc; }
test_openmpi_mpif_h() { tour openmpi tour.F90 -fallow-argument-mismatch; }
test_openmpi_use_mpi() { tour openmpi tour.F90 -DUSE_MPI; }
test_openmpi_use_mpi_f08() { tour openmpi tour.F90 -DUSE_MPI_F08; }

test_openmpi_mpi4py() {
	need_mpi4py
	# Open MPI's windows over plain messages refuse MPI_THREAD_MULTIPLE.
	export MPI4PY_RC_THREAD_LEVEL=single
	for side in inside outside; do
		rm -f pfmon.data*
		"record_$side" openmpi 2 /usr/bin/python3 "$mpi_tests/programs/tour.py"
		expect_tour
	done
}

run_tests "$@"
