#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host (smp)
#
# Arguments and results, as a trace shows them.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

programs=$(cd "$(dirname "$0")" && pwd)/programs

# trace_calls PROGRAM OPTION...: writes "NAME(ARGUMENTS) = RESULT" of each leaf to "calls".
trace_calls() {
	program=$1
	shift
	run timeout 120 pfmon trace -v -o trace "$@" -- "$program"
	expect_status 0
	awk '
		/^ *<-- / {
			if (call != "")
				print call (match($0, / = /) ? substr($0, RSTART) : "")
			call = ""
			next
		}
		match($0, / \([0-9]+\) ?/) {
			name = substr($0, 1, RSTART - 1)
			sub(/[<(].*| @0x.*|\.(isra|constprop).*| \[clone.*/, "", name)
			sub(/.*[ .:]/, "", name)
			call = name "(" substr($0, RSTART + RLENGTH) ")"
		}
	' trace >calls
}

check_values() {
	trace_calls "$build/values"
	# arm64 does not tell where a result in memory has gone.
	[ "$(uname -m)" = x86_64 ] && in_memory='s/IN_MEMORY //' || in_memory='s/IN_MEMORY.*/<unknown>/'
	sed "$in_memory; s/X128/$(printf %0128d 0 | tr 0 x)/g" stdout >expected
	expect_eq "$(wc -l <expected)" 29 "calls announced"
	grep -E "^($(sed 's/(.*//' expected | xargs | tr ' ' '|'))\(" calls | diff expected - ||
		fail "values differ"
}

# compile COMPILER ARGUMENT...
compile() {
	command -v "$1" >/dev/null || skip "there is no $1"
	"$@" -g -w || fail "it does not compile"
	build=.
}

test_values_of_every_kind() {
	in_every_way check_values
}

test_values_without_optimisation() {
	compile g++ -O0 "$programs/values.cc" -o values
	check_values
}

test_values_from_clang() {
	compile clang++ -O0 -fstandalone-debug "$programs/values.cc" -o values
	check_values
}

check_clones() {
	trace_calls "$build/clones"
	expect_match calls '^shifted\(unused=(<optimised out>|3), kept=4, real=5.5\)$'
	expect_match calls '^constant\(fixed=-77, kept=4\)$'
	expect_match calls '^ignored\(kept=4\) = <perhaps optimised out>$'
}

test_what_gcc_has_optimised_out() {
	build=$builds/plain
	check_clones
	expect_match calls 'unused=<optimised out>'
	expect_match calls '^product\(fixed=-77, kept=4\) = -308$'
}

test_what_clang_has_optimised_out() {
	compile clang -O2 "$programs/clones.c" -o clones
	check_clones
}

test_addresses_are_shown_only_when_asked_for() {
	trace_calls "$builds/plain/values"
	expect_no_match trace '^[^#].*0x'
	mv calls first
	trace_calls "$builds/plain/values"
	diff first calls || fail "two runs differ"
	trace_calls "$builds/plain/values" --ptrs
	expect_match calls '^bad\(a=<unreadable> @0xf{16}, .*, d=<app::Node \*> @0x8\) = 33$'
}

test_results_alone() {
	run pfmon trace --show-returns -o trace -- "$builds/plain/values"
	expect_status 0
	expect_match trace '<-- colours = red$'
	expect_no_match trace 'a=red'
}

run_tests "$@"
