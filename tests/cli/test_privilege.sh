#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon names the capability that it lacks, and keeps those that it has to itself.
#
# Machines: host exact

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

cap_dac_override=1 cap_sys_ptrace=19 cap_sys_admin=21 cap_perfmon=38

need_privileged_files() {
	! grep -q " $(df -P . | awk 'END { print $6 }') .*nosuid" /proc/mounts ||
		skip "this directory is mounted nosuid"
	grep -q '^NoNewPrivs:.0' /proc/self/status || skip "no_new_privs is set"
}

# grant CAPABILITY...: to ./pfmon.
grant() {
	need_privileged_files
	set-capabilities pfmon "$@" || skip "files here cannot have capabilities"
}

# expect_denied 'PFMON-ARGUMENTS' REGEX
expect_denied() {
	run as_user "./pfmon $1"
	expect_status 125
	expect_match stderr "$2"
}

expect_permitted() {
	run as_user "./pfmon --strict $1"
	expect_status 0
}

test_cap_perfmon_is_named_and_is_enough() {
	at_paranoid_level 2
	expect_denied '-e page-faults:k true' 'without CAP_PERFMON.*paranoid=1.*setcap cap_perfmon=ep'
	expect_denied '--system-wide -e page-faults true' 'without CAP_PERFMON.*paranoid=0'
	grant $cap_perfmon
	expect_permitted '-e page-faults:k true'
	expect_permitted '--system-wide -e page-faults true'
}

test_debians_level_wants_cap_sys_admin() {
	at_paranoid_level 3
	in_guest || skip "this needs Debian's kernel"
	expect_denied '-e page-faults:u true' 'without CAP_SYS_ADMIN.*paranoid=2.*cap_sys_admin=ep'
	grant $cap_perfmon
	expect_denied '-e page-faults:u true' 'without CAP_SYS_ADMIN'
	grant $cap_sys_admin
	expect_permitted '-e page-faults:u true'
}

test_either_capability_opens_anothers_process() {
	at_paranoid_level 2
	attach="-e page-faults:u --attach-task=$$ -t 0.01"
	expect_denied "$attach" 'not yours.*CAP_SYS_PTRACE.*CAP_PERFMON'
	for capability in $cap_sys_ptrace $cap_perfmon; do
		grant "$capability"
		expect_permitted "$attach"
	done
}

test_root_without_capabilities_is_not_told_to_use_setcap() {
	at_paranoid_level 2
	! in_guest || skip "busybox cannot change the bounding set"
	run setpriv --bounding-set=-all ./pfmon -e page-faults:k true
	expect_status 125
	expect_match stderr 'without CAP_PERFMON.*container'
}

test_a_user_namespace_is_no_help() {
	at_paranoid_level 2
	unshare -r true || skip "there are no user namespaces"
	run unshare -r ./pfmon --backend=perf_event -e page-faults:k true
	expect_status 125
	expect_match stderr 'without CAP_PERFMON.*on the host.*user namespace'
}

test_seccomp_is_not_blamed_on_a_capability() {
	run without-perf-event pfmon -e page-faults true
	expect_status 125
	expect_match stderr 'a seccomp filter blocks'
	expect_no_match stderr paranoid
}

test_the_command_gets_no_capability() {
	at_paranoid_level 2
	grant $cap_perfmon $cap_sys_ptrace
	show="grep -E '^(Uid|Gid|Groups|Cap...|NoNewPrivs):' /proc/self/status"
	as_user "$show" >alone
	expect_permitted "-e page-faults:k $show"
	expect_match stdout '^CapPrm:.0+$'
	expect_eq "$(cat stdout)" "$(cat alone)"
}

test_capabilities_do_not_help_to_start_the_command() {
	at_paranoid_level 2
	grant $cap_perfmon $cap_dac_override
	mkdir -m 700 private
	cp pfmon private/program
	run as_user './pfmon -e page-faults private/program --version'
	expect_status 126
	expect_empty stdout
}

test_results_belong_to_the_user() {
	at_paranoid_level 2
	grant $cap_perfmon
	expect_permitted '-e page-faults -o results true'
	expect_eq "$(stat -c %u results)" "$(as_user 'id -u')" owner
}

test_set_id_is_refused() {
	at_paranoid_level 2
	need_privileged_files
	for mode in 4755 2755; do
		chmod $mode pfmon
		for arguments in '-o results touch started' 'stat -o results touch started' '-I -o results'; do
			expect_denied "$arguments" '^pfmon: refusing to run set-user-ID.*setcap'
			{ [ ! -e results ] && [ ! -e started ]; } || fail "a file was made"
		done
	done
}

test_libcap_is_not_loaded_without_a_refusal() {
	need_root
	# shellcheck disable=SC2016 # The command's own parent.
	run pfmon -e page-faults sh -c 'cat /proc/$PPID/maps'
	expect_match stdout '/pfmon$'
	expect_no_match stdout libcap
}

test_breakpoint_slots_run_out() {
	run pfmon -e "$(repeated 17 mem:0x1000:w:u)" true
	expect_status 125
	expect_match stderr 'all hardware breakpoint slots are taken'
}

test_a_pmu_outside_the_cores_says_what_it_refuses() {
	need_root
	[ -e /sys/bus/event_source/devices/msr ] || skip "there is no msr PMU"
	expect_refusal 'refuses these terms.*devices/msr' -e msr/event=0xff/
}

run_tests "$@"
