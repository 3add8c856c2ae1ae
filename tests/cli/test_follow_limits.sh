#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Following more tasks than the limits on descriptors and signals allow for.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# follow_with_32_descriptors PFMON-ARGUMENT...: counts page faults into counts.json.
follow_with_32_descriptors() {
	run prlimit --nofile=32 pfmon --backend=perf_event --format=json -o counts.json \
		-e page-faults:u "$@"
	expect_status 0
	expect_json counts.json '.note | test("first that could not be counted: .*ulimit -n")'
}

test_threads_beyond_the_descriptors_are_marked_and_keep_their_ids() {
	follow_with_32_descriptors --per-thread many-threads 40
	expect_json counts.json '.counts | length == 41 and (map([.status, .reason]) | unique ==
		[["exact", null], ["partial", "lost-threads"]])'
	expect_json counts.json '.counts | map([.pid, .ppid]) | unique | length == 1'
}

# Each shell waits for the next, so all are alive at once.
test_programs_beyond_the_descriptors_still_match_a_pattern() {
	cat >nest <<-'END'
		[ "$1" -gt 1 ] || exec sleep 0
		sh nest $(($1 - 1))
		exit 0
	END
	follow_with_32_descriptors --follow-all --follow-exec='^(sh nest|sleep)' sh nest 40
	expect_json counts.json '.counts | length == 40 and all(.ppid) and .[-1].command == "sleep"'
}

test_a_timer_that_is_refused_starts_nothing() {
	run prlimit --sigpending=0 pfmon --per-thread -e page-faults:u touch started
	expect_status 125
	expect_match stderr '^pfmon: cannot create a timer to follow threads'
	[ ! -e started ] || fail "the command was started"
}

run_tests "$@"
