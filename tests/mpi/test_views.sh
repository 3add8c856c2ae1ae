#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What only a real job shows of the views: source lines, and an export of real records.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"

record_sites() {
	mpi_build openmpi sites.c
	# shellcheck disable=SC2046 # A command and its words.
	run pfmon record --mpi -- $(mpi_launcher openmpi 2) "$program"
	expect_status 0
}

test_calls_on_one_line_are_one_site() {
	record_sites
	line=$(grep -n "TWICE(MPI" "$mpi_tests/programs/sites.c" | cut -d: -f1)
	run pfmon report --by=site --format=json
	expect_json stdout "[.rows[] | select(.function == \"MPI_Sendrecv_replace\") |
		[.site, .line, .caller, .calls]] == [[\"sites.c:$line\", $line, \"main\", 4]]"
}

test_otf2_print_reads_a_real_job() {
	command -v otf2-print >/dev/null || skip "otf2-print is not installed"
	record_sites
	run pfmon report --format=otf2
	! grep -q "without libotf2" stderr || skip "pfmon was built without libotf2"
	run otf2-print -Werror pfmon-otf2/traces.otf2
	expect_status 0
	expect_empty stderr
	expect_eq "$(grep -c '^MPI_SEND' stdout) $(grep -c '^MPI_RECV' stdout)" "4 4" "the messages"
}

run_tests "$@"
