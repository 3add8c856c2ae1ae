#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# Which programs and libraries pfmon record --calls traces, and what it says of the others.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/../cli/ordinary.sh"

# build OUTPUT FLAG...: from the C on standard input.
build() {
	output=$1
	shift
	gcc -O2 -w -o "$output" -x c - -x none "$@" || fail "cannot build $output"
}

LEAF='int total; __attribute__((noipa)) void leaf(int n) { total += n; }'
MAIN='int main(void) { for (int i = 0; i < 7; i++) leaf(i); return 0; }'

build_app() {
	echo "$LEAF $MAIN" | build app "$@"
}

# record OPTION... COMMAND...
record() {
	run timeout 60 pfmon record --calls "$@"
	expect_status 0
}

# expect_refused REGEX COMMAND...
expect_refused() {
	regex=$1
	shift
	run "$@"
	expect_status 125
	expect_match stderr "$regex"
	[ ! -e pfmon.data ] || fail "a file was made"
}

test_only_the_programs_own_functions_are_chosen() {
	for flags in -pie -no-pie; do
		build_app -g $flags
		record ./app
		expect_match stderr '^pfmon: wrote 8 calls .engine: patch for 2 functions. to'
		expect_eq "$(wc -l <stderr)" 1 messages
		expect_calls main=1 leaf=7
	done
}

test_symbols_come_from_a_debug_file() {
	build_app -g
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	record ./app
	expect_no_match stderr 'stripped|debug information'
	expect_calls main=1 leaf=7
}

test_an_instrumented_program_may_have_plain_objects() {
	echo "$LEAF" | build leaf.o -c -g
	echo "$MAIN" | build app -g -finstrument-functions leaf.o
	record ./app
	expect_match stderr 'instrument-functions for 1 function, patch for 1 function'
	expect_calls main=1 leaf=7
}

test_programs_with_other_tools_built_in() {
	for flag in -pg -fsanitize=address; do
		build_app -g $flag
		ASAN_OPTIONS=detect_leaks=0 record ./app
		expect_calls main=1 leaf=7
	done
}

test_a_librarys_constructor_is_traced() {
	echo "$LEAF __attribute__((constructor)) void early(void) { leaf(1); }" |
		build libearly.so -g -shared -fPIC
	echo "$MAIN" | build app -g ./libearly.so
	record --pattern=@libearly ./app
	expect_calls early=1 leaf=8 main=0
}

# It loads, calls and unloads each of its arguments.
build_host() {
	build host -g <<-'EOF'
	#include <dlfcn.h>
	int main(int argc, char **argv)
	{
		while (*++argv) {
			void *library = dlopen(*argv, RTLD_NOW);
			void (*run)(void) = dlsym(library, "run");

			run();
			if (argc > 2)
				dlclose(library);
		}
		return 0;
	}
	EOF
}

# build_plugin NAME FLAG...
build_plugin() {
	name=$1
	shift
	echo "int n; __attribute__((noipa)) void $name(void) { n++; } void run(void) { $name(); n++; }" |
		build "lib$name.so" -g -shared -fPIC "$@"
}

test_libraries_that_take_each_others_place() {
	build_host
	build_plugin one
	build_plugin two
	record --pattern=@libone,@libtwo ./host ./libone.so ./libone.so ./libtwo.so ./libone.so
	expect_calls one=3 two=1 run=4
}

test_a_library_that_gives_no_sign_is_owned_up_to() {
	build_host
	build_plugin one -nostartfiles
	record --pattern=@libone ./host ./libone.so
	expect_match stderr 'libone.so was not traced.*-nostartfiles'
}

test_the_c_library_can_be_traced() {
	echo 'int main(void) { return getppid() < 0; }' | build app -g
	record --group=all ./app
	expect_match stderr '[0-9] left out'
	expect_calls main=1 getppid=1
}

test_a_function_that_reads_its_return_address_is_left_out() {
	build_host
	build_plugin one
	record --pattern=dlopen@libc ./host ./libone.so
	expect_match stderr 'wrote 0 calls .engine: none, 1 left out'
}

test_a_program_may_call_its_function_clone() {
	build_app -g -Dleaf=clone
	record ./app
	expect_calls clone=7
}

