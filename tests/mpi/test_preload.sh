#!/bin/sh
# SPDX-License-Identifier: MIT
#
# How a runtime gets into a program, and lives there.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"

mock=$mpi_tests/mock
runtimes=$mpi_build_directory/lib/pfmon

need_shim() {
	[ -e "$runtimes/mpi.so" ] || skip "pfmon was built without MPI; run scripts/setup test"
}

build() {
	cc "$@" || fail "cannot build: $*"
}

test_threads_and_children_have_rings_of_their_own() {
	need_shim
	build -pthread -o threads "$mock/threads.c"
	run pfmon record --mpi -- ./threads "$runtimes/mpi-none.so"
	expect_status 0
	for writer in 'a thread' 'the parent' 'the child' 'the parent again'; do
		expect_match stderr "^pfmon: (warning: )?from $writer\$"
	done
}

test_a_thread_that_can_have_no_ring_says_why_once() {
	need_shim
	build -pthread -o threads "$mock/threads.c"
	run pfmon record --mpi -- sh -c 'ulimit -f 8 && "$@" 2>reason' sh ./threads "$runtimes/mpi-none.so"
	expect_status 0
	expect_eq "$(grep -c 'is not recorded: .*ulimit -f' reason)" 1
}

test_an_unknown_mpi_is_named() {
	need_shim
	build -shared -fPIC -DMPIR_Dup_fn=other -o libother.so "$mock/mpi.c"
	echo 'int MPI_Init(void); int main(void) { return MPI_Init() + 7; }' >program.c
	build program.c "$PWD/libother.so"
	run pfmon record --mpi -- ./a.out
	expect_status 7
	expect_match stderr 'libother.so are not logged: it is an unknown MPI'
}

test_the_users_preloads_stay() {
	need_shim
	run env LD_PRELOAD=libm.so.6 pfmon record --mpi -- printenv LD_PRELOAD
	expect_match stdout '/mpi\.so:(.*:)?libm\.so\.6$'
}

test_a_program_with_the_address_sanitizer_runs() {
	need_shim
	echo 'int main(void) { return 7; }' >program.c
	build -fsanitize=address program.c
	run env ASAN_OPTIONS=detect_leaks=0 pfmon record --mpi -- ./a.out
	expect_status 7
}

test_pfmon_may_be_installed_under_a_name_that_the_loader_would_split() {
	mpi_build mpich endings.c
	mkdir -p 'a b:c/lib'
	cp "$mpi_build_directory/pfmon" 'a b:c'
	cp -R "$runtimes" 'a b:c/lib'
	# shellcheck disable=SC2046 # Its words.
	run './a b:c/pfmon' record --mpi -- $(mpi_launcher mpich 2) "$program"
	expect_status 0
	run pfmon report --view=mpi
	expect_match stdout MPI_Barrier
}

# The loader keeps little room for the static TLS of libraries that come late.
test_a_runtime_loads_after_other_libraries_have_taken_the_static_tls() {
	need_shim
	run python3 -c 'import ctypes, sys; [ctypes.CDLL(path) for path in sys.argv[1:]]' \
		"$mpi_build_directory/libpmu.so" "$runtimes/mpi-none.so"
	expect_status 0
}

test_the_shim_needs_only_libc_and_runtimes_hide_their_libpmu() {
	need_shim
	expect_eq "$(readelf -d "$runtimes/mpi.so" | grep NEEDED | grep -Ev 'libc\.|libdl\.|ld-linux')" ''
	run nm -D "$runtimes"/mpi*.so
	expect_match stdout ' T MPI_Send$'
	expect_no_match stdout ' pmui?_'
}

run_tests "$@"
