#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# tests/run and tap.sh notice every kind of failure. Each test runs a copy of
# them on a made-up test file.
. "$(dirname "$0")/../tap.sh"

top=$(realpath "$(dirname "$0")/../..")

# run_made_up FILE: its text is standard input.
run_made_up() {
	mkdir -p tests/module tests/support
	cp -r "$top/Makefile" "$top/scripts" .
	(cd "$top" && find libpmu pfmon tests Documentation -name build.mk -exec cp --parents -t "$OLDPWD" {} +)
	(cd "$top/tests" && cp --parents run run-files report.awk machines tap.sh \
		support/skip.h "$OLDPWD/tests")
	cat >"tests/module/$1"
	run env PERFMON_BUILD="$PWD/build" tests/run --no-pfmon --timeout "${seconds:-60}" \
		${part:+--part "$part"}
}

# run_script LINE...
run_script() {
	printf '%s\n' '# Machines: host' '. "$(dirname "$0")/../tap.sh"' "$@" >script
	run_made_up test_script.sh <script
}

expect_totals() {
	expect_eq "$(tail -n 1 stdout)" "$1 passed, $2 failed, $3 skipped"
	expect_status $(($2 > 0))
}

test_met_expectations_pass() {
	run_script 'test_all() {' \
		'run echo "{\"a\": 1}"; expect_status 0; expect_eq a a; expect_between 2 2 2' \
		'expect_match stdout a; expect_no_match stdout b; expect_empty stderr' \
		'expect_json stdout ".a == 1"; }' \
		'test_skip() { skip "no such luck"; fail unreachable; }' run_tests
	expect_totals 1 0 1
	expect_match stdout 'test_skip: no such luck$'
}

test_unmet_expectations_fail() {
	run_script 'test_status() { run false; expect_status 0; }' \
		'test_eq() { expect_eq a b letter; }' \
		'test_above() { expect_between 3 1 2; }' \
		'test_no_number() { expect_between "" 0 2; }' \
		'test_match() { run echo a; expect_match stdout b; }' \
		'test_no_match() { run echo a; expect_no_match stdout a; }' \
		'test_no_file() { expect_no_match absent a; }' \
		'test_empty() { run echo; expect_empty stdout; }' \
		'test_json() { run echo "[1, 2]"; expect_json stdout ".[] == 2"; }' \
		'test_no_json() { run true; expect_json stdout true; }' \
		'test_pipeline() { true | fail lost; true; }' \
		'test_return() { false; }' run_tests
	expect_totals 0 12 0
	expect_match stdout "letter: got 'a', expected 'b'"
}

test_a_missing_plan_fails() {
	run_script 'test_never_run() { true; }'
	expect_totals 0 1 0
	expect_match stdout 'planned no tests'
}

test_stopping_short_of_the_plan_fails() {
	run_script 'echo 1..2; echo ok 1 - first'
	expect_totals 1 1 0
	expect_match stdout 'ran 1 of 2 tests'
}

test_a_crash_after_the_last_case_fails() {
	run_script 'echo 1..1; echo ok 1 - first; kill -KILL $$'
	expect_totals 1 1 0
	expect_match stdout 'killed by signal 9'
}

test_a_hang_fails() {
	seconds=1
	run_script 'echo 1..1; sleep 60'
	expect_totals 0 1 0
	expect_match stdout 'timed out'
}

test_cmocka_cases_are_counted() {
	run_made_up test_program.c <<-'END'
		/* Machines: host */
		#include "support/skip.h"
		static void passes(void **state) { assert_true(1); }
		static void fails(void **state) { assert_true(0); }
		static void skips(void **state) { skip_because("only %d CPU", 1); }
		int main(void)
		{
			const struct CMUnitTest tests[] = {
				cmocka_unit_test(passes), cmocka_unit_test(fails), cmocka_unit_test(skips)
			};
			return cmocka_run_group_tests(tests, NULL, NULL);
		}
	END
	expect_totals 1 1 1
	expect_match stdout 'skips: only 1 CPU$'
}

test_a_program_that_does_not_build_fails() {
	printf '%s\n' '/* Machines: host */' 'int main(void) { return undeclared; }' >program
	run_made_up test_program.c <program
	expect_status 1
	expect_match stdout 'error: .*undeclared'
}

test_a_file_must_name_known_machines() {
	echo '# Machines: moon' >script
	run_made_up test_script.sh <script
	expect_status 1
	expect_match stderr "test_script.sh: unknown machine 'moon'"
}

test_a_machine_belongs_to_just_one_part() {
	for machines in host:first '(host):rest'; do
		printf '%s\n' "# Machines: ${machines%:*}" 'echo 1..1; echo ok 1 - ran' >script
		for part in first rest; do
			run_made_up test_script.sh <script
			if [ $part = "${machines#*:}" ]; then
				expect_totals 1 0 0
			else
				expect_match stderr 'none of these tests runs'
			fi
		done
	done
}

run_tests "$@"
