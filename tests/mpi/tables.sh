# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Compares a job's recording with tables. Source common.sh first.

# record_outside MPI RANKS COMMAND..., record_inside MPI RANKS COMMAND...: of the launcher
record_outside() {
	launcher=$(mpi_launcher "$1" "$2")
	shift 2
	# shellcheck disable=SC2086 # It is several words.
	run pfmon record --mpi -- $launcher "$@"
}

record_inside() {
	launcher=$(mpi_launcher "$1" "$2")
	shift 2
	# shellcheck disable=SC2086 # Likewise.
	run $launcher pfmon record --mpi -- "$@"
}

# view NAME [OPTION]...: leaves it in view.json, which must be of a whole recording.
view() {
	pfmon report --strict --format=json --view "$@" >view.json 2>view.err ||
		fail "the $1 view: $(cat view.err view.json)"
}

# expect_table JQ-PROGRAM: its lines for view.json are those of the input, in any order.
expect_table() {
	sed 's/#.*//' | awk 'NF { $1 = $1; print }' | sort >expected
	jq -r "$1" view.json | sort >got
	diff expected got >difference || fail "expected < and got >: $(echo && cat difference)"
}

# expect_calls: the input has a row for each function but MPI_Init and MPI_Finalize, which
# every rank must call once. Then comes each rank's CALLS/SENT/RECEIVED, or "-".
expect_calls() {
	view mpi
	expect_json view.json '[.rows[] | select(.function | test("^MPI_(Init|Finalize)")) | .calls] ==
		[range(2 * ([.rows[].rank] | max + 1)) | 1]'
	expect_json view.json '.rows[] | .bytes == .sent_bytes + .received_bytes and .unfinished == 0'
	# shellcheck disable=SC2016 # For jq.
	expect_table '([.rows[].rank] | max + 1) as $size | .rows | group_by(.function)[] |
		select(.[0].function | test("^MPI_(Init|Finalize)") | not) |
		[.[0].function[4:], (range($size) as $rank | map(select(.rank == $rank))[0] |
			if . then "\(.calls)/\(.sent_bytes)/\(.received_bytes)" else "-" end)] | join(" ")'
}

# expect_messages: the input has rows of SENDER RECEIVER MESSAGES BYTES, and all are matched.
expect_messages() {
	view messages
	expect_table '.rows[] | "\(.from) \(.to) \(.messages) \(.bytes)"'
	expect_json view.json '.rows[] | .unmatched == 0'
}