test_stripped_helpers_are_no_news() {
	echo 'int main(void) { return system("/bin/true"); }' | build app -g
	record ./app
	expect_no_match stderr stripped
	expect_calls main=1
}

test_a_stripped_program() {
	build_app -s -rdynamic
	record ./app
	expect_match stderr '/app is stripped.*install its debug package'
	record --pattern=leaf ./app
	expect_match stderr 'only what it exports'
	expect_calls leaf=7
}

test_no_debug_information() {
	build_app
	record ./app
	expect_match stderr 'no instances or arguments in .*/app: .*-g'
	expect_calls leaf=7
}

test_a_static_program() {
	for flag in -static -static-pie; do
		build_app $flag
		for source in --calls --heap; do
			expect_refused 'statically linked.*without -static' pfmon record $source ./app
		done
	done
}

test_a_setuid_program() {
	[ "$(id -u)" -eq 0 ] || skip "this needs root"
	build_app -g
	chown 65534 app
	chmod u+s app
	cp "$(command -v id)" id
	chown 65534 id
	chmod u+s id
	[ "$(./id -u)" -ne 0 ] || skip "setuid has no effect here"
	expect_refused 'is setuid.*copy' pfmon record --calls ./app
}

need_privileges_to_work() {
	[ "$(id -u)" -eq 0 ] || skip "this needs root"
	! findmnt -no OPTIONS -T . | grep -q nosuid || skip "this file system is nosuid"
	! grep -q '^NoNewPrivs:.1' /proc/self/status || skip "no privileges can be gained here"
}

test_a_setgid_program_unless_it_gains_nothing() {
	need_privileges_to_work
	build_app -g
	chgrp 65534 app
	chmod g+s app
	for source in --calls --heap --sync; do
		expect_refused 'is setgid.*copy' pfmon record $source ./app
	done
	run setpriv --no-new-privs pfmon record --calls ./app
	expect_calls leaf=7
	chgrp "$(id -g)" app
	chmod g+s app
	record ./app
	expect_calls leaf=7
}

test_file_capabilities_matter_unless_to_root() {
	need_privileges_to_work
	build_app -g
	cap_net_bind_service=10
	set-capabilities app $cap_net_bind_service || skip "this file system has no capabilities"
	copy_pfmon
	expect_refused 'has file capabilities.*copy' as_user './pfmon record --calls ./app'
	record ./app
	expect_calls leaf=7
}

test_a_program_for_another_machine() {
	build_app
	# e_machine becomes EM_RISCV.
	printf '\363' | dd of=app bs=1 seek=18 conv=notrunc status=none
	for source in --calls --heap --sync; do
		expect_refused 'not a 64-bit program for this machine' pfmon record $source ./app
	done
}

test_a_32_bit_program() {
	echo 'void _start(void) {}' | gcc -m32 -nostdlib -pie -x c - -o app ||
		skip "gcc makes no 32-bit programs here"
	expect_refused 'not a 64-bit program for this machine' pfmon record --calls ./app
}

test_a_script() {
	build_app -g
	printf '#!/bin/sh\n./app\n./app\n' >script
	chmod +x script
	record ./script
	expect_match stderr "'./script' is a script"
	expect_no_match stderr stripped
	expect_calls main=2 leaf=14
}

test_a_pattern_that_matches_nothing() {
	build_app -g
	record --pattern=leaf --pattern=twig ./app
	expect_match stderr "'twig' matches no function"
	expect_no_match stderr "'leaf'"
	expect_calls leaf=7 main=0
}

test_bad_options() {
	expect_refused nonsense pfmon record --group=nonsense true
	expect_refused depth pfmon record --depth=0 true
	expect_refused 'from its start' pfmon record --calls -p $$
}

test_each_rank_is_traced_once() {
	command -v mpiexec.mpich >/dev/null || skip "mpich is not installed; run scripts/setup test"
	echo "#include <mpi.h>
	      $LEAF int main(void) { MPI_Init(0, 0); leaf(1); return MPI_Finalize(); }" >app.c
	mpicc.mpich -O2 -g app.c -o app || fail "cannot build app"
	for options in --calls --mpi; do
		record $options -- mpiexec.mpich -n 2 ./app
		expect_no_match stderr stripped
		expect_calls main=2 leaf=2
	done
}

run_tests "$@"
