#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The files of tests/recordings keep their meaning. For each, expected/ has its records as
# dump-recording prints them, and the rows of its views. Views may gain keys; their advice
# and their ids are free to change.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

here=$(cd "$(dirname "$0")" && pwd)
recordings=$here/../recordings

# expect_stored_rows JSON VIEW: "stdout" has as many rows, with at least the same keys and values.
expect_stored_rows() {
	jq -r --slurpfile stored "$1" --arg view "$2" '
		[$stored[0][$view], .rows] | transpose[] as [$old, $new] |
		select($old == null or $new == null or $new + $old != $new) |
		"\($old)\nhas become\n\($new)"' stdout >changed || fail "${1##*/}: $2 is no table"
	[ ! -s changed ] || fail "${1##*/}: $2: $(cat changed)"
}

test_every_record_reads_as_it_did() {
	for file in "$recordings"/*.data*; do
		dump-recording <"$file" >records || fail "${file##*/} cannot be read"
		diff "$here/expected/${file##*/}.txt" records || fail "${file##*/} reads otherwise"
	done
}

test_every_view_has_the_rows_that_it_had() {
	for stored in "$here"/expected/*.json; do
		views=$(jq -er 'keys[]' "$stored") || fail "$stored has no views"
		for view in $views; do
			run pfmon report "$recordings/$(basename "$stored" .json)" --view="$view" \
				--format=json
			expect_status 0
			expect_json stdout '.version == 1'
			expect_stored_rows "$stored" "$view"
		done
	done
}

test_every_kind_of_record_is_in_one() {
	nr_kinds=$(sed -n '/^enum pmu_record_kind {/,/^}/p' "$here/../../include/pmu/record.h" |
		grep -c '^	PMU_RECORD_')
	expect_eq "$(cut -d' ' -f1 "$here"/expected/*.txt | sort -nu | xargs)" \
		"$(seq "$nr_kinds" | xargs)" "the kinds in tests/recordings"
}

run_tests "$@"
