#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Completion for bash.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)

# offers LINE: prints the completions on one line, breaking words as bash does.
offers() {
	bash -s "$top/scripts/completion.sh" "$1" <<-'END' | sort -u | xargs
		. "$1"
		COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
		read -ra COMP_WORDS <<<"$(sed 's/[:=]/ & /g' <<<"$2")"
		[[ $2 != *' ' ]] || COMP_WORDS+=('')
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_pfmon pfmon
		printf '%s\n' "${COMPREPLY[@]}"
	END
}

expect_offers() {
	expect_eq "$(offers "$1")" "$2" "$1"
}

test_options_come_from_the_help() {
	expect_offers 'pfmon --multi' --multi-pass
	expect_offers 'pfmon -u --back' --backend=
	expect_offers 'pfmon --show-e' --show-events
	expect_offers 'pfmon --per-so' ''
}

test_stat_has_its_own_options() {
	offers 'pfmon sta' | grep -qw stat || fail "stat is not offered"
	expect_offers 'pfmon stat --per-so' --per-socket
	expect_offers 'pfmon stat -i -e task-c' task-clock
}

test_record_and_report() {
	offers 'pfmon re' | grep -q 'record .*report' || fail "the verbs are not offered"
	expect_offers 'pfmon record --stac' --stacks
	expect_offers 'pfmon record -g -c 1000 known-wo' known-work
	expect_offers 'pfmon report --format=f' folded
	expect_offers 'pfmon report --view calle' 'callees callers'
	expect_offers 'pfmon report a.data --by=lin' line
	touch known.data
	expect_offers 'pfmon report known' known.data
}

test_values() {
	expect_offers 'pfmon --smpl-module=' 'compact detailed inst-hist'
	expect_offers 'pfmon -S d' detailed
	expect_offers 'pfmon stat --backend=a' auto
	expect_offers 'pfmon --format=' 'csv json text'
	expect_offers 'pfmon --format j' json
	expect_offers 'pfmon --backend=perf' 'perf_event perfmon'
	expect_offers 'pfmon --metrics=ipc,ca' ipc,caches
	touch results
	expect_offers 'pfmon -o res' results
	expect_offers 'pfmon --outfile=res' results
}

test_every_built_in_group_is_offered() {
	groups=$(basename -s .metrics "$top"/libpmu/metric/groups/*.metrics | xargs)
	expect_offers 'pfmon --metrics ' "$groups"
}

test_events() {
	expect_offers 'pfmon -e task-c' task-clock
	expect_offers 'pfmon -etask-c' -etask-clock
	expect_offers 'pfmon --events=TASK-C' task-clock
	expect_offers 'pfmon -e cs,{task-c' 'cs,{task-clock'
	expect_offers 'pfmon -e page-faults:u,task-c' u,task-clock
}

test_events_with_a_colon() {
	expect_offers 'pfmon --pmu=icx -e cycles,MEM_LOAD_RETIRED:L1_M' L1_MISS
	offers 'pfmon --pmu=icx -i MEM_LOAD_RETIRED:' | grep -qw L1_HIT || fail "no unit masks"
}

test_commands_follow_the_options() {
	expect_offers 'pfmon known-wo' known-work
	expect_offers 'pfmon -e cycles:u -t 1 --strict known-wo' known-work
	expect_offers 'pfmon stat -r 3 -- known-wo' known-work
}

test_the_commands_arguments_are_its_own() {
	touch task-list
	expect_offers 'pfmon grep -e task-' task-list
	expect_offers 'pfmon -- grep --multi' ''
}

run_tests "$@"
