#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# What a program that includes and links libpmu gets, and does not get.

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(realpath "$(dirname "$0")/../..")
build=$PERFMON_BUILD

# compile COMPILER ARGUMENT...
compile() {
	run "$@" -I"$top/include" -Wall -Wextra -Wundef -Wcast-qual -pedantic-errors -Werror
	expect_status 0
}

# It is both C and C++, and describes the event that it is given.
write_program() {
	cat >"$1" <<-'END'
		#include <pmu/pmu.h>
		int main(int argc, char **argv)
		{
			const struct pmu_event *event;

			return pmu_event_describe(&event, argv[argc - 1], NULL) || pmu_event_free(event);
		}
	END
}

test_each_header_stands_alone_in_strict_c_and_cxx() {
	for header in "$top"/include/pmu/*.h; do
		printf '#include <pmu/%s>\n' "${header##*/}" "${header##*/}" >source
		# The module's own interface has flexible arrays, which C++ knows as an extension.
		cxx_include=-I$top/include
		[ "${header##*/}" != perfmon.h ] || cxx_include=-isystem$top/include
		for level in -O0 -O2; do
			compile gcc -xc -std=c99 -Wstrict-prototypes $level -fsyntax-only source
			compile gcc -xc -std=c11 -Wstrict-prototypes $level -fsyntax-only source
			compile g++ -xc++ -std=c++11 $level -fsyntax-only "$cxx_include" source
			compile g++ -xc++ -std=c++20 $level -fsyntax-only "$cxx_include" source
		done
	done
}

test_cxx_links_with_the_shared_library() {
	write_program program.cc
	compile g++ program.cc -L"$build" -lpmu -Wl,-rpath,"$build"
	run ./a.out task-clock
	expect_status 0
}

test_libpfm4_is_kept_quiet() {
	write_program program.c
	compile gcc program.c "$build/libpmu.a" -lm
	for variable in LIBPFM_VERBOSE LIBPFM_DEBUG; do
		run env "$variable=1" ./a.out perf::PERF_COUNT_SW_PAGE_FAULTS
		expect_status 0
		expect_eq "$(cat stdout stderr)" '' "the output with $variable"
	done
}

test_the_programs_own_libpfm4_is_left_alone() {
	cat >program.c <<-'END'
		#include <perfmon/pfmlib.h>
		#include <pmu/pmu.h>
		int main(void)
		{
			const struct pmu_event *event;

			return pmu_event_describe(&event, "PERF_COUNT_SW_PAGE_FAULTS", NULL) ||
			       pfm_find_event("PERF_COUNT_SW_PAGE_FAULTS") != PFM_ERR_NOINIT;
		}
	END
	compile gcc program.c "$build/libpmu.a" -lm -lpfm
	run ./a.out
	expect_status 0
}

test_the_library_has_no_means_to_print_or_exit() {
	nm -Du "$build/libpmu.so" | sed 's/.* //; s/@.*//; s/^__\(.*\)_chk$/\1/' >imports
	expect_match imports '^calloc$'
	printing='std(out|err)|v?d?printf|puts|putchar|perror|psignal|v?syslog|v?warnx?'
	exiting='v?errx?|error(_at_line)?|_?_?[eE]xit|quick_exit|abort|raise|__assert_fail'
	expect_eq "$(grep -Ex "$printing|$exiting" imports)" '' 'forbidden imports'
}

test_the_static_library_keeps_to_its_prefixes() {
	nm -g --defined-only "$build/libpmu.a" | awk 'NF == 3 { print $3 }' >names
	expect_match names '^pmu_session_open$'
	expect_eq "$(grep -Ev '^pmui?_' names)" '' 'other names'
}

check_exports() {
	run "$top/scripts/check-exports" library.so map header.h
}

test_the_build_compares_headers_map_and_library() {
	echo 'int pmu_level; int pmu_call(void) { return 0; }' >library.c
	compile gcc -shared -fPIC -o library.so library.c
	printf '%s\n' 'int pmu_call(void);' 'extern int pmu_level;' 'int pmu_helper_(void);' >header.h
	printf '\t%s;\n' pmu_call pmu_level >map
	check_exports
	expect_status 0

	printf '\t%s;\n' pmu_call pmu_gone >map
	check_exports
	expect_status 1
	expect_match stderr 'pmu_level is declared in a header, but is not in map'
	expect_match stderr 'pmu_level is exported, but is not in map'
	expect_match stderr 'pmu_gone is in map, but no header declares it'
	expect_match stderr 'pmu_gone is not exported'
}

run_tests "$@"
