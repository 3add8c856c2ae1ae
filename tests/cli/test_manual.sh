#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The manual is true: each of its commands runs, and pfmon(1) has every option.
# A block of examples runs as one script, and each pfmon command in it is a test.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
man_page=$top/Documentation/man1/pfmon.1
examples=$(mktemp -d) || exit
trap 'rm -rf "$examples"' EXIT

# fenced PAGE LANGUAGE: prints the page's first such block.
fenced() {
	awk -v fence="\`\`\`$2" 'on && /^```/ { exit } on; $0 == fence { on = 1 }' \
		"$top/Documentation/$1"
}

need_host() {
	! in_guest || skip "this is for the host"
}

# furnish BLOCK: what the examples take the reader to have. Any ./NAME is a program.
furnish() {
	seq 1000 | tee numbers.txt >file
	grep -oE ' \./[-a-z_]+( |$)' "$examples/$1.sh" | while read -r program; do
		cp "$(command -v example-program)" "$program"
	done
	echo 'faults-per-ms = 1e6 * page-faults / task-clock' >mine.metrics
	! uses_mpi "$1" || furnish_mpi
}

uses_mpi() {
	grep -Eq -e '--mpi|mpiexec' "$examples/$1.sh"
}

furnish_mpi() {
	# shellcheck source=tests/mpi/launcher.sh
	. "$top/tests/mpi/launcher.sh"
	mpicc -g "$top/tests/mpi/programs/ping-pong.c" -o app
	cp "$top/Documentation/examples/pi.py" .
	PYTHONPATH=$(dirname "$(command -v pfmon)")/python
	# Debian's mpi4py is for Debian's python3.
	ln -s /usr/bin/python3 python3
	export PYTHONPATH PATH="$PWD:$PATH"
}

# The reader's running process is 1234, or found by name. It ends by itself, and so do
# examples that would wait for Ctrl-C.
print_prelude() {
	cat <<-'END'
		stand_in() { (sleep 2 >/dev/null 2>&1 & echo $!); }
		pidof() { stand_in; }
		pgrep() { stand_in; }
		sudo() { "$@"; }
		timeout --preserve-status 1 true 2>/dev/null && keep_status=--preserve-status
		pfmon() { timeout $keep_status 15 pfmon "$@"; }
	END
}

run_block() {
	furnish "$1"
	{
		print_prelude
		# shellcheck disable=SC2016 # For the script to expand.
		sed -E 's/([ =])1234( |$)/\1$(stand_in)\2/' "$examples/$1.sh"
		echo wait
	} >"$examples/$1.script"
	timeout 120 sh "$examples/$1.script"
}

# skip_if_impossible COMMAND-FILE: it failed for want of something that the machine lacks.
skip_if_impossible() {
	[ "$status" -eq 125 ] || return 0
	! grep -q 'has no names for model' stderr || skip "this libpfm4 is for another architecture"
	! grep -q 'PMU.* lacks it' stderr || skip "this PMU lacks one of its events"
	! grep -q 'built without the HTML report' stderr || skip "this pfmon has no HTML report"
	if ! in_guest; then
		! grep -q 'no PMU' stderr || skip "there is no PMU here; it is left to the guest"
		! grep -q 'CAP_[A-Z]' stderr || need_root
	fi
	for pmu in $(grep -oE '\<(power|msr|cpu|cpu_[a-z]+|uncore_[a-z_0-9]+|armv8_[a-z_0-9]+)/' "$1" | xargs); do
		[ -e "/sys/bus/event_source/devices/$pmu" ] || skip "there is no PMU ${pmu%/} here"
	done
}

# The page's own output tells whether a command is meant to succeed.
expected_status() {
	if grep -qs '^# [0-9]* sets: ' "$1.shown" && grep -q -e --check "$1.command"; then
		echo 1
	elif [ "$status" -eq 125 ] && grep -qs '^pfmon: ' "$1.shown"; then
		echo 125
	else
		echo 0
	fi
}

