#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon 3's sampling options. Page faults can be sampled anywhere, and repeat exactly.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# A period runs for each CPU apart, so a migration would move or lose a sample.
run_on_one_cpu() {
	run taskset -c "$(first_cpu)" "$@"
}

# sample OPTION...: every page fault of two functions that take 700 and 300.
sample() {
	run_on_one_cpu pfmon -u -e page-faults --long-smpl-period=1 -o - "$@" \
		two-shares faults 700 300
	expect_status 0
}

lines_of() {
	grep -vc '^#' "$1"
}

total_in() {
	sed -n 's/^# total samples *: //p' "$1"
}

test_the_histogram_has_addresses_unless_asked_for_names() {
	sample
	expect_match stdout '^# total buffer overflows : 0$'
	expect_match stdout '^# +counts +%self +%cum +code addr$'
	expect_match stdout '^ +700 +[0-9.]+% +[0-9.]+% 0x[0-9a-f]{16}$'
	expect_eq "$(awk '!/^#/ { sum += $1 } END { print sum, $3 }' stdout)" "$(total_in stdout) 100.00%"
	grep -v '^#' stdout | sort -csrn || fail "the lines are not sorted"
	sample --resolve
	expect_match stdout '^ +700 .* first_share\+0x[0-9a-f]+</.*/two-shares>$'
}

test_by_function() {
	sample --smpl-per-func --smpl-show-top=2
	expect_eq "$(awk -F '[ <]+' '!/^#/ { print $2, $6 }' stdout | xargs)" \
		"700 first_share 300 second_share"
}

test_addresses_are_those_of_the_process() {
	sample --smpl-per-function
	address=$(awk '/first_share/ { print $4 }' stdout)
	in_file=0x$(nm "$(command -v two-shares)" | awk '$3 == "first_share" { print $1 }')
	expect_eq $(((address - in_file) % 4096)) 0 "the offset in a page"
	[ $((address)) -gt $((in_file)) ] || fail "$address is not where a PIE is loaded"
}

test_the_threshold_keeps_the_line_that_reaches_it() {
	sample --smpl-cum-threshold=50
	expect_eq "$(lines_of stdout)" 1
	sample --smpl-cum-threshold=75%
	expect_eq "$(lines_of stdout)" 2
}

test_the_short_period_wins() {
	sample --short-smpl-periods=0xa
	expect_match stdout '^ +70 '
}

test_each_event_has_a_column() {
	run_on_one_cpu pfmon -u -e page-faults,major-faults,minor-faults \
		--long-smpl-periods='10, ,100' --smpl-per-function -o - two-shares faults 7000 3000
	expect_match stdout '^# +event00 +event02$'
	expect_match stdout '^# event02 +: minor-faults$'
	expect_match stdout '^ +700 +[0-9.]+% +[0-9.]+% +70 .* first_share<'
}

test_compact() {
	sample --smpl-module=compact --short-smpl-periods=10 --resolve-addresses
	expect_eq "$(grep -c ' first_share+' stdout)" 70
	awk '$1 != NR - 1 || $2 != $3 || $5 !~ /^0x/ || $7 $8 != "00" || $9 != 10' stdout >odd
	expect_empty odd
	awk '{ print $6 }' stdout | LC_ALL=C sort -c || fail "time went back"
}

test_detailed() {
	sample --smpl-module=detailed --short-smpl-periods=100
	ids='PID:[0-9]+ TID:[0-9]+ CPU:[0-9]+'
	expect_match stdout "^entry 9 $ids STAMP:0x[0-9a-f]+ OVFL:0 LAST_VAL:100 SET:0 IIP:0x[0-9a-f]{16}\$"
}

test_detailed_with_a_name_and_a_companion() {
	run_on_one_cpu pfmon -u -e page-faults,minor-faults --long-smpl-periods=100, \
		--smpl-module=detailed --resolve --reset-non-smpl -o - two-shares faults 700 300
	expect_status 0
	grep -A1 '^entry 4 ' stdout >entry
	expect_match entry ' IIP:0x[0-9a-f]{16} first_share\+0x'
	expect_match entry '^	PMD1 +: 0x0{14}64$'
}

test_saturation_keeps_the_first_samples_and_the_whole_count() {
	sample --saturate --smpl-entries=900 --smpl-print-counts
	expect_eq "$(total_in stdout)" 900
	expect_match stdout '^1[0-9]{3} page-faults$'
}

