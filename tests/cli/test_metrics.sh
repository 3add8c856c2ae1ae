#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Metrics over software events, which any machine has.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_metrics_follow_the_counts() {
	printf '\357\273\277Twice [%%] = 200 * PAGE-FAULTS / page-faults\r\n\r\n' >mine.metrics
	run pfmon -u --metrics=./mine.metrics true
	expect_status 0
	expect_eq "$(sed 's/^[0-9]* /n /' stderr | tr '[:upper:]' '[:lower:]')" \
		"$(printf 'n page-faults\n# twice = 200.000 %%')"
}

test_a_metric_in_json() {
	echo 'half = page-faults / 2' >mine.metrics
	run env LC_ALL=de_DE.UTF-8 pfmon -u -e task-clock --metrics=./mine.metrics --format=json true
	expect_json stderr '[.counts[].event] == ["task-clock", "page-faults"]'
	expect_json stderr '.metrics == [{metric: "half", name: "half", group: "mine",
		value: (.counts[1].value / 2), unit: null, status: "exact", reason: null,
		detail: null, cpu: null, pid: null, tid: null, cgroup: null, ppid: null,
		command: null, exec: null, time_ns: null, spread: null}]'
}

test_a_division_by_zero_has_no_value() {
	echo 'ratio = page-faults / (page-faults - page-faults)' >mine.metrics
	run pfmon -u --metrics=./mine.metrics true
	expect_match stderr '^# ratio = -, unavailable: .*divides by zero$'
	run pfmon -u --metrics=./mine.metrics --format=json true
	expect_json stderr '.metrics[0] | .value == null and .reason == "undefined"'
}

test_bad_metrics() {
	printf 'good = page-faults\n\nbad = (page-faults\n' >mine.metrics
	expect_refusal 'mine.metrics:3' --metrics=./mine.metrics
	expect_refusal "'no-such-group'" --metrics=no-such-group
	expect_refusal 'needs a group' --metrics=
}

run_tests "$@"
