# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Tests in POSIX sh, reported as TAP. A test file looks like this:
#
#	#!/bin/sh
#	# Machines: host exact
#	. "$(dirname "$0")/../tap.sh"
#
#	test_echo_prints_its_argument() {
#		run echo hello
#		expect_status 0
#		expect_eq "$(cat stdout)" hello
#	}
#
#	run_tests "$@"
#
# Each test_* function runs in a subshell, in an empty directory of its own.
# It fails at its first unmet expectation, or if it returns non-zero.

# Debian's jq takes seven times as long to start, which would be most of a test's time in a guest.
# gojq sorts the keys of objects, so a test of their order needs "command jq".
jq() {
	gojq "$@"
}

# fail MESSAGE
fail() {
	# A file, so that a failure inside a pipeline or $(...) is not lost.
	printf '%s\n' "$*" >>"$tap_dir/failure"
	exit 1
}

# skip REASON
skip() {
	printf '%s\n' "$*" >"$tap_dir/skip"
	exit 0
}

# run COMMAND...: sets $status, and writes the files "stdout" and "stderr".
run() {
	printf '%s\n' "$*" >"$tap_dir/command"
	status=0
	"$@" >stdout 2>stderr || status=$?
}

# expect_status STATUS
expect_status() {
	[ "$status" -eq "$1" ] || fail "exit status: got $status, expected $1"
}

# expect_eq ACTUAL EXPECTED [WHAT]
expect_eq() {
	[ "$1" = "$2" ] || fail "${3:-value}: got '$1', expected '$2'"
}

# expect_between INTEGER LOWEST HIGHEST [WHAT]
expect_between() {
	{ [ "$1" -ge "$2" ] && [ "$1" -le "$3" ]; } 2>/dev/null ||
		fail "${4:-value}: got '$1', expected $2 to $3"
}

# expect_match FILE REGEX: some line matches the extended regular expression.
expect_match() {
	grep -Eq -e "$2" "$1" || tap_fail_on_file "$1" "no line matches '$2'"
}

# expect_no_match FILE REGEX
expect_no_match() {
	grep -Eq -e "$2" "$1"
	[ $? -eq 1 ] || tap_fail_on_file "$1" "expected no line to match '$2'"
}

# expect_empty FILE
expect_empty() {
	{ [ -f "$1" ] && [ ! -s "$1" ]; } || tap_fail_on_file "$1" "expected an empty file"
}

# expect_json FILE JQ-EXPRESSION: the expression has results, and none is false or null.
expect_json() {
	jq -en "[inputs | ($2)] | length > 0 and all" "$1" >/dev/null ||
		tap_fail_on_file "$1" "not true: $2"
}

# run_tests [FUNCTION...]: runs the given tests, or all of the file's.
run_tests() {
	# shellcheck disable=SC2046 # Function names have no spaces.
	[ $# -gt 0 ] || set -- $(sed -n 's/^\(test_[A-Za-z0-9_]*\) *().*/\1/p' "$0")

	echo "1..$#"
	tap_number=0
	tap_failures=0
	for tap_test; do
		tap_number=$((tap_number + 1))
		tap_dir=$(mktemp -d) || exit
		tap_run_test
		tap_report_test
		rm -rf "$tap_dir"
	done
	[ "$tap_failures" -eq 0 ]
}

tap_fail_on_file() {
	case $1 in
	stdout | stderr) ;; # These are shown with every failure.
	*) tap_show "$1" "$1" ;;
	esac
	fail "$1: $2"
}

tap_run_test() {
	# Searchable by all, for tests that drop their privileges.
	chmod 755 "$tap_dir"
	mkdir -m 777 "$tap_dir/work"
	(cd "$tap_dir/work" && "$tap_test") </dev/null >"$tap_dir/output" 2>&1
	tap_status=$?
	if [ "$tap_status" -ne 0 ] && [ ! -e "$tap_dir/failure" ]; then
		echo "the test returned $tap_status" >"$tap_dir/failure"
	fi
}

tap_report_test() {
	if [ -e "$tap_dir/failure" ]; then
		tap_failures=$((tap_failures + 1))
		echo "not ok $tap_number - $tap_test"
		tap_explain_failure | sed 's/^/# /'
	elif [ -e "$tap_dir/skip" ]; then
		echo "ok $tap_number - $tap_test # SKIP $(cat "$tap_dir/skip")"
	else
		echo "ok $tap_number - $tap_test"
	fi
}

tap_explain_failure() {
	cat "$tap_dir/failure"
	tap_show "last run" "$tap_dir/command"
	tap_show stdout "$tap_dir/work/stdout"
	tap_show stderr "$tap_dir/work/stderr"
	tap_show "test output" "$tap_dir/output"
}

# tap_show TITLE FILE
tap_show() {
	[ -s "$2" ] || return 0
	echo "$1:"
	awk '{ print "    " $0 }' "$2"
}
