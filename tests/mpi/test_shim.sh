#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Where the MPI shim sends each call. It is built here around a mock MPI and mock
# wrappers, which print the calls that reach them.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
mock=$top/tests/mpi/mock
shim=$top/pfmon/runtime/shim
shared=$(mktemp -d) || exit
trap 'rm -rf "$shared"' EXIT
compiler=gcc

logged='MPI_Sendrecv from main
9876543219
MPI_Sendrecv from main
1234567891'

compile() {
	"$compiler" -D_GNU_SOURCE -fPIC -rdynamic -Wl,-rpath,"\$ORIGIN" "$@" || fail "cannot build: $*"
}

build_all() {
	compile -shared -o libmpi.so.12 -Wl,-soname,libmpi.so.12 "$mock/mpi.c"
	compile -shared -o libbinding.so "$mock/binding.c" libmpi.so.12
	compile -shared -o libtool.so "$mock/tool.c" libmpi.so.12
	compile -o program "$mock/program.c" libbinding.so libmpi.so.12
	compile -shared -o mpi-mpich.so "$mock/wrappers.c"
	cp mpi-mpich.so mpi-none.so
	nm -D --defined-only mpi-mpich.so | awk -f "$shim/entries.awk" >entries.c
	compile -shared -o mpi.so -O2 -I"$top/pfmon" -Wl,--version-script="$shim/shim.map" \
		"$shim"/*.c entries.c
}

use_mock() {
	[ -d "$shared/$compiler" ] || (mkdir "$shared/$compiler" && cd "$shared/$compiler" && build_all)
	cp "$shared/$compiler"/* .
}

# expect_output TEXT
expect_output() {
	expect_status 0
	expect_eq "$(cat stdout)" "$1"
}

test_only_the_programs_calls_are_logged_with_its_site_and_arguments() {
	use_mock
	run env LD_PRELOAD="$PWD/mpi.so" ./program
	expect_output "$logged
MPI_Init from main"
}

test_the_same_on_arm64() {
	compiler=aarch64-linux-gnu-gcc
	{ command -v $compiler && command -v qemu-aarch64; } || skip "run scripts/setup test guest"
	use_mock
	run qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_PRELOAD="$PWD/mpi.so" ./program
	expect_output "$logged
MPI_Init from main"
}

test_an_mpi_that_was_opened_locally_is_found() {
	use_mock
	compile -shared -o module.so "$mock/program.c" libbinding.so libmpi.so.12
	compile -o interpreter "$mock/interpreter.c"
	run env LD_PRELOAD="$PWD/mpi.so" ./interpreter ./module.so
	expect_output "$logged
MPI_Init from main"
}

test_a_tool_behind_the_shim_still_gets_its_calls() {
	use_mock
	run env LD_PRELOAD="$PWD/mpi.so:$PWD/libtool.so" ./program
	expect_status 0
	expect_eq "$(tail -n 2 stdout | xargs)" 'tool MPI_Init from main'
	expect_eq "$(grep -c ^MPI_ stdout)" 3
}

test_the_calls_of_a_tool_ahead_of_the_shim_are_logged() {
	use_mock
	run env LD_PRELOAD="$PWD/libtool.so:$PWD/mpi.so" ./program
	expect_status 0
	expect_eq "$(tail -n 2 stdout | xargs)" 'tool MPI_Init from MPI_Init'
}

test_an_unknown_mpi_gets_its_calls_and_is_named_once() {
	use_mock
	compile -shared -o libmpi.so.12 -DMPIR_Dup_fn=other "$mock/mpi.c"
	run env LD_PRELOAD="$PWD/mpi.so" ./program
	expect_status 0
	expect_match stdout 'libmpi.so.12 are not logged: it is an unknown MPI'
	expect_eq "$(tail -n +2 stdout | xargs)" '9876543219 1234567891'
}

test_an_mpi_whose_wrappers_were_not_built_says_so() {
	use_mock
	rm mpi-mpich.so
	run env LD_PRELOAD="$PWD/mpi.so" ./program
	expect_status 0
	expect_match stdout 'MPICH are not logged: build pfmon with .*mpi-mpich.so'
	expect_eq "$(tail -n +2 stdout | xargs)" '9876543219 1234567891'
}

test_a_function_that_the_mpi_lacks_ends_the_program_as_it_would_have() {
	use_mock
	compile -shared -o libbinding.so -Dmpi_sendrecv_=other "$mock/binding.c" libmpi.so.12
	run env LD_PRELOAD="$PWD/mpi.so" ./program
	expect_status 127
	expect_match stderr 'undefined symbol: mpi_sendrecv_$'
}

run_tests "$@"
