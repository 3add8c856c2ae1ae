#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# Processes that a preloaded runtime misses are named, while recording and in reports.

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../cli/common.sh"

need_news() {
	pfmon -e page-faults:u true 2>/dev/null || skip "this user may not use perf_event"
}

test_a_static_child_and_one_without_the_variable() {
	need_news
	echo 'int main(void) { return 0; }' | cc -static -x c - -o alone
	for source in --calls --heap --sync; do
		run pfmon record $source -- sh -c './alone; ./alone; env -i /bin/true; /bin/echo'
		expect_status 0
		expect_match stderr "3 processes ran without pfmon's runtime \(alone, true\)"
		expect_no_match stderr outlived
	done
	run pfmon report --view=sync
	cat stdout stderr >said
	expect_match said "3 processes ran without pfmon's runtime"
}

test_a_setgid_child() {
	need_root
	need_news
	cp /bin/true raised
	chgrp 65534 raised
	chmod g+s raised
	! findmnt -no OPTIONS -T . | grep -q nosuid || skip "this file system is nosuid"
	run pfmon record --heap -- sh -c './raised; exit 0'
	expect_match stderr "1 process ran without pfmon's runtime \(raised\)"
}

test_ordinary_children_are_no_news() {
	run pfmon record --heap --sync -- sh -c '/bin/true | cat; (exec /bin/true); exec /bin/true'
	expect_status 0
	expect_no_match stderr 'runtime|outlived'
}

# The daemon has started once it has opened one pipe, and ends when the other is opened.
test_a_daemon_with_and_without_perf_event() {
	mkfifo started release
	for wrapper in env without-perf-event; do
		run timeout 60 $wrapper pfmon record --heap -- \
			sh -c 'timeout 60 cat started release & : >started'
		timeout 60 sh -c ': >release'
		expect_status 0
		expect_match stderr '2 processes outlived the recording \((cat, timeout|timeout, cat)\)'
	done
	run pfmon report --view=heap
	cat stdout stderr >said
	expect_match said 'static, setuid or without LD_PRELOAD.*cannot tell'
}

run_tests "$@"
