# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What pfmon's tests share.

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

# without_random_addresses ARGUMENT...: starts the test file again that way, because
# the C library's start-up takes a few instructions more at some addresses.
without_random_addresses() {
	addr_no_randomize=0x40000
	[ $((0x$(cat /proc/self/personality) & addr_no_randomize)) -ne 0 ] ||
		exec linux64 -R sh "$0" "$@"
}

# first_count PFMON-ARGUMENT...: prints the first row's value, which must be exact.
first_count() {
	run pfmon --format=json -o counts.json "$@"
	expect_status 0
	expect_json counts.json '.counts[0].status == "exact"'
	jq '.counts[0].value' counts.json
}

# extra_count KIND AMOUNT SHAPE PFMON-OPTION...: prints how much more known-work
# counts for twice the amount, which cancels its set-up.
extra_count() {
	kind=$1 amount=$2 shape=$3
	shift 3
	once=$(first_count "$@" known-work "$kind" "$amount" "$shape") || exit
	twice=$(first_count "$@" known-work "$kind" $((2 * amount)) "$shape") || exit
	echo $((twice - once))
}

# expect_refusal REGEX PFMON-OPTION...: pfmon fails with that one message, and starts nothing.
expect_refusal() {
	regex=$1
	shift
	run pfmon "$@" touch started
	expect_status 125
	expect_match stderr "^pfmon: .*$regex"
	expect_eq "$(grep -c '^pfmon: ' stderr)" 1 "messages"
	expect_empty stdout
	[ ! -e started ] || fail "the command was started"
}

# repeated COUNT EVENT: prints a list that has the event so many times.
repeated() {
	seq "$1" | sed "s|.*|$2|" | tr '\n' , | sed 's/,$//'
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
	tries=0
	until "$@"; do
		[ $((tries += 1)) -lt 1000 ] || fail "never happened: $*"
		sleep 0.02
	done
}

# wait_for PID: sets $status.
wait_for() {
	status=0
	wait "$1" || status=$?
}

# has_ended PID
has_ended() {
	! grep -qs '^State:[[:space:]]*[^Z[:space:]]' "/proc/$1/status"
}

# is_counting PID: pfmon has taken over its signals, which is its last step before counting.
is_counting() {
	grep -q '^SigBlk:.*[1-9a-f]...$' "/proc/$1/status" && grep -qx pfmon "/proc/$1/comm"
}

# children_of PID
children_of() {
	grep -ls "^PPid:[[:space:]]*$1\$" /proc/[0-9]*/status | cut -d/ -f3
}

# has_child PID
has_child() {
	[ -n "$(children_of "$1")" ]
}

need_root() {
	[ "$(id -u)" -eq 0 ] || skip "this needs root"
}

# first_cpu: the lowest that this process may run on.
first_cpu() {
	sed -n 's/^Cpus_allowed_list:[[:space:]]*\([0-9]*\).*/\1/p' /proc/self/status
}
