# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# For tests of pfmon record --heap. Source common.sh and recording.sh first.

# record_heap [OPTION...] COMMAND...: it succeeds, and leaves the heap view in view.json.
record_heap() {
	run pfmon record --heap "$@"
	expect_status 0
	view heap
}

# expect_heap FUNCTION BLOCKS BYTES LEAKED-BLOCKS LEAKED-BYTES
expect_heap() {
	expect_eq "$(jq -r --arg name "$1" '.rows[] | select(.function == $name) |
		"\(.allocations) \(.allocated_bytes) \(.leaked_blocks) \(.leaked_bytes)"' view.json)" \
		"$2 $3 $4 $5" "blocks, bytes and leaks of $1"
}

# expect_leaks 'FUNCTION=BYTES...': these are all that there are, in the order of their names.
expect_leaks() {
	expect_eq "$(jq -r '[.rows[] | select(.leaked_bytes > 0) | "\(.function)=\(.leaked_bytes)"] |
		sort | join(" ")' view.json)" "$1" leaks
}

# expect_stack REGEX
expect_stack() {
	view heap --by=stack
	jq -r '.rows[].stack' view.json >stacks
	expect_match stacks "$1"
}
