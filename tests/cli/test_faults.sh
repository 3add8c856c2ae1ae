#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Page faults, which need no PMU, for root and for an ordinary user.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# Address randomisation moves a few faults of each process's start-up.
expect_faults() {
	expect_between "$1" $(($2 - 30)) $(($2 + 30)) "${3:-faults}"
}

expect_whole_tree_counted() {
	expect_faults "$(extra_count faults 1000 alone -e page-faults:u)" 1000
	for shape in threads forks exec; do
		expect_faults "$(extra_count faults 1000 $shape -e page-faults:u)" 4000 $shape
	done
}

become_ordinary_user() {
	[ "$(id -u)" -eq 0 ] || return 0
	# The build directory may be closed to that user.
	mkdir bin
	cp "$(command -v pfmon)" "$(command -v known-work)" bin
	chmod -R a+rX bin
	cat >pfmon <<-END
		#!/bin/sh
		exec setpriv --reuid=65534 --regid=65534 --clear-groups '$PWD/bin/pfmon' "\$@"
	END
	chmod +x pfmon
	PATH=$PWD:$PWD/bin:$PATH
}

paranoia() {
	cat /proc/sys/kernel/perf_event_paranoid
}

test_the_whole_tree_is_counted() {
	expect_whole_tree_counted
}

test_the_whole_tree_is_counted_for_an_ordinary_user() {
	[ "$(paranoia)" -le 2 ] || skip "this kernel lets only root count"
	become_ordinary_user
	expect_whole_tree_counted
}

test_a_wrapper_script_is_seen_through() {
	expect_between "$(first_count -e page-faults:u sh -c 'exec known-work faults 5000')" 5000 5400
}

test_levels() {
	need_root
	# The kernel takes these faults, as it fills dd's buffer.
	set -- -e page-faults dd if=/dev/zero of=/dev/null bs=1M count=1
	pages=$((1048576 / $(getconf PAGESIZE)))
	expect_between "$(first_count -k "$@")" $((pages - 1)) $((pages + 30))
	expect_json counts.json '.counts[0].levels == "k"'

	run pfmon --format=json -3 -0 -e page-faults,page-faults:u,page-faults:k known-work faults 100
	expect_json stderr '[.counts[].levels] == ["uk", "u", "k"]'
	expect_json stderr '.counts | .[0].value == .[1].value + .[2].value'
}

test_an_ordinary_user_is_told_what_is_missing() {
	[ "$(paranoia)" -eq 2 ] || skip "this needs perf_event_paranoid to be 2"
	become_ordinary_user
	run pfmon --format=json sh -c 'sleep 0.01; sleep 0.01'
	expect_status 0
	expect_json stderr '.counts[] | select(.event == "page-faults") |
		.status == "partial" and .reason == "kernel-level" and .value > 0'
	expect_json stderr '.counts[] | select(.event == "context-switches") |
		.value >= 2 or (.value == null and .status == "unavailable")'

	run pfmon -e page-faults true
	expect_match stderr '^[0-9]+ page-faults # partial: .'
	expect_refusal perf_event_paranoid --system-wide -e page-faults
}

test_default_events() {
	run pfmon --format=json true
	expect_status 0
	expect_json stderr '[.counts[-3:][].event] == ["task-clock", "page-faults", "context-switches"]'
	expect_json stderr '(.counts | length == 7) == (.note == null)'
}

test_a_machine_with_no_pmu_says_so() {
	pfmon -I | grep -q '^core type' && skip "this machine has a PMU"
	expect_refusal 'cycles.*no PMU' -e page-faults,cycles
	run pfmon true
	expect_status 0
	expect_eq "$(wc -l <stderr)" 4 "lines"
	expect_match stderr '^# left out cycles, instructions, branches, branch-misses: .*no PMU'
}

run_tests "$@"
