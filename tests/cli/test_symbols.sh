#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Names, lines and stacks, however a program was built and whatever became of it.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# build COMPILER OPTION...: makes a program that takes 10 page faults in line 3.
build() {
	command -v "$1" >/dev/null || skip "there is no $1"
	cat >program.c <<-'EOF'
		#include <sys/mman.h>
		#define STEP static __attribute__((noipa)) int
		STEP touch(volatile char *page) { return *page = 1; }
		STEP walk(char *pages) {
			volatile char ballast[BALLAST] = { 0 };
			for (int i = 0; i < 10; i++) touch(pages + i * 65536);
			return ballast[0];
		}
		int main(void) {
			char *pages = (char *)mmap(0, 10 * 65536, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			madvise(pages, 10 * 65536, MADV_NOHUGEPAGE);
			return walk(pages) == 1;
		}
	EOF
	"$@" -O2 -fomit-frame-pointer -DBALLAST="${ballast:-1}" program.c -o program ||
		fail "cannot compile"
}

record() {
	run pfmon record -g -e page-faults:u -c 1 "$@"
	expect_status 0
	pfmon report --format=folded >folded
}

expect_whole_stack() {
	record ./program
	expect_match folded '(^|;)_start;.*;main;walk;touch 10$'
}

expect_lines() {
	run pfmon report --by=line
	expect_match stdout 'program\.c:3( |$)'
}

test_a_position_independent_program() {
	build gcc -g -pie -fPIE
	expect_whole_stack
	expect_lines
}

test_a_static_program_at_a_fixed_address() {
	build gcc -g -static -no-pie
	expect_whole_stack
	expect_lines
}

test_a_separate_debug_file_gives_names_lines_and_frames() {
	build gcc -g -fno-asynchronous-unwind-tables -fno-unwind-tables
	mkdir .debug
	objcopy --only-keep-debug program .debug/program
	objcopy --strip-all --add-gnu-debuglink=.debug/program program
	expect_whole_stack
	expect_lines
}

test_cxx_names() {
	build g++
	record ./program
	expect_match folded ';main;walk\(char\*\);touch\(char volatile\*\) 10$'
}

test_a_changed_program_keeps_its_names_and_loses_its_lines() {
	build gcc -g
	record ./program
	build gcc -g -Dtouch=other
	pfmon report --by=line >said 2>&1
	expect_match said 'program.*has changed'
	expect_no_match said 'program\.c:'
	run pfmon report
	expect_match stdout ' touch( |$)'
}

test_a_stack_deeper_than_its_copy_is_marked() {
	ballast=40000 build gcc
	record ./program
	expect_match folded '\[[a-z ]+\];walk;touch 10$'
}

test_kernel_functions() {
	head -n 100 /proc/kallsyms | grep -qv '^00000000' || skip "the kernel hides its addresses"
	pfmon -e page-faults:k true >/dev/null 2>&1 || skip "the kernel may not be measured"
	# The kernel takes a fault as it fills each new page of the buffer.
	run pfmon record -g -e page-faults:k -c 1 dd if=/dev/zero of=/dev/null bs=1M count=1
	expect_status 0
	pfmon report --format=folded >folded
	expect_match folded ';vfs_read[^;]*;'
}

run_tests "$@"
