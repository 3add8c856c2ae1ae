# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# For tests of pfmon record --sync. Source common.sh and recording.sh first.

# record_waits [OPTION...] COMMAND...: it succeeds, and leaves each wait in view.json.
record_waits() {
	run pfmon record --sync "$@"
	expect_status 0
	view sync --by=wait
}

# expect_waits JQ-CONDITION 'KIND in FUNCTION by FUNCTION'...: those are all, in sorted order.
expect_waits() {
	condition=$1
	shift
	expect_eq "$(jq -r "[.rows[] | select($condition) | \"\(.kind) in \(.caller) by \(
		if .waker_tid then .waker_function else \"nobody\" end)\"] | sort[]" view.json)" \
		"$(printf '%s\n' "$@")" waits
}
