# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# For tests of exact memory histograms. Source common.sh and recording.sh first.

# record_sums COMMAND...: it succeeds, and leaves the regions in view.json.
record_sums() {
	run pfmon record --mem -- "$@"
	expect_status 0
	view mem --by=region
}

# expect_sums REGEX READS WRITES: over the regions whose names match.
expect_sums() {
	expect_eq "$(jq -r --arg name "$1" '[.rows[] | select(.region | test($name))] |
		"\(map(.reads) | add) \(map(.writes) | add)"' view.json)" "$2 $3" \
		"reads and writes of $1"
}
