#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon mem --cflags and --libs, with each compiler and each kind of hook.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/exact_sums.sh
. "$(dirname "$0")/exact_sums.sh"

# build COMPILER ARGUMENT...: compiles and links in one step.
build() {
	command -v "$1" >/dev/null || skip "there is no $1"
	# shellcheck disable=SC2046
	"$@" -O2 -Wall -Werror $(pfmon mem --cflags) $(pfmon mem --libs)
}

check_c() {
	cat >kinds.c <<-'END'
		#include <assert.h>
		#define ORDER __ATOMIC_SEQ_CST
		#define TRY(x) do { \
			__typeof__(x) seen = 1; \
			__atomic_store_n(&x, 12, __ATOMIC_RELAXED); \
			assert(__atomic_fetch_add(&x, 3, ORDER) == 12); \
			assert(__atomic_fetch_sub(&x, 1, ORDER) == 15); \
			assert(__atomic_fetch_and(&x, 7, ORDER) == 14); \
			assert(__atomic_fetch_or(&x, 3, ORDER) == 6); \
			assert(__atomic_fetch_xor(&x, 2, ORDER) == 7); \
			assert(__atomic_fetch_nand(&x, 4, ORDER) == 5); \
			assert(__atomic_exchange_n(&x, 9, ORDER) == ~4); \
			assert(!__atomic_compare_exchange_n(&x, &seen, 2, 0, ORDER, ORDER)); \
			assert(__atomic_compare_exchange_n(&x, &seen, 2, 0, ORDER, ORDER)); \
			assert(__atomic_load_n(&x, ORDER) == 2); \
		} while (0)
		signed char a8; short a16; int a32; long a64; __int128 a128;
		struct __attribute__((packed)) { char c; long odd; } packed;
		long counter;
		__attribute__((noinline)) void bump(long *p) { *p += 1; packed.odd = 1; }
		int main(void)
		{
			TRY(a8); TRY(a16); TRY(a32); TRY(a64); TRY(a128);
			__atomic_thread_fence(ORDER);
			for (int i = 0; i < 10; i++)
				bump(&counter);
		}
	END
	[ "$(uname -m)" != x86_64 ] || set -- "$@" -mcx16
	build "$@" kinds.c -o kinds
	./kinds
	record_sums ./kinds
	for name in a8 a16 a32 a64 a128; do
		expect_sums "^$name\$" 10 9
	done
	expect_sums '^counter$' 10 10
	expect_sums '^packed$' 0 10
}

test_gcc() {
	check_c gcc -no-pie -fno-pie -s -Wl,--gc-sections -rdynamic
}

test_clang() {
	check_c clang
}

check_classes() {
	cat >shapes.cc <<-'END'
		struct Shape { virtual int sides() { return 0; } };
		struct Square : Shape { int sides() override { return 4; } };
		__attribute__((noinline)) Shape *make_square() { return new Square; }
		Shape *volatile shape;
		int main()
		{
			int sum = 0;
			shape = make_square();
			for (int i = 0; i < 100; i++)
				try { throw shape->sides(); } catch (int sides) { sum += sides; }
			return sum != 400;
		}
	END
	build "$1" shapes.cc -o shapes
	record_sums ./shapes
	expect_sums make_square 100 1
}

test_gcc_classes() {
	check_classes g++
}

test_clang_classes() {
	check_classes clang++
}

test_a_copy_counts_each_word_in_its_own_page() {
	cat >copy.c <<-'END'
		_Alignas(4096) struct { long words[1000]; } from, to;
		int main(void) { to = from; }
	END
	build gcc copy.c -o copy
	record_sums ./copy
	expect_sums '^from$' 1000 0
	expect_sums '^to$' 0 1000
	view mem --by=page
	expect_json view.json '[.rows[].writes | select(. > 0)] | sort == [488, 512]'
}

test_a_plug_in_may_have_the_only_hooks() {
	echo 'volatile long cells[9]; void fill(void) { for (int i = 0; i < 9; i++) cells[i] = 1; }' >plug.c
	cat >host.c <<-'END'
		#include <dlfcn.h>
		int main(void) { ((void (*)(void))dlsym(dlopen("./plug.so", RTLD_NOW), "fill"))(); }
	END
	build gcc -shared -fPIC plug.c -o plug.so
	gcc host.c -o host
	./host
	pfmon record --mem --mem-source=exact ./host 2>stderr
	view mem --by=region
	expect_sums '^cells$' 0 9
}

test_a_static_program_runs_but_is_refused() {
	echo 'volatile int cell; int main(void) { return cell; }' >static.c
	build gcc -static static.c -o static
	./static
	run pfmon record --mem ./static
	expect_status 125
	expect_match stderr 'without -static'
}

run_tests "$@"