test_a_histogram_for_each_thread() {
	set -- -u -e page-faults --long-smpl-periods=10 -o -
	run_on_one_cpu pfmon "$@" --follow-pthread known-work faults 1000 threads
	expect_eq "$(grep -Ec '^# results for pid .*, known-work: (9[0-9]|10[0-9]) samples$' stdout)" 4
	run_on_one_cpu pfmon "$@" --follow-pthread --aggr known-work faults 1000 threads
	expect_no_match stdout 'results for'
	expect_between "$(total_in stdout)" 395 430
	run pfmon "$@" --no-follow known-work faults 1000 forks
	expect_between "$(total_in stdout)" 1 50
}

test_a_histogram_for_each_cpu() {
	need_root
	cpu=$(first_cpu)
	sample --system-wide --cpu-list="$cpu" --pin-command --short-smpl-periods=10
	expect_eq "$(grep '^# results' stdout | cut -d: -f1)" "# results for CPU$cpu"
}

test_triggers_bound_the_samples() {
	sample --trigger-code-start=second_share --trigger-code-stop=second_share --smpl-per-function
	expect_match stdout '^ +300 .* second_share<'
	expect_no_match stdout first_share
}

test_attaching_with_a_time_out() {
	sh -c 'while :; do two-shares faults 100 0; done' &
	run pfmon -u -e page-faults --long-smpl-periods=1000 -p $! -t 0.05
	kill $!
	expect_status 0
	expect_match stdout '^# total samples'
}

test_the_command_keeps_its_output_and_status() {
	run pfmon -u -e page-faults --long-smpl-periods=1 sh -c 'echo mine; exit 3'
	expect_status 3
	expect_eq "$(cat stdout)" mine
	expect_match stderr '^# total samples'
	expect_eq "$(echo *)" "stderr stdout" "files"
}

test_samples_and_counts_apart() {
	seq 100000 >samples
	sample --smpl-outfile=samples --smpl-print-counts --format=json --with-header
	expect_json stdout ".counts[0].value == $(total_in samples)"
	expect_eq "$(head -n 1 samples | cut -c 1-6)" '# date'
	sample --smpl-outfile=samples --append
	expect_empty stdout
	expect_eq "$(total_in samples | wc -l)" 2
}

test_a_mistake_keeps_earlier_samples() {
	echo earlier >samples
	expect_refusal 'no-such-event' -e no-such-event --long-smpl-periods=1 --smpl-outfile=samples
	expect_eq "$(cat samples)" earlier
	expect_refusal "cannot write to 'no/where'" -e page-faults --long-smpl-periods=1 \
		--smpl-outfile=no/where
}

test_modules_describe_themselves() {
	for module in inst-hist compact detailed; do
		run pfmon -S $module
		expect_match stdout "^Name +: $module\$"
	done
	expect_refusal "unknown sampling module 'pebs'; choose inst-hist" --smpl-module=pebs
}

test_bad_values() {
	for period in -1 1.5 1e6 0x '1 2'; do
		expect_refusal "'$period' is not a period" --long-smpl-periods="$period"
	done
	expect_refusal 'too large for a period' --long-smpl-periods=9223372036854775808
	expect_refusal 'needs a number above 0' --long-smpl-periods=0,
	expect_refusal 'give --long-smpl-periods once' --long-smpl-periods=1 --long-smpl-periods=2
	expect_refusal 'at most 64 events' --long-smpl-periods="$(repeated 65 1)"
	expect_refusal 'period' -e page-faults:u --long-smpl-periods=1,1
	expect_refusal "'x' is not a seed" --smpl-periods-random=0xff:x
	for percent in '' 0 101 nan; do
		expect_refusal 'not a percentage' --smpl-cum-threshold="$percent"
	done
}

test_options_that_do_not_go_together() {
	expect_refusal '--resolve-addresses is for sampling.*--long-smpl-periods' --resolve
	set -- --long-smpl-periods=1000
	for option in --switch-timeout=1 --print-interval=1 --repeat=2 --multi-pass --regions \
		--exec-split-results --metrics=ipc --strict; do
		expect_refusal "${option%=*} does not go with sampling" "$@" $option
	done
	expect_refusal 'mask in slot 2' "$@" --smpl-periods-random=,0xff
	expect_refusal '--smpl-show-top is for .*inst-hist' "$@" --smpl-module=compact --smpl-show=1
	expect_refusal '--overflow-block and --system-wide' "$@" --overflow-block --system-wide
	expect_refusal 'use pfmon record' "$@" --format=csv
}

run_tests "$@"
