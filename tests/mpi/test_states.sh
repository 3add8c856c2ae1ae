#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A program's regions and marks stand beside its MPI calls, and both carry counts.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/mpi/tables.sh
. "$(dirname "$0")/tables.sh"

states_and_counts() {
	mpi_build "$1" states.c
	# shellcheck disable=SC2046 # The launcher is several words.
	run pfmon record --mpi -e page-faults:u -- $(mpi_launcher "$1" 2) "$program"
	expect_status 0
	large=$((64 * $(getconf PAGESIZE)))
	expect_calls <<-END
		Send	5/$((15 + large))/0	-
		Recv	-			3/0/$((9 + large))
		Pcontrol 2/0/0			2/0/0
	END
	view json mpi
	expect_json view.json '.rows[] | select(.function == "MPI_Recv") |
		.["page-faults:u"] >= 64 and .["page-faults:u_status"] == "exact"'
	in_calls=$(jq '[.rows[] | select(.function | test("Send|Recv"))["page-faults:u"]] | add' view.json)
	view json regions
	expect_json view.json ".rows[] | .region == \"fill\" and .calls == 2 and
		.[\"page-faults:u\"] >= 264 and .[\"page-faults:u\"] <= 220 + $in_calls"
	view json marks
	expect_json view.json '.rows[] | .mark == "filled" and .calls == 2'
}

test_mpich_states_and_counts() { states_and_counts mpich; }
test_openmpi_states_and_counts() { states_and_counts openmpi; }

test_pi_shows_its_states_beside_its_broadcasts_and_reductions() {
	need_mpi4py
	record_outside openmpi 3 /usr/bin/python3 "$mpi_tests/../../Documentation/examples/pi.py"
	expect_status 0
	expect_match stdout '^100000 steps: 3.1415926536,'
	expect_calls <<-END
		Bcast	3/24/0	3/0/24	3/0/24
		Reduce	3/24/24	3/24/0	3/24/0
	END

	# On each rank's own line, each round holds its parts in their order.
	pfmon report --format=chrome -o trace.json
	# shellcheck disable=SC2016 # For jq.
	expect_json trace.json '[.traceEvents[] | select(.ph != "M")] | group_by([.pid, .tid]) |
		map(sort_by(.ts) | . as $line | .[] | select(.name == "round") | . as $round |
		    [$line[] | select(.ts >= $round.ts and .ts < $round.ts + $round.dur) | .name]) ==
		[range(9) | ["round", "MPI_Bcast", "steps", "compute", "MPI_Reduce"]]'
}

run_tests "$@"
