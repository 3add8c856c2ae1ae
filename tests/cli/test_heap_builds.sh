#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record --heap on C++, plug-ins and other allocators, which are compiled here.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/heap.sh
. "$(dirname "$0")/heap.sh"

test_new_is_charged_to_its_caller() {
	cat >new.cc <<-'END'
		#include <new>
		struct alignas(128) Wide { char bytes[256]; };
		extern "C" void one() { new int; delete new long; }
		extern "C" void array() { new char[30]; delete[] new char[5]; }
		extern "C" void quiet() { new (std::nothrow) short; }
		extern "C" void wide() { new Wide; delete new Wide; }
		extern "C" bool refused(unsigned long size)
		{
			try { new char[size]; } catch (std::bad_alloc &) { return true; }
			return false;
		}
		int main() { one(); array(); quiet(); wide(); return !refused(1UL << 60); }
	END
	c++ -g new.cc -o new
	record_heap ./new
	expect_heap one 2 12 1 4
	expect_leaks 'array=30 one=4 quiet=2 wide=256'
	view heap --by=line
	expect_json view.json '.rows[0] | .source == "new.cc:6" and .leaked_bytes == 256'
	c++ -static-libstdc++ new.cc -o new
	record_heap -g ./new
	expect_leaks 'array=30 one=4 quiet=2 wide=256'
}

test_a_template_of_the_systems_has_the_users_line() {
	mkdir -p include/c++
	cat >include/c++/box.h <<-'END'
		static char *volatile box;
		inline void near() { box = new char[10]; }
		__attribute__((noinline)) void far() { box = new char[20]; }
	END
	cat >own.cc <<-'END'
		#include "include/c++/box.h"
		int main() { near();
			far(); }
	END
	c++ -O2 -g own.cc -o own
	record_heap -g ./own
	view heap --by=line
	expect_json view.json '[.rows[] | select(.leaked_bytes > 0) | [.source, .function]] ==
		[["own.cc:3", "main"], ["own.cc:2", "main"]]'
}

# The two have their calls at one address, in frames of different sizes.
test_a_plug_in_may_take_anothers_place() {
	cat >plug.c <<-'END'
		#include <stdlib.h>
		void *NAME(void) { volatile char room[SIZE]; room[0] = 0; return malloc(SIZE); }
	END
	cat >host.c <<-'END'
		#include <dlfcn.h>
		static void load(const char *path, const char *name)
		{
			void *plug = dlopen(path, RTLD_NOW);
			((void (*)(void))dlsym(plug, name))();
			dlclose(plug);
		}
		int main(void) { load("./a.so", "first"); load("./b.so", "other"); }
	END
	cc -shared -fPIC -fomit-frame-pointer -DNAME=first -DSIZE=1000 plug.c -o a.so
	cc -shared -fPIC -fomit-frame-pointer -DNAME=other -DSIZE=2000 plug.c -o b.so
	cc host.c -o host
	record_heap -g ./host
	expect_leaks 'first=1000 other=2000'
	expect_stack '^_start;.*;main;load;other$'
}

write_allocator() {
	cat >allocator.c <<-'END'
		#include <string.h>
		static _Alignas(16) char arena[1 << 24], *next = arena;
		void *malloc(size_t size) { return (next += size + 16 & -16) - (size + 16 & -16); }
		void *calloc(size_t nr, size_t size) { return malloc(nr * size); }
		void *realloc(void *old, size_t size) { return memmove(malloc(size), old ?: arena, size); }
		void free(void *block) {}
	END
	cat >main.c <<-'END'
		#include <stdlib.h>
		int main(void) { free(calloc(2, 4)); return !calloc(3, 5); }
	END
}

test_an_allocator_in_a_library_is_followed() {
	write_allocator
	cc -shared -fPIC allocator.c -o allocator.so
	cc -fno-builtin main.c ./allocator.so -o main
	record_heap ./main
	expect_heap main 2 23 1 15
	expect_json view.json '.rows | length == 1'
}

test_an_allocator_in_the_program_is_reported() {
	write_allocator
	cc -fno-builtin main.c allocator.c -o main
	run pfmon record --heap ./main
	expect_status 0
	expect_match stderr 'main has its own malloc\(\), whose blocks are not recorded'
}

test_a_tail_call_under_the_call_tracer_has_its_real_stack() {
	cat >tail.c <<-'END'
		#include <stdlib.h>
		__attribute__((noipa)) void *wrap(size_t size) { return malloc(size); }
		__attribute__((noipa)) int user(void) { return !wrap(9); }
		int main(void) { return 2 * user(); }
	END
	cc -O2 -fpatchable-function-entry=5 tail.c -o tail
	record_heap --calls -g ./tail
	expect_leaks user=9
	expect_stack '^_start;.*;main;user$'
}

run_tests "$@"
