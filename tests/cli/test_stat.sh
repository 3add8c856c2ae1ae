#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon stat by itself: perf's rules, our additions, and bad input.
#
# Machines: host (exact)

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/ordinary.sh
. "$(dirname "$0")/ordinary.sh"

test_the_status_and_standard_output_are_the_commands() {
	run pfmon stat -e task-clock sh -c 'echo hello; exit 7'
	expect_status 7
	expect_eq "$(cat stdout)" hello
	expect_match stderr "^ Performance counter stats for 'sh -c echo hello; exit 7':\$"
	expect_match stderr '^ +[0-9.]+ msec task-clock +# +[0-9.]+ CPUs utilized$'
}

test_no_target_means_every_online_cpu() {
	need_root
	run taskset 1 pfmon stat -A -x, -e cpu-clock --timeout 20
	expect_status 0
	expect_empty stdout
	expect_eq "$(grep -c '^CPU' stderr)" "$(grep -c '^cpu[0-9]' /proc/stat)" "lines"
}

test_interval_count() {
	need_root
	run pfmon stat -j -e cpu-clock -I 200 --interval-count 2
	expect_status 0
	expect_eq "$(wc -l <stderr)" 2 "intervals"
	expect_json stderr '.interval > 0.19'
}

test_lists_of_processes() {
	sleep 60 &
	one=$!
	sleep 60 &
	other=$!
	trap 'kill $one $other' EXIT
	for option in "-p$one,$other" "-t$one $other"; do
		run pfmon stat -x, -e task-clock --per-thread "$option" true
		expect_status 0
		expect_match stderr "^[a-z_.]+-$one,"
		expect_match stderr "^[a-z_.]+-$other,"
	done
}

test_threads_of_a_command_come_busiest_first() {
	run pfmon stat -x, -e page-faults:u --per-thread known-work faults 1000 threads
	expect_status 0
	expect_eq "$(grep -c '^known-work-[0-9]*,10[0-9][0-9],' stderr)" 4 "workers"
	expect_eq "$(cut -d, -f2 stderr)" "$(cut -d, -f2 stderr | sort -nr)" "order"
}

test_where_results_go() {
	pfmon stat -x, -e task-clock -o file true
	pfmon stat -x, -e task-clock -o file --append true
	expect_eq "$(grep -c '^# started on ' file)" 2 "headings"
	run pfmon stat -x '\t' -e task-clock --log-fd 3 true 3>log
	expect_empty stderr
	expect_eq "$(cut -f2,3 log)" "$(printf 'msec\ttask-clock')"
	run pfmon stat -e task-clock -o /dev/full true
	expect_status 125
}

test_json_is_valid_whatever_the_names() {
	name=$(printf 'a"b\001\377')
	cp "$(command -v known-work)" "$name"
	run pfmon stat -j -o file --per-thread "./$name" faults 1
	expect_status 0
	expect_json file '.thread | startswith("a\"b\u0001\ufffd-")'
	expect_eq "$(jq -c . file | wc -l)" "$(wc -l <file)" "objects"
}

test_metrics_take_the_last_two_fields() {
	printf '%s\n' 'two = 2 * page-faults:u / page-faults:u' \
		'all [%] = 100 * page-faults:u / page-faults:u' \
		'none = page-faults:u / 0' >mine.metrics
	run pfmon stat -x, -M ./mine.metrics true
	expect_status 0
	expect_eq "$(cut -d, -f3,6- stderr)" "$(printf 'page-faults:u,2.00,two\n,100.0,%%  all\n,,none')"
	run pfmon stat -j -M ./mine.metrics true
	expect_json stderr 'select(."metric-unit" == "none") |
		."metric-value" == null and ."metric-reason" == "undefined"'
	run pfmon stat -M ./mine.metrics true
	expect_match stderr '# +2\.00 two$'
	expect_match stderr '# +- none +\[unavailable: '
}

test_a_fall_back_to_user_level_shows() {
	at_paranoid_level 2
	run as_user './pfmon stat -x, -e page-faults,minor-faults:u true'
	expect_eq "$(cut -d, -f3 stderr | xargs)" "page-faults:u minor-faults:u"
	run as_user './pfmon stat -j -e page-faults true'
	expect_json stderr '.status == "partial" and .reason == "kernel-level"'
	run as_user './pfmon stat -e page-faults true'
	expect_match stderr 'page-faults:u +\[partial: .*paranoid'
	run as_user './pfmon stat --strict -e page-faults true'
	expect_status 123
	run as_user './pfmon stat --strict --all-user -x, -e page-faults true'
	expect_status 0
	expect_eq "$(cut -d, -f3 stderr)" page-faults
}