# check_example NUMBER BLOCK PLACE
check_example() {
	stem=$examples/$1
	! uses_mpi "$2" || command -v mpiexec >/dev/null || skip "there is no MPI here"
	[ -e "$examples/$2.script" ] || run_block "$2"
	echo "$3: $(cat "$stem.command")"
	[ -s "$stem.status" ] || fail "its block never got past it"
	cp "$stem.stdout" stdout
	cp "$stem.stderr" stderr
	status=$(cat "$stem.status")
	skip_if_impossible "$stem.command"
	expect_status "$(expected_status "$stem")"
}

# Defines a test for each example, and adds its name to $tests.
find_examples() {
	awk -v into="$examples" -f "$top/tests/cli/examples.awk" "$top/README.md" \
		"$top"/Documentation/*.md "$man_page" >"$examples/index" || exit
	while read -r number block place; do
		name=example_$(printf %s "$place" | tr -c 'A-Za-z0-9' _)
		eval "$name() { check_example $number $block $place; }"
		tests="$tests $name"
	done <"$examples/index"
}

test_no_example_is_overlooked() {
	prompts=$(cat "$top/README.md" "$top"/Documentation/*.md "$man_page" | grep -c '^ *\$ pfmon')
	expect_between "$(wc -l <"$examples/index")" "$prompts" 1000 "examples found"
	expect_match "$examples/index" ' metrics.md:'
	expect_match "$examples/index" ' pfmon.1:'
}

# expect_documented SECTION PFMON-ARGUMENT...: each option of that help is in the section.
expect_documented() {
	sed -n "/^\.SH $1/,/^\.SH/ { s/\\\\f[BIRP]/ /g; s/\\\\-/-/g; p; }" "$man_page" >section
	shift
	pfmon "$@" | awk -F '  +' '/^ +-/ { print $2 }' | tr ' ' '\n' |
		grep -oE '^-[-A-Za-z0-9]+' >options
	expect_match options '^--help$'
	while read -r option; do
		grep -Eq -e " $option([^-a-z]|\$)" section || echo "$option"
	done <options >undocumented
	expect_empty undocumented
}

test_the_man_page_has_every_option() {
	need_host
	expect_documented OPTIONS --help=all
	expect_documented 'PFMON STAT' stat --help
	expect_documented 'PFMON RECORD' record --help
	expect_documented 'PFMON REPORT' report --help
	expect_documented 'PFMON TRACE' trace --help
	expect_documented 'PFMON MEM' mem --help
}

test_the_man_page_renders_without_warnings() {
	need_host
	run env LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings=w -l "$man_page"
	expect_status 0
	expect_empty stderr
	expect_match stdout 'pfmon --self-test'
}

test_the_librarys_example() {
	need_host
	build=$(dirname "$(command -v pfmon)")
	fenced libpmu.md c >example.c
	run cc -Wall -Werror -I"$top/include" example.c -L"$build" -lpmu -o example
	expect_status 0
	run env LD_LIBRARY_PATH="$build" ./example
	! grep -q 'CAP_[A-Z]' stderr || need_root
	expect_status 0
	expect_match stdout '^[0-9]+ faults, (exact|partial)$'
}

test_the_mixed_machines_example() {
	need_host
	fenced mixed.md sh >example.sh
	run env -C "$top" sh "$PWD/example.sh"
	expect_status 0
	expect_match stderr '^100[0-9]{6} instructions .*a53: 10[0-9]{6}, .*a72: 90[0-9]{6}'
	expect_match stderr 'inst_retired/ +# partial'
	expect_match stderr 'Performance counter stats'
}

tests=$(sed -n 's/^\(test_[a-z_]*\)() {$/\1/p' "$0")
in_guest && tests=test_no_example_is_overlooked
find_examples
# shellcheck disable=SC2086 # A list of names.
[ $# -gt 0 ] || set -- $tests
run_tests "$@"
