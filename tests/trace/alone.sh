# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Runs the scenarios of programs/ alone and traced, under every engine.

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

# A guest has the builds beside this file.
builds=$(cd "$(dirname "$0")" && pwd)
[ -d "$builds/plain" ] || builds=$(dirname "$(command -v pfmon)")/tests/trace

# Each is BUILD:ENGINE.
ways=${TRACE_WAYS:-plain:patch hardened:patch plain:trap patchable:patchable-function-entry
	instrumented:instrument-functions}

# in_every_way FUNCTION ARGUMENT...: runs it with $build and $engine set.
in_every_way() {
	for way in $ways; do
		build=$builds/${way%:*} engine=${way#*:}
		export PFMON_TRACE_ENGINE="$engine"
		echo "$way:"
		"$@"
	done
}

# expect_as_if_alone PROGRAM SCENARIO PFMON-ARGUMENT...
expect_as_if_alone() {
	program=$build/$1 scenario=$2
	shift 2
	run "$program" "$scenario"
	expect_eq "$status" "${expected_status:-0}" "status when alone"
	mv stdout alone
	run timeout 120 pfmon "$@" -- "$program" "$scenario"
	expect_status "${expected_status:-0}"
	diff alone stdout || fail "the output has changed"
}

# expect_calls FUNCTION=CALLS...: in pfmon.data.
expect_calls() {
	pfmon report --view=functions --format=json >functions.json || fail "there is no report"
	got=$(jq -r --arg wanted "$*" '.rows as $rows | $wanted / " " | map(split("=")[0] as $name |
		"\($name)=\([$rows[] | select(.function == $name).calls] | add // 0)") | join(" ")' \
		functions.json)
	expect_eq "$got" "$*" calls
}

# expect_scenario PROGRAM SCENARIO FUNCTION=CALLS...
expect_scenario() {
	# shellcheck disable=SC2086 # They are several words.
	expect_as_if_alone "$1" "$2" record --calls ${options:-}
	expect_match stderr "engine: .*$engine for"
	shift 2
	expect_calls "$@"
}

# expect_caller FUNCTION CHAINS: in pfmon.data, only these lead from main to FUNCTION.
expect_caller() {
	pfmon report --format=folded >folded || fail "there are no stacks"
	expect_eq "$(sed -n "s/^.*main;\\(.*\\);$1 [0-9]*\$/\\1/p" folded | sed 's/^play[^;]*;//' |
		     sort -u | xargs)" "$2" "callers of $1"
}
