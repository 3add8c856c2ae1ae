#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Section 3 of the manual agrees with every library: NAME.map, anywhere under
# libpmu/, has the overview NAME(3), and a page for each symbol.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
pages=$top/Documentation/man3

libraries() {
	find "$top/libpmu" -name '*.map' -exec basename {} .map \;
}

# symbols [LIBRARY]: of all libraries by default.
symbols() {
	find "$top/libpmu" -name "${1:-*}.map" \
		-exec sed -n 's/^[[:space:]]*\([a-z][a-z0-9_]*\);.*/\1/p' {} +
}

full_pages() {
	grep -L '^\.so ' "$pages"/*.3 | sed 's|.*/||; s|\.3$||'
}

# page_of NAME: the full page, to which its own may only point.
page_of() {
	[ -f "$pages/$1.3" ] || fail "Documentation/man3/$1.3 is missing"
	sed -n 's|^\.so man3/\(.*\)\.3$|\1|p' "$pages/$1.3" | grep . || echo "$1"
}

# section PAGE TITLE: as the reader sees it.
section() {
	[ -e "$1.txt" ] || groff -man -Tascii -P-cbou -rLL=1000n "$pages/$1.3" >"$1.txt"
	awk -v title="$2" '/^[^ ]/ { on = $0 == title; next } on' "$1.txt"
}

compile() {
	run gcc -std=gnu11 -Wall -Wstrict-prototypes -Werror -I"$top/include" "$@"
	expect_status 0
}

test_every_symbol_has_a_page_that_names_and_declares_it() {
	symbols | grep -qx pmu_session_open || fail "the maps were not understood"
	for symbol in $(symbols); do
		page=$(page_of "$symbol") || exit
		for title in NAME SYNOPSIS; do
			section "$page" $title | grep -qw "$symbol" ||
				fail "the $title of $page(3) lacks $symbol"
		done
	done
}

test_every_page_is_for_a_symbol_or_a_library() {
	{ symbols && libraries; } >known
	for file in "$pages"/*; do
		grep -qx "$(basename "$file" .3)" known || fail "no map has a symbol for $file"
	done
}

test_each_overview_leads_to_all_of_its_pages() {
	for library in $(libraries); do
		overview=$(page_of "$library") || exit
		section "$overview" DESCRIPTION >description
		for page in $(symbols "$library" | grep -Fx "$(full_pages)"); do
			grep -qF "$page(3)" description || fail "$library(3) does not mention $page(3)"
		done
	done
}

# The compiler refuses a prototype that differs from the header's, and with the
# uses that come first, one that the page's own headers lack.
test_each_synopsis_compiles_against_the_headers() {
	symbols >exported
	for page in $(full_pages); do
		section "$page" SYNOPSIS >synopsis
		{
			grep '#include' synopsis
			grep -owFf exported synopsis | sed 's/.*/extern char uses_&[sizeof(\&&)];/'
			cat synopsis
		} >"$page.c"
		compile -fsyntax-only "$page.c"
	done
}

test_pages_mention_only_names_that_exist() {
	find "$top/include" "$top/libpmu" "$top/pfmon" -name '*.[ch]' -exec cat {} + |
		grep -oiwE 'pmu_[a-z0-9_]+' | sort -u >known
	sed '/^\.TH /d; s/\\f[BIRP]/ /g' "$pages"/*.3 | grep -oiwE 'pmu_[a-z0-9_]+' | sort -u |
		comm -23 - known >unknown
	expect_empty unknown
}

test_groff_gives_no_warning() {
	for page in $(full_pages); do
		run groff -man -Tutf8 -ww -z "$pages/$page.3"
		expect_status 0
		expect_empty stderr
	done
}

test_man_follows_a_pointer() {
	run man -M "$top/Documentation" 3 pmu_session_close
	expect_status 0
	expect_match stdout 'int pmu_session_close\('
}

test_the_example_in_the_overview_runs() {
	build=$(dirname "$(command -v pfmon)")
	section libpmu EXAMPLES >example.c
	compile example.c -o example -L"$build" -lpmu -Wl,-rpath,"$build"
	run ./example
	! grep -q perf_event_paranoid stderr || skip "this user may not count"
	expect_status 0
	expect_match stdout '^[1-9][0-9]* ns, exact$'
}

run_tests "$@"
