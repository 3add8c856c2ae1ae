#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon mem on two nodes.
#
# Machines: numa

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# watch_nodes SOURCE COMMAND...: leaves the regions in mem.json.
watch_nodes() {
	source=$1
	shift
	run pfmon mem --source="$source" --format=json -o mem.json -- "$@"
	expect_status 0
}

# expect_region NAME JQ-EXPRESSION
expect_region() {
	expect_json mem.json ".rows[] | select(.region == \"$1\") | $2"
}

# In an emulator, bursts would need minutes to get enough samples.
test_initialising_on_the_wrong_node_is_diagnosed() {
	watch_nodes exact two-nodes-exact remote
	expect_region misplaced '.first_node == 0 and .home == 0 and .node == 1 and .remote_percent > 95'
	expect_region well_placed '.first_node == 1 and .remote_percent == 0 and .advice == null'
	expect_region misplaced '.advice | test("initialised on node 0.* used from node 1")'
}

test_accesses_follow_pages_that_migrate() {
	watch_nodes exact two-nodes-exact migrate
	expect_region misplaced '.moved_pages == 256 and .remote_percent > 15 and .remote_percent < 85'
	expect_region well_placed '.moved_pages == 0 and .remote_percent == 0'
}

# expect_pages REGEX NODE COUNT: so many of a region's pages were touched there, and lay there.
expect_pages() {
	expect_eq "$(jq "[.rows[] | select(.node == $2 and .home == $2) | .region |
		select(test(\"$1\"))] | length" mem.json)" "$3" "pages of $1"
}

test_homes_are_found_before_their_pages_go() {
	run pfmon mem --source=first-touch --by=page --format=json -o mem.json -- \
		sh -c 'two-nodes exit; two-nodes _exit; two-nodes exec'
	expect_status 0
	expect_pages '^misplaced$' 0 768
	expect_pages '^well_placed$' 1 768
}

# The two regions share addresses, so this cannot go by page.
test_a_reused_address_has_a_home_for_each_use() {
	watch_nodes first-touch two-nodes unmap
	expect_json mem.json '[.rows[] | select(.region | test("on_first_node|mmap in .*two-nodes")) |
		[.touched_pages, .home, .remote_percent]] == [[200, 1, 0], [99, 0, 0]]'
}

test_a_kernel_without_numa_says_so() {
	mount -t tmpfs none /sys/devices/system/node
	run pfmon mem --source=first-touch --by=node true
	umount /sys/devices/system/node
	expect_status 0
	expect_match stderr 'no NUMA'
}

run_tests "$@"
