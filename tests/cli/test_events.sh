#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Breakpoints, tracepoints and the PMUs outside the cores.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

PMUS=/sys/bus/event_source/devices
TRACEFS=/sys/kernel/tracing

# Mounts made here must not outlive the tests.
if [ -z "${OWN_MOUNTS-}" ] && unshare -m true 2>/dev/null; then
	OWN_MOUNTS=1 exec unshare -m sh "$0" "$@"
fi

# mount_for_this_test MOUNT-ARGUMENT... DIRECTORY
mount_for_this_test() {
	[ -n "${OWN_MOUNTS-}" ] || skip "this needs a mount namespace"
	mount "$@" || skip "cannot mount $*"
	for mounted; do :; done
	trap 'umount "$mounted"' EXIT
}

need_tracefs() {
	need_root
	[ -d $TRACEFS/events ] || mount_for_this_test -t tracefs nodev $TRACEFS
}

need_breakpoints() {
	[ -d $PMUS/breakpoint ] || skip "this kernel has no breakpoints"
}

# run_as_user COMMAND-LINE: like run, with copies of the programs that anyone can reach.
run_as_user() {
	need_root
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "users may count nothing"
	cp "$(command -v pfmon)" "$(command -v known-hits)" .
	user=nobody
	! id user >/dev/null 2>&1 || user=user
	run su -s /bin/sh $user -c "cd $PWD && $1"
}

# Three of the kernel's software PMU, whose event 0 is a clock and 2 the page faults.
make_up_pmus() {
	for pmu in power uncore_box_0 uncore_box_1; do
		mkdir -p pmus/$pmu/events pmus/$pmu/format
		echo 1 >pmus/$pmu/type
		echo config:0-7 >pmus/$pmu/format/event
		echo event=2 >pmus/$pmu/events/hits
	done
	echo 0 >pmus/power/cpumask
	echo event=0 >pmus/power/events/energy-pkg
	echo 2.3283064365386962890625e-10 >pmus/power/events/energy-pkg.scale
	echo Joules >pmus/power/events/energy-pkg.unit
	mount_for_this_test -o bind "$PWD/pmus" $PMUS
}

test_a_breakpoint_counts_each_access() {
	need_breakpoints
	run pfmon --format=json -e mem:0x10000000/8:w,task-clock,MEM:0x10000008/8:W \
		-e mem:0x10000008/name=Reads/ known-hits 1000
	expect_status 0
	expect_json stderr '[.counts[0, 2, 3].value] == [1000, 0, 1000]'
	expect_json stderr '.counts[0] | .status == "exact" and .levels == "u"'
	expect_json stderr '.counts[3].event == "Reads"'
}

test_a_breakpoint_is_exact_without_root() {
	need_breakpoints
	run_as_user './pfmon --format=json -e mem:0x10000000:w ./known-hits 1000'
	expect_status 0
	expect_json stderr '.counts[0] | .value == 1000 and .status == "exact"'
}

test_a_fifth_breakpoint_is_refused() {
	need_breakpoints
	expect_refusal "cannot count 'mem:0x1040:w'.*breakpoint" \
		-e mem:0x1000:w,mem:0x1010:w,mem:0x1020:w,mem:0x1030:w,mem:0x1040:w
}

test_tracepoints_count_what_happened() {
	need_tracefs
	run pfmon --format=json -e SCHED:Sched_Process_Fork known-work faults 1 forks
	expect_json stderr '.counts[0] | .value == 4 and .status == "exact"'
	[ -d $TRACEFS/events/syscalls ] || return 0
	expect_eq "$(first_count -e syscalls:sys_enter_getppid known-hits 1000)" 1000
}

test_bad_tracepoints_say_why() {
	need_tracefs
	expect_refusal "did you mean 'sched:sched_switch'" -e sched:sched_swich
	expect_refusal "did you mean 'sched:sched_switch'" -e shced:sched_switch
	expect_refusal 'only in the kernel' -e sched:sched_switch:u
	expect_refusal 'is a pattern' -e 'sched:*'
}

test_an_unreadable_tracefs_says_so() {
	need_tracefs
	[ "$(stat -c %a $TRACEFS)" = 700 ] || skip "tracefs is open to users"
	run_as_user './pfmon -e sched:sched_switch true'
	expect_status 125
	expect_match stderr "cannot count 'sched:sched_switch': you may not read tracefs.*remount"
}

test_tracepoints_are_listed_quickly() {
	need_tracefs
	began=$(date +%s)
	run pfmon -l:
	expect_between $(($(date +%s) - began)) 0 10 seconds
	expect_match stdout '^sched:sched_switch$'
	expect_no_match stdout '^ftrace:'
	expect_eq "$(grep -cxFf $TRACEFS/available_events stdout)" \
		"$(grep -c . $TRACEFS/available_events)"
}

test_the_time_stamp_counter_runs_with_the_clock() {
	need_root
	[ -e $PMUS/msr/events/tsc ] || skip "this machine has no msr/tsc/"
	run pfmon --format=json -e msr/tsc/,TSC,task-clock known-work faults 10000
	expect_status 0
	expect_json stderr '.counts | .[0].value / .[2].value | . > 0.5 and . < 6'
	expect_json stderr '.counts | .[0].value / .[1].value | . > 0.9 and . < 1.1'
	expect_refusal 'cannot tell levels apart' -e msr/tsc/u
}

test_a_shared_pmu_has_its_scale_and_unit() {
	make_up_pmus
	run pfmon --format=json -e power/energy-pkg/,task-clock sleep 0.2
	expect_status 0
	expect_json stderr '.counts | length == 2'
	expect_json stderr '.counts[0] | .unit == "Joules" and .status == "exact"'
	# It counts while the command sleeps.
	expect_json stderr '.counts[0].raw | . >= 2e8 and . < 2e10'
	expect_json stderr '.counts[0] | .value * 4294967296 / .raw | . > 0.9999 and . < 1.0001'
}

test_numbered_pmus_are_summed() {
	make_up_pmus
	run pfmon --format=json -e uncore_box/hits/,uncore_box_1/hits/,page-faults \
		known-work faults 1000
	expect_status 0
	expect_json stderr '.counts | .[0].value == 2 * .[2].value and .[1].value == .[2].value'
	expect_json stderr '.counts[2].value >= 1000'
}

test_other_pmus_are_listed_and_described() {
	make_up_pmus
	run pfmon -l/
	expect_eq "$(xargs <stdout)" "power/energy-pkg/ power/hits/ uncore_box/hits/"
	run pfmon -LENERGY
	expect_match stdout '^power/energy-pkg/ +\[power\] \(in Joules\)$'
	run pfmon -i energy-pkg
	expect_match stdout '^Unit +: Joules$'
	expect_match stdout '^Scale +: 2.32830643653869..e-10$'
}

test_unit_masks_have_their_own_descriptions() {
	[ "$(uname -m)" = x86_64 ] || skip "only libpfm4's x86 build has Ice Lake's table"
	run pfmon --pmu=icx -L'^mem_load_retired:l1_'
	expect_match stdout '^MEM_LOAD_RETIRED:L1_HIT +\[icx\] .*L1 cache hits'
	expect_match stdout '^MEM_LOAD_RETIRED:L1_MISS +\[icx\] .*missed L1'
	run pfmon --pmu=icx -i mem_load_retired.l1_miss
	expect_eq "$(grep -c ^Umask stdout)" 1
	expect_match stdout '^Umask-[0-9]{2} : 0x08 : \[L1_MISS\] : .*missed L1'
}

run_tests "$@"
