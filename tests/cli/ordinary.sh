# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# For tests that run as an ordinary user, or change what one may do. Source common.sh first.

paranoid_file=/proc/sys/kernel/perf_event_paranoid

in_guest() {
	[ -e /lib/modules/perfmon.ko ]
}

# as_user 'COMMAND': the build directory may be closed to others, so it should run ./pfmon.
as_user() {
	if in_guest; then
		su user -c "$1"
	else
		setpriv --reuid=65534 --regid=65534 --clear-groups sh -c "$1"
	fi
}

# copy_pfmon: with its verbs and runtimes, for as_user on the host.
copy_pfmon() {
	cp "$(command -v pfmon)" .
	mkdir lib
	cp -r "$(dirname "$(command -v pfmon)")/lib/pfmon" lib
}

# at_paranoid_level LEVEL: for the rest of the test, with a copy of pfmon at hand.
# The host's level is never changed.
at_paranoid_level() {
	need_root
	cp "$(command -v pfmon)" pfmon
	level_before=$(cat $paranoid_file)
	[ "$level_before" -ne "$1" ] || return 0
	in_guest || skip "this needs perf_event_paranoid to be $1"
	trap 'echo "$level_before" >$paranoid_file' EXIT
	echo "$1" >$paranoid_file
}
