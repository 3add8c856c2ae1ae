#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The same command line through perf stat and pfmon stat.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
without_random_addresses "$@"

export LC_ALL=C
events=task-clock,page-faults,cs

need_perf() {
	need_root
	perf stat -a -e cs true 2>/dev/null || skip "perf is absent, or cannot count here"
}

# Keeps all but what differs from run to run: figures, their prefixes, and the blanks before them.
shape_of() {
	sed -E -e 's/ +\( \+- *[0-9.]+% \)//' -e 's/[KMG]\/sec/\/sec/' -e 's/ *$//' \
		-e 's/^ *[0-9.]+ \+- [0-9.]+ /MEAN /' \
		-e 's/(^|[ ,;"]) *[0-9]+\.([0-9]+)/\1N.\2/g' -e ':digit' -e 's/(N\.d*)[0-9]/\1d/' \
		-e 't digit' -e 's/([,;]| : )[0-9]+([,;])/\1N\2/g' -e 's/([,;])[0-9]+,/\1N,/g' \
		-e 's/^[0-9]+([,;])/N\1/' -e 's/ +[0-9]+ / N /g' -e 's/ +/ /g' "$1"
}

# through_both OPTION...: writes the files "theirs" and "ours".
through_both() {
	perf stat "$@" 2>theirs || fail "perf stat $* failed: $(cat theirs)"
	run pfmon stat "$@"
	expect_status 0
	cp stderr ours
}

# How many intervals there are is a matter of luck, so only distinct lines are compared.
expect_same_shape() {
	through_both "$@"
	[ -s theirs ] || fail "perf stat $* printed nothing"
	expect_eq "$(shape_of ours | awk '!seen[$0]++')" "$(shape_of theirs | awk '!seen[$0]++')" "$*"
}

# in_every_format OPTION...
in_every_format() {
	need_perf
	expect_same_shape -x, "$@"
	expect_same_shape -j "$@"
	expect_json ours 'has("counter-value")'
	expect_same_shape "$@"
}

start_busy_process() {
	sh -c 'while :; do sleep 0.005; done' &
	busy=$!
	trap 'kill $busy' EXIT
}

test_a_command() {
	in_every_format -e $events true
}

test_repeats() {
	in_every_format -r 3 -e $events true
}

test_all_cpus() {
	in_every_format -a -e $events true
}

test_by_cpu() {
	in_every_format -a -A -e $events true
}

test_by_core() {
	in_every_format -a --per-core -e $events true
}

test_by_socket() {
	in_every_format -C 0 --per-socket -e $events true
}

test_intervals() {
	in_every_format -I 100 -C 0 -A -e cpu-clock,cs sleep 0.15
}

test_by_thread() {
	need_perf
	start_busy_process
	in_every_format -i -p $busy --per-thread -e $events sleep 0.3
}

test_cgroups_go_by_position() {
	need_perf
	perf stat -a -e cs -G / true 2>/dev/null || skip "perf cannot count in cgroups here"
	through_both -x, -a -r 2 -e cs,cs -e page-faults -G /,,/ true
	expect_eq "$(cut -d, -f2-4 ours)" "$(cut -d, -f2-4 theirs)"
	expect_eq "$(awk -F, '{ print NF }' ours)" "$(awk -F, '{ print NF }' theirs)" "fields"
	through_both -x, -a -e cs,migrations -G / -e page-faults true
	expect_eq "$(cut -d, -f2-4 ours)" "$(cut -d, -f2-4 theirs)"
}

test_default_events() {
	need_perf
	for target in -i -a; do
		through_both -x, $target true
		# On some CPUs perf goes on with events for its top-down metrics.
		expect_eq "$(cut -d, -f2,3 ours | head -n 7)" "$(cut -d, -f2,3 theirs | head -n 7)"
		expect_eq "$(grep -v '^#' ours | awk -F, '{ print NF }' | sort -u)" 7 "fields"
	done
}

test_a_file_begins_alike() {
	need_perf
	perf stat -x ';' -e $events -o theirs true
	pfmon stat -x ';' -e $events -o ours true
	for file in theirs ours; do
		expect_match $file '^# started on ... ... .. ..:..:.. [0-9]{4}$'
	done
	expect_eq "$(shape_of ours | sed 1d)" "$(shape_of theirs | sed 1d)"
}

# extra_faults TOOL SHAPE OPTION...: for 1000 more in each worker.
extra_faults() {
	tool=$1 shape=$2
	shift 2
	for amount in 2000 1000; do
		$tool stat -x, -e page-faults:u "$@" known-work faults $amount "$shape" 2>&1
	done | awk -F, 'NR == 1 { more = $1 } END { print more - $1 }'
}

test_page_faults_agree() {
	need_perf
	for tool in perf pfmon; do
		expect_between "$(extra_faults $tool alone)" 997 1003 $tool
		expect_between "$(extra_faults $tool forks)" 3990 4010 "$tool with children"
		expect_between "$(extra_faults $tool forks -i)" -3 3 "$tool -i"
	done
}

test_hardware_events_have_both_levels_and_their_ratios() {
	need_perf
	pfmon -e instructions,cycles true 2>/dev/null || skip "there is no PMU"
	in_every_format -e task-clock,cycles,instructions true
	through_both -x, -e instructions,instructions:u known-work faults 1000
	for file in theirs ours; do
		awk -F, 'NR == 1 { all = $1 } END { exit !(all > 2 * $1) }' $file ||
			fail "$file leaves out the kernel: $(cat $file)"
	done
}

run_tests "$@"
