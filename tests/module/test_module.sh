#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The module as an administrator meets it.
#
# Machines: smp
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../tap.sh"

reload() {
	# shellcheck disable=SC2046 # One word for each parameter.
	insmod /lib/modules/perfmon.ko $(cat /etc/vm/module-args) || fail "insmod failed"
}

test_proc_has_its_keys_in_columns() {
	run su user -c 'cat /proc/perfmon'
	expect_status 0
	expect_eq "$(grep -cv '^.\{26\}: [^ ]' stdout)" 0 "lines out of shape"
	for key in 'perfmon version' model 'mode *: native' driver 'ovfl_mask *: 0xffffffff' \
		'implemented pmcs *: 0x10000003f' 'available pmcs' proc_sessions sys_sessions; do
		expect_match stdout "^$key"
	done
	for key in model 'implemented pmcs' 'available pmcs' owner activations 'overflow intrs'; do
		expect_eq "$(grep -c "^CPU[01]  *$key *:" stdout)" 2 "lines for $key"
	done
}

test_an_open_context_keeps_the_module() {
	run sh -c 'rmmod perfmon 3</dev/perfmon'
	expect_status 1
	expect_match /proc/modules '^perfmon '
}

test_unloading_leaves_nothing() {
	for _ in 1 2 3; do
		run pfmon --backend=perfmon -e cycles -- sh -c 'sleep 1000 & true'
		expect_status 0
		run rmmod perfmon
		expect_status 0
		[ ! -e /proc/perfmon ] || fail "/proc/perfmon is left"
		[ ! -e /dev/perfmon ] || fail "/dev/perfmon is left"
		# These once carried its notifiers, and now switch and exit without it.
		killall sleep
		reload
	done
}

run_tests "$@"
