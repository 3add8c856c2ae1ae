#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Which region an address is put down to. Exact sums go by the map in the process, and
# first touches by the collector's, as of their time. The two must agree.
#
# Machines: host (bare)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

# watch SOURCE COMMAND...: leaves its output in printed, and the regions in view.json.
watch() {
	source=$1
	shift
	run pfmon record --mem --mem-source="$source" -- "$@"
	expect_status 0
	cp stdout printed
	view mem --by=region
}

# expect_amount REGEX LEAST [MOST]: of accesses or pages, over the regions that match.
expect_amount() {
	expect_between "$(jq --arg name "$1" '[.rows[] | select(.region | test($name)) |
		.accesses // .touched_pages] | add // -1' view.json)" "$2" "${3:-$2}" "$1, by $source"
}

# with_both SCENE CHECK
with_both() {
	for source in exact first-touch; do
		watch $source area-work "$1"
		$2
	done
}

check_statics() {
	expect_amount '^table$' 10
	expect_amount '^unused$' 0
}

test_an_array_goes_by_its_symbol() {
	with_both statics check_statics
}

check_blocks() {
	expect_eq "$(cat printed)" reused
	expect_amount '^first_block \(area-work.c:[0-9]+\)$' 12
	expect_amount '^grown_block ' 30
	expect_amount '^second_block ' 7
}

test_a_block_goes_by_the_site_that_had_its_address_then() {
	with_both blocks check_blocks
}

check_mappings() {
	expect_amount '^mmap in first_mapping ' 33
	expect_amount '^mmap in second_mapping ' 5
	expect_amount '/mapped file$' 6
}

test_mappings_are_split_moved_and_replaced() {
	with_both mappings check_mappings
}

check_names() {
	expect_amount '^halo$' 9
	expect_amount '^idle$' 0
	expect_amount '^first_block ' 4
	expect_amount '^table$' 2
	expect_amount '^second_block ' 5
}

test_a_name_lasts_until_it_is_forgotten_or_freed() {
	with_both names check_names
}

# A thread's own calls touch a few more pages.
check_stacks() {
	while read -r tid; do
		expect_amount "^stack of thread $tid\$" 10 16
	done <printed
	expect_amount '^thread-local data$' 8 9
}

test_a_reused_stack_goes_to_its_new_thread() {
	with_both stacks check_stacks
}

check_family() {
	expect_amount '^first_block ' 10
	expect_amount '^second_block ' 4
	expect_amount '^table$' 10
}

test_a_child_keeps_its_parents_blocks_until_its_exec() {
	with_both family check_family
}

test_small_blocks_of_racing_threads_stay_apart() {
	watch exact area-work crowd
	expect_amount '^churn ' 40000
	expect_amount '^second_block ' 40000
}

test_the_heap_is_recorded_beside_it() {
	run pfmon record --mem --heap -g -- area-work blocks
	expect_status 0
	source=exact
	view mem --by=region
	expect_amount '^first_block ' 12
	view heap
	expect_json view.json 'any(.rows[]; .function == "first_block")'
}

# build COMPILER ARGUMENT...
build() {
	command -v "$1" >/dev/null || skip "there is no $1"
	# shellcheck disable=SC2046
	"$@" -O2 -g $(pfmon mem --cflags) $(pfmon mem --libs)
}

test_a_library_takes_the_place_of_another() {
	command -v cc >/dev/null || skip "there is no cc"
	for name in former latter; do
		echo "_Alignas(4096) char ${name}[1 << 16]; char *get(void) { return $name; }" |
			cc -shared -fPIC -xc - -o $name.so
	done
	cat >host.c <<-'END'
		#include <dlfcn.h>
		#include <stdio.h>
		static void use(const char *path, int nr_pages)
		{
			void *library = dlopen(path, RTLD_NOW);
			volatile char *bytes = ((char *(*)(void))dlsym(library, "get"))();

			for (int i = 1; i <= nr_pages; i++)
				bytes[i * 4096] = 1;
			printf("%p\n", bytes);
			dlclose(library);
		}
		int main(void)
		{
			use("./former.so", 3);
			use("./latter.so", 5);
		}
	END
	build cc host.c -o host
	for source in exact first-touch; do
		watch $source ./host
		expect_amount '^former$' 3
		expect_amount '^latter$' 5
	done
}

test_a_container_goes_by_the_line_that_made_it() {
	cat >vectors.cc <<-'END'
		#include <vector>
		namespace app { long totals[4]; }
		int main(int argc, char **)
		{
			std::vector<long> one(1000 * argc);
			std::vector<long> other(2000 * argc);
			*(volatile long *)&app::totals[1] = *(volatile long *)&one[5];
			return *(volatile long *)&other[5];
		}
	END
	build c++ vectors.cc -o vectors
	watch exact ./vectors
	expect_amount '^main \(vectors.cc:5\)$' 1 1001
	expect_amount '^main \(vectors.cc:6\)$' 1 2001
	expect_amount '^app::totals$' 1
}

test_a_static_program_has_its_symbols_and_says_what_is_missing() {
	command -v cc >/dev/null || skip "there is no cc"
	cat >alone.c <<-'END'
		#include <unistd.h>
		_Alignas(4096) volatile char table[1 << 16];
		int main(void)
		{
			for (int i = 0; i < 16; i++)
				table[i * 4096] = 1;
			usleep(600000);
		}
	END
	cc -static alone.c -o alone || skip "there is no static C library"
	watch first-touch ./alone
	expect_amount '^table$' 16
	expect_json view.json 'any(.notes[]; test("heap blocks .* not told apart"))'
}

run_tests "$@"
