#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The module in the hands of an ordinary user, at the paranoid level that Debian ships.
#
# Machines: exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# as_member COMMAND: as a member of the device's group.
as_member() {
	chgrp user /dev/perfmon
	chmod 660 /dev/perfmon
	run su user -c "PATH=$PATH; $1"
	chmod 600 /dev/perfmon
}

test_a_command_is_counted_through_the_module() {
	for mode in --aggregate-results --per-thread; do
		as_member "pfmon $mode --format=json -e instructions known-work instructions 10000000 forks"
		expect_status 0
		expect_json stderr '.backend == "perfmon" and (.counts | all(.status == "exact"))'
		expect_between "$(jq '[.counts[].value] | add' stderr)" 40000000 40500000
	done
}

test_each_refusal_has_its_cause_and_fix() {
	as_member 'pfmon --backend=perfmon -e instructions:k true'
	expect_match stderr 'kernel level needs CAP_PERFMON.*setcap'
	as_member 'pfmon --backend=perfmon --system-wide -e instructions true'
	expect_match stderr 'whole CPUs .* needs CAP_PERFMON'
	as_member 'pfmon --backend=perfmon -p 1 -e instructions true'
	expect_match stderr 'may not count thread 1'
	as_member 'ulimit -l 0; pfmon --backend=perfmon -e instructions true'
	expect_match stderr 'locked memory.*ulimit -l'
	expect_status 125
}

test_a_missing_device_is_not_a_missing_module() {
	mv /dev/perfmon /dev/elsewhere
	run pfmon --backend=perfmon -e instructions true
	mv /dev/elsewhere /dev/perfmon
	expect_status 125
	expect_match stderr 'module is loaded, but /dev/perfmon is missing'
}

test_what_the_module_refuses_goes_through_perf_event() {
	paranoid=$(cat /proc/sys/kernel/perf_event_paranoid)
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	# shellcheck disable=SC2016 # For the user's shell.
	as_member 'sleep 9 & pfmon --format=json -p $! -e instructions true; kill $!'
	echo "$paranoid" >/proc/sys/kernel/perf_event_paranoid
	expect_json stderr '.backend == "perf_event" and .counts[0].status == "exact"'
}

test_a_setuid_program_makes_the_count_partial() {
	cp "$(command -v known-work)" privileged
	chmod 4755 privileged
	as_member "pfmon --format=json -e instructions $PWD/privileged instructions 1000"
	expect_json stderr '.counts[0] | .status != "exact" and (.detail | test("gained privileges"))'
}

run_tests "$@"
