#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Where a recording goes, and what is left of it when things go wrong.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

has_samples() {
	pfmon report --format=folded 2>/dev/null | grep -q "$1"
}

test_every_earlier_recording_is_kept() {
	for faults in 10 20 30; do
		record_faults placed-faults near=$faults
	done
	expect_match stderr 'the earlier one is pfmon.data.old.2$'
	expect_samples near 10 pfmon.data.old.1
	expect_samples near 20 pfmon.data.old.2
	expect_samples near 30
}

test_runs_at_once_lose_nothing() {
	for faults in 1 2 4 8 16 32; do
		pfmon record -e page-faults:u placed-faults near=$faults 2>/dev/null &
	done
	wait
	for file in pfmon.data*; do
		[ ! -s "$file" ] || pfmon report --format=folded "$file"
	done >all
	expect_eq "$(awk '/near / { sum += $NF } END { print sum }' all)" 63
}

test_a_command_that_cannot_run_changes_nothing() {
	run pfmon record no-such-command
	expect_status 127
	expect_eq "$(echo pfmon.data*)" 'pfmon.data*'
	echo earlier >pfmon.data
	run pfmon record no-such-command
	expect_eq "$(echo pfmon.data*) $(cat pfmon.data)" "pfmon.data earlier"
}

test_a_link_leads_to_the_latest() {
	echo earlier >target
	ln -s target link
	record_faults -o link placed-faults near=5
	expect_eq "$(readlink link) $(cat target.old.1)" "target earlier"
	expect_samples near 5 target
}

test_recordings_are_private() {
	umask 0
	touch empty
	echo earlier >used
	for file in new empty used; do
		record_faults -o $file true
	done
	pfmon record -o - true >redirected 2>stderr
	expect_eq "$(stat -c %a new empty used redirected | sort -u) $(echo ./*.old*)" "600 ./used.old.1"
}

test_names_with_fields() {
	run env PMI_RANK=3 pfmon record -o '%h-%r-%%.data' true
	[ -s "$(uname -n)-3-%.data" ] || fail "there is only: $(ls)"
	expect_record_refusal 'may hold %p' -o %x
	expect_record_refusal "cannot write to 'none/file'" -o none/file
	expect_record_refusal "cannot write to '.'" -o .
}

test_pipes_get_none_of_the_commands_output() {
	for name in - /dev/stdout; do
		pfmon record -e page-faults:u -o $name sh -c 'echo noise; placed-faults near=40' \
			2>stderr | cat >piped
		expect_match stderr '^noise$'
		expect_samples near 40 piped
	done
	mkfifo fifo
	cat fifo >piped &
	record_faults -o fifo placed-faults near=60
	wait
	expect_samples near 60 piped
}

test_a_terminal_takes_no_recording() {
	command -v script >/dev/null || skip "script(1) is not installed"
	for name in - /dev/tty; do
		run env SHELL=/bin/sh script -qec "pfmon record -o $name touch started" /dev/null
		expect_status 125
		expect_match stdout '^pfmon: a recording is not for a terminal'
		[ ! -e started ] || fail "the command was started"
	done
}

test_an_earlier_recording_stays_if_its_copy_can_have_no_name() {
	name=$(printf "%0$(getconf NAME_MAX .)d" 0)
	echo earlier >"$name"
	expect_refusal 'cannot keep a copy of the earlier.*too long; use -o FILE' record -o "$name"
	expect_eq "$(cat "$name")" earlier
}

# The file may be written, but a directory that is closed or sticky does not let it be renamed.
test_an_earlier_recording_stays_if_it_cannot_be_moved() {
	need_root
	copy_pfmon
	for mode in 755 1777; do
		mkdir -m $mode $mode
		echo earlier >$mode/data
		chmod 666 $mode/data
		run as_user "./pfmon record -e page-faults:u -o $mode/data true"
		! grep -q perf_event_paranoid stderr || skip "an ordinary user may not use perf_event"
		expect_status 125
		expect_match stderr "^pfmon: cannot keep a copy of the earlier '$mode/data'"
		expect_eq "$(ls $mode) $(cat $mode/data)" "data earlier"
	done
}

test_a_killed_program() {
	record_faults sh -c 'placed-faults near=80; kill -KILL $$'
	expect_status 137
	expect_samples near 80
	expect_said incomplete
}

test_a_killed_pfmon() {
	mkfifo go
	pfmon record -e page-faults:u placed-faults near=80 wait=go >ready 2>&1 &
	eventually has_samples 'near 80$'
	kill -KILL $!
	wait_for $!
	: >go
	expect_samples near 80
	expect_said incomplete
}

test_a_full_disk_spares_the_command() {
	run sh -c 'ulimit -S -f 4; exec "$@"' sh pfmon record -e page-faults:u sh -c \
		'ulimit -S -f unlimited; named-work times=30000 +r -r; echo finished'
	expect_status 125
	expect_match stdout finished
	expect_eq "$(grep -c 'File too large; it is incomplete' stderr)" 1
	expect_said incomplete
}

test_no_room_from_the_start() {
	expect_record_refusal 'No space left' -o /dev/full
}

run_tests "$@"
