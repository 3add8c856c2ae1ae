#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Ranks compare their clocks, whether or not these differ, and whether or not all of them log.
#
# Machines: host

# shellcheck disable=SC2046,SC2086 # launchers and recorders are several words
# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/mpi/jobs.sh
. "$(dirname "$0")/jobs.sh"

RECORD='pfmon record --mpi --'
AHEAD=100000 # seconds

# expect_legs 'LEG ...': they are in that order, and far closer together than $AHEAD.
# Leaves a report in "stdout", for its notes.
expect_legs() {
	run pfmon report --format=chrome
	expect_json stdout '[.traceEvents[] | select(.ph == "i" and (.name | test("^leg")))] |
		sort_by(.ts) | (map(.name) | join(" ")) == "'"$1"'" and last.ts < 1000e6'
	run pfmon report --view=marks --format=json
	expect_json stdout 'all(.notes[]; test("clock") | not)'
}

# The others wait seconds for a rank 0 that does not log, so this runs beside the other tests.
begin_partial_job() {
	mpi_build "$1" relay.c
	begin_job "$1" $(mpi_launcher "$1" 1) "$program" : -n 2 $RECORD "$program"
}

one_clock_needs_no_correction() {
	begin_partial_job "$1"
	run $(mpi_launcher "$1" 4) $RECORD "$program"
	expect_status 0
	expect_legs 'leg0 leg1 leg2 leg3 leg4'
	expect_json stdout 'all(.notes[]; test("moved|unmatched") | not)'
}

test_one_clock_under_mpich() { one_clock_needs_no_correction mpich; }
test_one_clock_under_openmpi() { one_clock_needs_no_correction openmpi; }

# Runs its arguments beside two network namespaces with a cable between them.
# Their names are in a /run of its own, so nothing outlives it.
# shellcheck disable=SC2016
TWO_MACHINES='
	set -e
	mount -t tmpfs none /run
	ip link set lo up
	ip netns add m1
	ip netns add m2
	ip -n m1 link add cable type veth peer name cable netns m2
	for n in 1 2; do
		ip -n m$n address add 192.0.2.$n/24 dev cable
		ip -n m$n link set cable up
		ip -n m$n link set lo up
	done
	for machine in m1 m2; do
		timeout 60 sh -c "until ip -n $machine link | grep -q \"state UP\"; do sleep .1; done"
	done
	exec "$@"'

on_two_machines() {
	unshare --net --mount sh -c "$TWO_MACHINES" sh "$@"
}

test_clocks_that_differ_on_two_networks() {
	far="ip netns exec m2 unshare --time --monotonic $AHEAD --fork"

	[ "$(id -u)" -eq 0 ] || skip "namespaces need root"
	on_two_machines $far true 2>why || skip "cannot make the namespaces: $(head -n 1 why)"
	mpi_build mpich relay.c
	export UCX_TLS=tcp,self UCX_NET_DEVICES=cable MPIR_CVAR_NOLOCAL=1
	run on_two_machines $(mpi_launcher mpich 1) ip netns exec m1 $RECORD "$program" : \
		-n 1 $far $RECORD "$program"
	expect_status 0
	expect_between $(($(sed -n 's/^1 //p' stdout) - $(sed -n 's/^0 //p' stdout))) \
		$((AHEAD - 1000)) $((AHEAD + 1000)) "the difference of the clocks"
	expect_legs 'leg0 leg1 leg2'
	expect_json stdout 'all(.notes[]; test("unmatched") | not)'
}

ranks_that_log_find_each_other() {
	begin_partial_job "$1"
	use_job "$1"
	expect_legs 'leg1 leg2'
	expect_json stdout 'any(.notes[]; test("^rank 0: missing"))'
}

test_some_ranks_log_under_mpich() { ranks_that_log_find_each_other mpich; }
test_some_ranks_log_under_openmpi() { ranks_that_log_find_each_other openmpi; }

run_tests "$@"
