# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the tests of pfmon report share. make-recording.c explains the descriptions.

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# describe: makes $file, or pfmon.data, of two threads and the records on standard input.
describe() {
	records=$(cat)
	make-recording >"${file:-pfmon.data}" <<-EOF || fail "a bad description"
		host time=1000 date=${date_ns:-1000000000} cpus=2 backend=2 n1 6.12 arm64
		command app two%20words
		event period=10 cycles
		event faults
		module /bin/app
		thread pid=7 tid=7 app
		thread pid=7 tid=8 helper
		track pid=7 tid=7 values=2
		track pid=7 tid=8 values=2
		$records
	EOF
}

# expect_rows KEYS ROWS OPTION...: the rows, as those keys' values with "," and " " between.
expect_rows() {
	keys=$1 rows=$2
	shift 2
	run pfmon report --format=json "$@"
	expect_status 0
	expect_eq "$(jq -r "[.rows[] | [$keys | tostring] | join(\",\")] | join(\" \")" stdout)" \
		"$rows" "$keys with '$*'"
}

# expect_report_refused REGEX OPTION...
expect_report_refused() {
	regex=$1
	shift
	run pfmon report "$@"
	expect_status 125
	expect_match stderr "^pfmon: .*$regex"
	expect_empty stdout
}

# in_every_way COMMAND...: runs it with the options of each view and format.
in_every_way() {
	for way in --by=function --by=line --by=library --by=thread --by=cpu --view=callers \
		--view=callees --view=stacks --view=regions --view=marks --view=summary \
		--view=mpi --view=messages --view=sizes --view=late-senders --view=imbalance \
		--view=functions --view=graph --view=paths --view=trace --view=left-out \
		--view=findings \
		--view=sync --by=object --by=waker --by=wait --view=dependencies --view=mem --by=page --by=node; do
		for format in text csv json; do
			"$@" "$way" --format=$format
		done
	done
	"$@" --format=folded
	"$@" --format=dot
	"$@" --format=dot --view=dependencies
	"$@" --format=chrome
}