test_missing_default_events_say_why() {
	! pfmon -e cycles true 2>/dev/null || skip "this machine has a PMU"
	run pfmon stat -j true
	expect_json stderr 'select(.event | startswith("cycles")) |
		."counter-value" == "<not supported>" and (.detail | length > 0)'
	run pfmon stat -x, -d true
	expect_match stderr '^<not supported>,,LLC-loads(:u)?,0,100.00,,$'
	expect_no_match stderr '^#'
}

test_turns_show() {
	pfmon -e instructions true 2>/dev/null || skip "there is no PMU"
	set -- -e "$(repeated 20 instructions:u)" known-work instructions 200000000
	run pfmon stat "$@"
	expect_match stderr 'instructions:u +\([0-9.]+%\) +\[estimated: '
	run pfmon stat -j "$@"
	expect_json stderr '."pcnt-running" < 100 and .status != null'
}

test_runs_that_were_not_made_show() {
	run pfmon stat -x, -r 3 -e task-clock false
	expect_status 1
	expect_match stderr '^# stopped after run 1 of 3$'
	run pfmon stat -j -r 3 -e task-clock false
	expect_json stderr '.note == "stopped after run 1 of 3"'
}

test_control_starts_a_count_that_waits() {
	mkfifo ctl ack
	run pfmon stat -x, -e page-faults:u -D -1 --control fifo:ctl,ack sh -c \
		'known-work faults 5000; echo enable >ctl; read -r _ <ack; known-work faults 1000'
	expect_status 0
	expect_between "$(cut -d, -f1 stderr)" 1000 2000
}

test_delay() {
	run pfmon stat -x, -e page-faults:u -D 60000 known-work faults 1000
	expect_status 0
	expect_match stderr '^0,,page-faults:u,0,'
	expect_match stderr '^# counting never started$'
}

test_contradictions() {
	expect_refusal '-x and -j' stat -x, -j
	expect_refusal '-o and --log-fd' stat -o file --log-fd 1
	expect_refusal '-r and -I' stat -r 2 -I 100
	expect_refusal '-a and -p' stat -a -p 1
	expect_refusal '-C and -t' stat -C 0 -t 1
	expect_refusal '-A and --per-core' stat -a -A --per-core
	expect_refusal '--per-thread and -i' stat -i --per-thread
	expect_refusal '--all-user and --all-kernel' stat --all-user --all-kernel
	expect_refusal '-G and --for-each-cgroup' stat -e cs -G / --for-each-cgroup /
}

test_options_that_need_another() {
	expect_refusal '-A needs -a or -C' stat -A
	expect_refusal '--per-thread needs -p' stat -a --per-thread
	expect_refusal '-D -1 needs --control' stat -D -1
	expect_refusal '--interval-count needs -I' stat --interval-count 2
	expect_refusal 'put -e first' stat -G / -e cs
	expect_refusal 'more cgroups than' stat -e software/config=3,name=x/ -G /,/
	expect_refusal 'more cgroups than' stat -e cs, -G /,/
}

test_bad_values() {
	expect_refusal "'0' is not a number of runs" stat -r 0
	expect_refusal "'x' is not a process id" stat -p 1,x
	expect_refusal '-t needs a thread id' stat -t ''
	expect_refusal "'-2'" stat -D -2
	expect_refusal '-x needs a separator' stat -x ''
	expect_refusal 'descriptor 57' stat --log-fd 57
}

test_what_we_lack_is_named() {
	expect_refusal '--topdown is an option of perf' stat --topdown
	expect_refusal '--pre is an option of perf' stat --pre true
	expect_refusal '-T is an option of perf' stat -aT
	expect_refusal "lacks perf's 'record'" stat record
}

test_help() {
	run pfmon stat -h
	expect_status 0
	expect_match stdout '^Usage: pfmon stat '
	expect_match stdout '-x, --field-separator=SEP'
}

run_tests "$@"
