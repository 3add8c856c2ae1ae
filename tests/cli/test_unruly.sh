#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Programs that overwrite their rings, close their descriptors or meddle with PMU_*.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"

DAMAGED='a thread overwrote its ring'

# So many calls fill a ring twice.
MANY=calls=5000

BAD_HEADERS='head=0x5555555555555550 head=1004 head=8 tail=0x5555555555555555 tail=-8
	is_closed=0x55555555 dropped=0x5555555555555555 tid=-1 header=0 header=0x55 header=0xff'

# A point with one count takes 7 words.
BAD_RECORDS='nothing=1,0,0 garbage=1,0,0 begin=0,0,0 begin=60000,0,0 begin=3,0,0 begin=7,99,0
	end=7,99,0 mark=7,99,0 end=7,0,0x55 name=1,1,0 name=4,1,0x55 problem=4,0,0x55 event=8,1,0'

# count_regions COMMAND...: leaves the JSON in stderr.
count_regions() {
	run timeout 60 pfmon --regions -e page-faults:u --format=json "$@"
}

# expect_counts_doubted STEP...
expect_counts_doubted() {
	count_regions unruly-work "$@"
	expect_status 7
	expect_empty stdout
	expect_json stderr "(.note | test(\"$DAMAGED\") and (test(\"failed|used no region\") | not))
		and all(.regions[] | .counts[], .self_counts[]; .status != \"exact\")"
}

# expect_recording_doubted OPTION STEP...
expect_recording_doubted() {
	option=$1
	shift
	run timeout 60 pfmon record "$option" -e page-faults:u unruly-work "$@"
	expect_status 7
	expect_empty stdout
	expect_match stderr "$DAMAGED"
	expect_no_match stderr 'records were dropped'
	expect_said "$DAMAGED"
}

test_an_overwritten_header_is_damage() {
	for damage in $BAD_HEADERS; do
		expect_counts_doubted calls=2 "$damage"
	done
	expect_counts_doubted calls=2 drained tid=1
	expect_recording_doubted --sample calls=2 head=1004
	expect_recording_doubted --sample calls=2 header=0
}

test_a_program_goes_on_after_overwriting_its_header() {
	for damage in tail=0x5555555555555555 is_closed=0x55555555 header=0 header=0xff; do
		expect_counts_doubted calls=2 "$damage" $MANY
		expect_recording_doubted --sample calls=2 "$damage" $MANY
	done
}

# Only the program can tell this from the end of its thread.
test_a_ring_that_looks_closed_blocks_nobody() {
	count_regions unruly-work calls=2 is_closed=1 $MANY $MANY
	expect_status 7
	expect_eq "$(cut -d: -f1 stdout)" EPIPE
}

test_a_malformed_record_is_damage() {
	for damage in $BAD_RECORDS; do
		expect_counts_doubted calls=2 "$damage"
		expect_json stderr '.regions[0] | .calls == 2 and .counts[0].status == "partial"'
	done
}

test_a_malformed_record_is_damage_to_a_recording() {
	for damage in $BAD_RECORDS use=1,0,0 use=3,99,0; do
		expect_recording_doubted --sample calls=2 "$damage"
	done
	view regions
	expect_json view.json '.rows[0] | .calls == 2 and .["page-faults:u_status"] == "partial"'
	run pfmon report --view=regions --strict
	expect_status 123
}

test_malformed_waits() {
	[ -e "$runtimes/sync.so" ] || skip "this pfmon has no --sync"
	for damage in wait=1,0,0 wait=4,99,0 wait-end=4,0,0; do
		expect_recording_doubted --sync calls=2 "$damage"
	done
}

test_malformed_mpi_records() {
	[ -e "$runtimes/mpi.so" ] || skip "this pfmon has no --mpi"
	for damage in rank=1,0,0 clock=1,0,0 communicator=1,1,0 communicator=20,256,0 \
		communicator=20,1,0x55 transfer=1,0,0 transfer=5,256,0 reading=1,0,0 \
		reading=5,0,0x55 mpi-call=1,0,0 mpi-call=8,256,0 mpi-call=8,0,0x55; do
		expect_recording_doubted --mpi calls=2 "$damage"
	done
}

# What is missing might have been calls of any region.
test_damage_casts_doubt_on_other_processes() {
	count_regions sh -c 'named-work +a -a; unruly-work calls=1 head=1; named-work +b -b'
	expect_json stderr '[.regions[] | select(.region != "r") | .counts[0].status] ==
		["partial", "partial"]'
}

test_a_later_kind_of_record_is_no_damage() {
	count_regions unruly-work calls=2 future=4,0,0x55
	expect_status 7
	expect_json stderr '.note == null and .regions[0].counts[0].status == "exact"'
}

test_a_newer_libpmu_is_refused() {
	for verb in --regions record; do
		run timeout 60 pfmon "$verb" -e page-faults:u unruly-work newer
		expect_status 125
		expect_match stderr '^pfmon: process [0-9]+ has a newer libpmu than this pfmon; upgrade'
	done
}

test_letters_with_the_wrong_key_are_ignored() {
	# shellcheck disable=SC2016 # For the inner shell.
	count_regions sh -c 'named-work +right -right
		PMU_COLLECTOR=${PMU_COLLECTOR%%:*}:0:${PMU_COLLECTOR#*:*:} unruly-work newer calls=1'
	expect_status 7
	expect_empty stdout
	expect_json stderr '[.regions[].region] == ["right"] and .note == null'
}

test_closed_descriptors_cost_only_the_counts() {
	count_regions unruly-work calls=1 close-all calls=2
	expect_status 7
	expect_empty stdout
	expect_json stderr '.regions[0] | .calls == 3 and
		(.counts[0] | .status == "partial" and .reason == "lost-threads")'
}

test_other_events_are_not_added_to_the_first() {
	for events in task-clock:u page-faults:u,task-clock:u; do
		count_regions sh -c "named-work +both -both +first -first
			PMU_EVENTS=$events named-work +both faults=500 -both"
		expect_status 0
		expect_json stderr '(.note | test("other events than the first thread")) and
			[.regions[] | .calls, (.counts[] | .status, .value < 500)] ==
			[2, "partial", true, 1, "exact", true]'
	done
}

test_a_collector_set_by_hand_turns_regions_off() {
	run env PMU_REGIONS=1 PMU_COLLECTOR=yes unruly-work calls=2
	expect_status 7
	expect_eq "$(cat stdout)" "EPIPE: PMU_COLLECTOR is for pfmon to set; unset it"
	expect_empty stderr
}

test_a_collector_that_has_ended_turns_regions_off() {
	count_regions printenv PMU_COLLECTOR
	run env PMU_REGIONS=1 PMU_COLLECTOR="$(cat stdout)" unruly-work calls=2
	expect_status 7
	expect_eq "$(cat stdout)" "EPIPE: the collector has ended, or is in another network namespace"
}

test_a_ring_is_made_once_there_are_descriptors() {
	count_regions unruly-work close-all files=3 calls=1 files=4 calls=1 files=64 calls=3
	expect_status 7
	expect_eq "$(cut -d: -f1,2 stdout | uniq | xargs)" \
		"EMFILE: cannot create a ring EMFILE: cannot send a ring to the collector"
	expect_json stderr '.regions[0] | .calls == 3 and .counts[0].status == "exact"'
}

test_a_full_ring_is_drained_with_no_descriptor_to_ask_with() {
	count_regions unruly-work calls=1 files=3 $MANY
	expect_status 7
	expect_empty stdout
	expect_json stderr '.regions[0] | .calls == 5001 and .counts[0].status == "exact"'
}

here=$(dirname "$0")
build=$(dirname "$(command -v pfmon)")
runtimes=$build/lib/pfmon
programs=$(mktemp -d) || exit
trap 'rm -rf "$programs"' EXIT
cc -D_GNU_SOURCE -pthread -I"$here/../../include" "$here/programs/unruly-work.c" "$build/libpmu.a" \
	-ldl -lm -o "$programs/unruly-work" || exit
PATH=$programs:$PATH

run_tests "$@"
