#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Exact memory histograms, of a program whose accesses are known.
#
# Machines: host (bare)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/exact_sums.sh
. "$(dirname "$0")/exact_sums.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

need_dynamic_shell() {
	! in_guest || skip "the guest's shell and its commands are statically linked"
}

# expect_shares UNIT
expect_shares() {
	expect_sums '^eighty$' $((60 * $1)) $((20 * $1))
	expect_sums '^fifteen$' $((15 * $1)) 0
	expect_sums '^four$' 0 $((4 * $1))
	expect_sums '^one$' "$1" 0
}

test_five_regions_come_out_exact() {
	record_sums exact-work shares 5000
	expect_shares 5000
	expect_sums '^none$' 0 0
}

test_neighbours_on_a_page_stay_apart() {
	record_sums exact-work neighbours 1000
	expect_sums '^left$' 0 1000
	expect_sums '^right$' 1000 1000
}

test_a_reused_address_goes_to_its_new_site() {
	record_sums exact-work reuse 64
	expect_sums first_site 0 $((64 * 300))
	expect_sums second_site $((64 * 200)) 0
}

test_threads_add_up_and_their_atomics_work() {
	record_sums exact-work threads 20000
	expect_eq "$(cat stdout)" 160000
	expect_sums '^shared$' 160000 0
	expect_sums '^one$' 160001 160000
}

test_a_fork_repeats_nothing_and_an_exec_loses_nothing() {
	record_sums exact-work family 1000
	expect_sums '^shared$' 1000 1000
	expect_shares 1
}

test_a_killed_program_loses_nothing() {
	run pfmon record --mem exact-work killed 100
	expect_status 137
	view mem --by=region
	expect_shares 100
}

test_pages_that_push_each_other_out_lose_nothing() {
	record_sums exact-work clashes 400000
	expect_json view.json '.rows[0] | .reads == 400000 and .writes == 0'
	view mem --by=page
	expect_json view.json '[.rows[] | select(.reads == 2000)] | length == 200'
}

test_a_table_may_grow() {
	record_sums exact-work scattered 5000
	expect_json view.json '.rows[0] | .reads == 5000 and .writes == 0'
}

test_signal_handlers_are_counted() {
	record_sums exact-work signals 200
	read -r reads writes others <stdout
	expect_sums '^in_handler$' "$reads" "$writes"
	expect_sums '^left$' 0 "$others"
}

test_errno_and_descriptors_are_left_alone() {
	record_sums exact-work alone 10
	expect_eq "$(cat stdout)" "1 1"
}

test_the_program_runs_without_pfmon() {
	expect_eq "$(exact-work threads 1000)" 8000
}

test_a_script_may_start_the_program() {
	need_dynamic_shell
	run pfmon record --mem --mem-source=exact sh -c 'exact-work shares 10; :'
	view mem --by=region
	expect_shares 10
}

test_a_program_without_hooks_is_explained() {
	need_dynamic_shell
	run pfmon record --mem --mem-source=exact true
	expect_match stderr 'no code that was built for exact counts.*pfmon mem --cflags'
}

test_a_thread_without_a_table_is_reported() {
	need_dynamic_shell
	run pfmon record --mem --mem-source=exact sh -c 'ulimit -f 8192; exec exact-work shares 1'
	expect_status 0
	expect_match stderr "accesses are missing.*ulimit -f"
}

run_tests "$@"
