#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Rows by cgroup, and many rows at once.
#
# Machines: smp

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# shellcheck disable=SC2016 # For the inner shell.
WORK_IN_EACH='for n in 1 2 3 4; do
	sh -c "echo \$\$ >/sys/fs/cgroup/box$n/cgroup.procs; exec known-work faults ${n}000"
done'

test_four_cgroups_give_four_rows() {
	mkdir -p /sys/fs/cgroup/box1 /sys/fs/cgroup/box2 /sys/fs/cgroup/box3 /sys/fs/cgroup/box4
	run pfmon --format=json --cgroup=box1 --cgroup=/box2 --cgroup=/sys/fs/cgroup/box3,box4 \
		-e page-faults:u,cycles sh -c "$WORK_IN_EACH"
	rmdir /sys/fs/cgroup/box?
	expect_status 0
	expect_json stderr '[.counts[] | select(.event != "cycles") | [.cgroup, (.value / 1000 | floor)]] ==
		[["box1", 1], ["/box2", 2], ["/sys/fs/cgroup/box3", 3], ["box4", 4]]'
	expect_json stderr '.counts | all(.value > 0 and .cpu == null)'
	expect_json stderr '.counts[] | .status == "exact" or (.event == "cycles" and .coverage > 0.9)'
}

test_an_unknown_cgroup() {
	expect_refusal "no cgroup 'none' under /sys/fs/cgroup" --cgroup=none
}

# As on a machine with hundreds of CPUs under the usual limit of 1024.
test_more_descriptors_than_the_soft_limit() {
	# shellcheck disable=SC3045 # busybox has it.
	ulimit -S -n 32
	run pfmon --repeat=2 --system-wide -e "$(repeated 100 page-faults)" sh -c 'ulimit -n'
	expect_status 0
	expect_eq "$(xargs <stdout)" '32 32'
}

test_the_command_can_be_pinned() {
	run pfmon --system-wide --cpu-list=1 --pin-command -e task-clock grep Cpus_allowed_list /proc/self/status
	expect_match stdout '[[:space:]]1$'
}

run_tests "$@"
