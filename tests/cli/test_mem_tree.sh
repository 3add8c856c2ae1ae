#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Scattered pages cost little all the way to the histogram, and another tool
# can query a recording while its program runs.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

NR_PAGES=32768

# peak_kib PAGES OPTION...: of pfmon and of the program together.
peak_kib() {
	pages=$1
	shift
	run /usr/bin/time -f %M -o peak pfmon mem --format=csv -o out.csv "$@" -- \
		scatter-pages "$pages"
	expect_status 0
	echo $(($(cat peak) + $(cat stdout)))
}

# expect_1_kib_a_page OPTION...
expect_1_kib_a_page() {
	[ -x /usr/bin/time ] || skip "GNU time is not installed"
	! ldd "$(command -v pfmon)" | grep -q 'lib[at]san' || skip "a sanitizer takes memory too"
	few=$(peak_kib 1 "$@") && many=$(peak_kib $NR_PAGES "$@") || exit
	expect_between $((many - few)) 1 $NR_PAGES "KiB for $NR_PAGES pages"
}

test_a_terabyte_by_region() {
	expect_1_kib_a_page --by=region
	expect_match out.csv ",$NR_PAGES,$NR_PAGES,0,.*mmap in main"
}

test_a_terabyte_by_page() {
	expect_1_kib_a_page --by=page
	expect_eq "$(grep -c 'mmap in main' out.csv)" $NR_PAGES "rows"
}

test_a_terabyte_by_page_while_it_runs() {
	expect_1_kib_a_page --by=page --print-interval=500
}

test_the_example_follows_a_running_program() {
	mkfifo gate
	pfmon record --mem --mem-source=exact -- \
		sh -c 'scatter-pages 700; read -r _ <gate; scatter-pages 900' >/dev/null 2>&1 &
	recorder=$!
	eventually test -s pfmon.data
	timeout 60 example-pages pfmon.data >sums &
	follower=$!
	eventually grep -q ': 700 reads, 0 writes$' sums
	expect_no_match sums 'In the end|900 reads'
	echo >gate
	wait_for $recorder
	expect_status 0
	wait_for $follower
	expect_status 0
	sed '1,/^In the end:$/d' sums >last
	expect_match last ': 700 reads, 0 writes$'
	expect_match last ': 900 reads, 0 writes$'
}

run_tests "$@"
