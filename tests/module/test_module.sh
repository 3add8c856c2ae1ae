#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The module as an administrator meets it.
#
# Machines: smp (smp-hosted)
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../tap.sh"

# reload [PARAMETER]...
reload() {
	[ ! -e /proc/perfmon ] || rmmod perfmon
	# shellcheck disable=SC2046 # One word for each parameter.
	insmod /lib/modules/perfmon.ko $(cat /etc/vm/module-args) "$@" || fail "insmod failed"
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

test_the_driver_is_the_one_asked_for() {
	expect_match /proc/perfmon '^status *: ok'
	expect_match /proc/perfmon "^driver *: $(grep -o hosted /etc/vm/module-args || echo pmuv3)\$"
	rmmod perfmon
	run insmod /lib/modules/perfmon.ko driver=none
	reload
	[ "$status" -ne 0 ] || fail "an unknown driver was accepted"
}

test_a_failed_self_test_keeps_everyone_out() {
	reload test_miscount=1
	cp /proc/perfmon proc
	pfmon --format=json -o auto.json -e cycles true
	run pfmon --backend=perfmon -e cycles true
	reload
	expect_match proc '^status *: self-test failed: .* counted 0, and [1-9]'
	expect_json auto.json '.backend == "perf_event"'
	expect_status 125
	expect_match stderr 'module cannot count: self-test failed'
}

run_tests "$@"
