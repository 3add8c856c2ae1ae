#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The sources of pfmon mem that count pages: first touch and working set.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

read_regions() {
	pfmon report --view=mem --format=json >mem.json || fail "no view"
}

# watch_pages SOURCE COMMAND...: leaves the regions in mem.json.
watch_pages() {
	source=$1
	shift
	run pfmon record --mem --mem-source="$source" -- "$@"
	expect_status 0
	read_regions
	expect_json mem.json '.rows | all(has("accesses") | not)'
}

# pages_of REGEX
pages_of() {
	jq "[.rows[] | select(.region | test(\"$1\")) | .touched_pages] | add" mem.json
}

test_each_page_has_a_first_touch() {
	watch_pages first-touch two-nodes exit
	expect_eq "$(pages_of '^misplaced$') $(pages_of '^well_placed$')" "256 256"
}

test_later_faults_are_no_first_touches() {
	watch_pages first-touch two-nodes refault
	expect_eq "$(pages_of '^misplaced$')" 256
}

test_a_reused_address_is_touched_anew() {
	watch_pages first-touch two-nodes unmap
	expect_json mem.json '[.rows[] | select(.function == "on_first_node") | .touched_pages] == [99]'
	expect_json mem.json '.rows | any(.kind == "anonymous" and .touched_pages == 200)'
}

test_one_touch_places_all_of_a_huge_page() {
	watch_pages first-touch two-nodes huge
	expect_eq "$(pages_of '^huge')" 512
	grep -qx 'AnonHugePages: *2048 kB' stdout || skip "the kernel gave no huge page"
	expect_json mem.json '.rows[] | select(.region | test("^huge")) | .huge_pages == 512'
}

test_system_calls_touch_pages_too() {
	need_root
	watch_pages first-touch two-nodes read
	expect_eq "$(pages_of '^misplaced$')" 256
}

# The TLB may hide a page that is used again, but nothing hides its first use.
test_the_working_set_counts_each_use_once() {
	watch_pages working-set two-nodes file
	expect_eq "$(pages_of '/data$')" 130
}

test_a_program_shorter_than_an_interval_has_a_working_set() {
	watch_pages working-set two-nodes exit
	expect_between "$(pages_of 'two-nodes ..bss')" 512 1200
}

test_the_working_set_outlasts_the_first_thread() {
	watch_pages working-set two-nodes successor
	expect_between "$(pages_of 'two-nodes ..bss')" 256 600
}

# So it is for an ordinary user at Debian's perf_event_paranoid of 3.
test_without_perf_event_the_default_is_the_working_set() {
	run without-perf-event pfmon record --mem two-nodes exit
	expect_status 0
	expect_match stderr 'this is working-set'
	expect_match stderr 'first-touch: .*perf_event_paranoid must be at most 2'
	read_regions
	expect_between "$(pages_of 'two-nodes ..bss')" 512 1200
	expect_eq "$(pages_of 'pfmon-ring|/trace.so')" null "pfmon's own pages"
}

copy_for_user() {
	copy_pfmon
	cp "$(command -v two-nodes)" .
}

# The files in /proc of a process that is exiting are root's, like those of one that hides.
test_only_a_process_that_hides_is_said_to_be_missing() {
	need_root
	copy_for_user
	run as_user './pfmon mem --source=working-set ./two-nodes undumpable'
	expect_match stderr 'working set is missing'
	as_user 'unshare -Upf true' || skip "an ordinary user may not make namespaces"
	run as_user './pfmon mem --source=working-set ./two-nodes slow-exit'
	expect_status 0
	expect_no_match stderr 'is missing'
}

test_neither_needs_root() {
	at_paranoid_level 2
	copy_for_user
	as_user './pfmon record --mem --mem-source=first-touch ./two-nodes exit'
	read_regions
	expect_eq "$(pages_of '^misplaced$')" 256
	as_user './pfmon record --mem --mem-source=working-set ./two-nodes file'
	read_regions
	expect_eq "$(pages_of '/data$')" 130
	as_user './pfmon record --mem --mem-source=first-touch ./two-nodes read'
	run pfmon report --view=mem
	cat stdout stderr >said
	expect_match said 'first touches by system calls .* not seen'
}

test_first_touch_says_why_it_cannot_work() {
	run without-perf-event pfmon record --mem --mem-source=first-touch touch started
	expect_status 125
	expect_match stderr 'first-touch.*perf_event'
	[ ! -e started ] || fail "the command was started"
}

run_tests "$@"
