#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# scripts/vm keeps its promises. Every other guest test relies on them.
. "$(dirname "$0")/../tap.sh"

vm=$(realpath "$(dirname "$0")/../../scripts/vm")

# boot OPTION... -- COMMAND
boot() {
	run "$vm" --no-pfmon "$@"
}

# expect_refusal MESSAGE ARGUMENT...
expect_refusal() {
	message=$1
	shift
	boot "$@"
	expect_status 125
	expect_match stderr "$message"
	expect_empty stdout
}

test_output_and_status_are_the_commands_alone() {
	head -c 1000000 /dev/urandom >data
	boot --add data -- 'cat data; printf "a\r\nb" >/dev/stderr; yes >/dev/null & exit 42'
	expect_status 42
	cmp data stdout >&2 || { rm stdout && fail "standard output was changed"; }
	expect_eq "$(od -An -tx1 stderr)" " 61 0d 0a 62"
}

test_default_guest_has_the_module_and_the_tools() {
	run "$vm" -- 'uname -r; nproc; which pfmon; ls /lib/libpmu.so /sys/module/perfmon/refcnt
		      su user -c "touch /tmp/file file && id -u"'
	expect_status 0
	expect_empty stderr
	expect_match stdout '^6\.12\.'
	expect_eq "$(sed 1d stdout | xargs)" \
		"2 /usr/bin/pfmon /lib/libpmu.so /sys/module/perfmon/refcnt 1000"
}

test_options_shape_the_machine() {
	boot --kernel 6.1 --mixed --numa --no-module --peers -- '
		uname -r
		cat /sys/bus/event_source/devices/armv8_cortex_a[57][32]/cpus
		cat /sys/devices/system/node/node[01]/cpulist
		grep -c perfmon /proc/modules
		perf stat -x, -e instructions:u true'
	expect_status 0
	expect_match stdout '^6\.1\.'
	expect_eq "$(sed 1d stdout | xargs)" "0-1 2-3 0-1 2-3 0"
	expect_match stderr 'instructions:u'
}

test_a_kernel_warning_is_a_failure() {
	boot -- 'echo "<4>WARNING: planted by a test" >/dev/kmsg'
	expect_status 125
	expect_match stderr 'kernel warning: .*planted by a test'
}

test_a_panic_is_a_failure_and_keeps_the_output() {
	boot -- 'echo before; sleep 1; echo c >/proc/sysrq-trigger'
	expect_status 125
	expect_eq "$(cat stdout)" before
	expect_match stderr 'Kernel panic'
}

test_stopping_early_is_a_failure() {
	boot -- 'poweroff -f'
	expect_status 125
	expect_match stderr 'stopped before the command had finished'
}

test_a_time_out_is_a_failure() {
	boot --timeout 2 -- 'while :; do :; done'
	expect_status 124
	expect_match stderr 'timed out after 2 seconds'
}

test_bad_arguments_are_named() {
	expect_refusal "unknown option '--fast'" --fast
	expect_refusal "the command goes after --" true
	expect_refusal "--kernel needs a value" --kernel
	expect_refusal "unknown kernel '5.4'" --kernel 5.4 -- true
	expect_refusal "unknown architecture 'sparc'" --arch sparc -- true
	expect_refusal "--cpus needs a positive whole number" --cpus 0 -- true
	expect_refusal "--mixed has 4 CPUs" --mixed --cpus 2 -- true
	expect_refusal "--numa needs at least 2 CPUs" --numa --cpus 1 -- true
	expect_refusal "cannot add 'absent'" --add absent -- true
	expect_refusal "no test 'module/absent'" --test module/absent -- true
	expect_refusal "QEMU failed: .*z80" --cpu z80 -- true
}

run_tests "$@"
