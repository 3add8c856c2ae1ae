#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Plans and descriptions, for CPUs that this machine need not have.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# On Ice Lake these may use counters 0 to 3 only, of eight.
loads=MEM_LOAD_RETIRED:L1_HIT,MEM_LOAD_RETIRED:L1_MISS,MEM_LOAD_RETIRED:L2_HIT,MEM_LOAD_RETIRED:L2_MISS

# plan PFMON-OPTION...
plan() {
	run pfmon --check-events-only --pmu=icx "$@"
}

test_a_stolen_counter_is_named() {
	plan -e $loads --unavailable-pmcs=0x4 --format=json
	expect_status 1
	expect_json stdout ".conflict == (\"$loads\" | split(\",\"))"
	expect_json stdout '(.sets | length) == 2 and .fewest and (.detail | test("pmc2 is taken"))'
	expect_json stdout '[.sets[][].counter] | length == 4 and all(test("^pmc[013]$"))'
	plan -e $loads --unavailable-pmcs=4
	expect_status 1
	expect_match stdout '^# 2 sets: .*L1_HIT.*L1_MISS.*L2_HIT.*L2_MISS.*pmc2 is taken$'
}

test_another_stolen_counter_does_no_harm() {
	plan -e $loads,page-faults --unavailable-pmcs=80 --format=json
	expect_status 0
	expect_json stdout ".conflict == [] and [.sets[0][].event] == (\"$loads\" | split(\",\"))"
	expect_json stdout '[.sets[][].counter] | sort == ["pmc0", "pmc1", "pmc2", "pmc3"]'
}

test_a_plan_as_text_runs_nothing() {
	plan -e instructions --unavailable-pmcs=0XFF touch started
	expect_status 0
	expect_eq "$(cat stdout)" "$(printf 'set0 fixed0 instructions\n# the events fit at once')"
	[ ! -e started ] || fail "the command was started"
	run pfmon --check -e page-faults
	expect_status 0
	expect_eq "$(cat stdout)" "# no event needs a counter"
}

test_an_impossible_group() {
	plan -e "cycles,{$loads}" --unavailable-pmcs=4 --format=json
	expect_status 1
	expect_json stdout ".sets == [] and .conflict == (\"$loads\" | split(\",\"))"
	expect_match stderr 'split the group.*pmc2 is taken'
	plan -e MEM_LOAD_RETIRED:L1_HIT --unavailable-pmcs=f
	expect_status 1
	expect_match stdout '^# no plan is possible: MEM_LOAD_RETIRED:L1_HIT can use only'
}

test_lists_are_pooled_unless_they_take_turns() {
	plan -e cycles -e instructions --format=json
	expect_json stdout '[.sets[] | map(.event)] == [["cycles", "instructions"]]'
	plan -e cycles -e instructions --switch=0.5 --format=json
	expect_status 0
	expect_json stdout '[.sets[] | map(.event)] == [["cycles"], ["instructions"]]'
	plan --switch-timeout=1 -e cycles -e $loads,MEM_LOAD_RETIRED:L3_HIT --format=json
	expect_status 1
	expect_json stdout '(.sets | length) == 3 and (.sets[0] | map(.event)) == ["cycles"]'
}

test_metrics_bring_their_events() {
	plan --metrics=ipc --metrics=branch-miss-rate --format=json
	expect_status 0
	expect_json stdout '[.sets[0][].event] | sort ==
		["branch-misses", "branches", "cycles", "instructions"]'
}

test_bad_masks() {
	for mask in '' 0x -1 +1 ' 1' 4g 0x0x4 1,2; do
		expect_refusal "is not a hexadecimal mask" --unavailable-pmcs="$mask"
	done
	expect_refusal "more than 64 bits" --unavailable-pmcs=0x10000000000000000
	expect_refusal "leaves none" --check-events-only --pmu=icx -e cycles \
		--unavailable-pmcs=ffffffffffffffff
}

test_an_unknown_model() {
	expect_refusal "'z80'" --check-events-only --pmu=z80 -e cycles
	for query in -l -icycles -i0x3c; do
		run pfmon --pmu=z80 $query
		expect_status 125
		expect_match stderr "'z80'"
	done
}

test_too_many_events() {
	events=$(repeated 1025 cycles)
	before=$(date +%s)
	expect_refusal "at most 1024" --check-events-only --pmu=icx -e "$events"
	expect_refusal "at most 1024" -e "$events"
	expect_between $(($(date +%s) - before)) 0 5 seconds
}

test_contradictions() {
	expect_refusal "--pmu cannot count" --pmu=icx
	expect_refusal "--pmu.*--system-wide" --check-events-only --pmu=icx --system-wide
	expect_refusal "-l and --check-events-only ask different things" -l --check-events-only
	run pfmon -i cycles true
	expect_status 125
	expect_match stderr "-i runs no command"
	expect_match stderr "for perf's -i, use pfmon stat"
	expect_refusal "'0' is not a positive number of milliseconds" --switch-timeout=0
	run pfmon --system-wide --multi-pass
	expect_status 125
	expect_match stderr 'needs a command'
}

test_another_models_events_are_listed() {
	run pfmon --pmu=icx -l'^mem_load_retired.l1_hit$'
	expect_status 0
	expect_match stdout '^MEM_LOAD_RETIRED.L1_HIT$'
}

test_event_info_by_name() {
	run pfmon --pmu=icx -i mem_load_retired:l1_miss
	expect_status 0
	expect_eq "$(grep -c '^Name' stdout)" 1
	expect_match stdout '^Code +: 0x8d1$'
	expect_match stdout '^Counters : \[ 0 1 2 3 \]$'
	run pfmon --pmu=icx --event-i=instructions
	expect_match stdout '^Counters : \[ 0 1 2 3 4 5 6 7 fixed0 \]$'
}

test_event_info_by_code() {
	for code in 0x8d1 2257 0xd1; do
		run pfmon --pmu=icx -i $code
		expect_status 0
		expect_match stdout '^Name +: MEM_LOAD_RETIRED.L1_MISS$'
		expect_eq "$(grep '^Code' stdout | grep -vc 'd1$')" 0 "other codes"
	done
}

test_event_info_by_pattern() {
	run pfmon -i '^m..or-faults$'
	expect_status 0
	expect_eq "$(sed -n 's/^Name *: //p' stdout | sort | xargs)" "major-faults minor-faults"
	expect_match stdout '^Counters : none needed$'
	expect_match stdout '^Desc +: .*[Ff]aults'
	run pfmon -i page-fualts
	expect_status 125
	expect_match stderr "no event matches 'page-fualts'.*page-faults"
}

run_tests "$@"
