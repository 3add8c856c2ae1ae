# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# For tests of pfmon record. Source common.sh first.

# record_faults [OPTION...] COMMAND...: samples each page fault, which no load can change.
record_faults() {
	run pfmon record -e page-faults:u -c 1 "$@"
}

# view NAME [REPORT-ARGUMENT...]: leaves it in view.json.
view() {
	name=$1
	shift
	pfmon report --view="$name" --format=json "$@" >view.json 2>view.err ||
		fail "no $name view: $(cat view.err)"
}

# expect_samples FUNCTION COUNT [FILE]
expect_samples() {
	view profile "${3:-pfmon.data}"
	expect_eq "$(jq "[.rows[] | select(.function == \"$1\") | .samples] | add" view.json)" "$2" \
		"samples in $1"
}

# expect_said REGEX [FILE]: a report says so.
expect_said() {
	pfmon report "${2:-pfmon.data}" >said 2>&1 || :
	expect_match said "$1"
}

# expect_record_refusal REGEX OPTION...: as expect_refusal, and no file is touched.
expect_record_refusal() {
	regex=$1
	shift
	echo earlier >pfmon.data
	expect_refusal "$regex" record "$@"
	expect_eq "$(echo pfmon.data*) $(cat pfmon.data)" "pfmon.data earlier"
}
