#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Call stacks through code that has no call frame information, which is compiled here.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

# record_stacks FLAG...: of the C on standard input, into the file "stacks".
record_stacks() {
	gcc -O1 -fomit-frame-pointer -fno-inline "$@" -x c - -o app || fail "it does not compile"
	record_faults -g ./app
	expect_status 0
	pfmon report --format=folded >stacks || fail "there are no stacks"
}

test_a_jits_code_is_left_by_its_frame_pointer() {
	record_stacks -fno-stack-protector <<-'END'
		#include <string.h>
		#include <sys/mman.h>
		#include <unistd.h>
		extern char __start_jitted[], __stop_jitted[];
		void touch(char *page) { *page = 1; }
		__attribute__((section("jitted"), optimize("O0", "no-omit-frame-pointer")))
		void model(void (*callee)(char *), char *page) { callee(page); }
		char *map(size_t size, int access)
		{
			return mmap(0, size, PROT_WRITE | access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		}
		void interpret(typeof(model) *code)
		{
			for (int i = 0; i < 20; i++)
				code(touch, map(1, PROT_READ));
		}
		int main(void)
		{
			size_t size = __stop_jitted - __start_jitted;
			char *code = memcpy(map(size, PROT_READ | PROT_EXEC), __start_jitted, size);
			__builtin___clear_cache(code, code + size);
			interpret((void *)code);
		}
	END
	expect_match stacks '(^|;)_start;.*;main;interpret;[^;]*jit[^;]*;touch 20$'
}

# The stubs' page is dropped before each call, so that the stub's first instruction faults.
test_a_stub_without_rules_leads_to_its_caller() {
	flag=-Wl,--no-ld-generated-unwind-info
	[ "$(uname -m)" = x86_64 ] || flag= # Other linkers write none anyway.
	record_stacks -fno-pie -no-pie $flag <<-'END'
		#include <sys/mman.h>
		#include <unistd.h>
		__attribute__((aligned(65536))) int caller(long size)
		{
			return madvise((void *)((long)getppid & -size), size, MADV_DONTNEED) || !getppid();
		}
		int main(void)
		{
			for (int i = 0; i < 20; i++)
				caller(getpagesize());
		}
	END
	expect_match stacks '(^|;)_start;.*;main;caller;getppid@plt 20$'
}

run_tests "$@"
