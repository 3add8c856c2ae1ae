# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What every script starts with: strict mode, the project's directories, and messages.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath -m "${PERFMON_BUILD:-$top/build}")
export PERFMON_BUILD=$build

# A make that started this script must not pass its options to the ones started here.
unset MAKEFLAGS MFLAGS MAKELEVEL

failure_status=1

say() {
	echo "${0#"$top"/}: $*" >&2
}

die() {
	say "$@"
	exit "$failure_status"
}

# Prints the comment that follows the script's licence line.
show_help() {
	sed -n '4,/^$/s/^# \?//p' "$0"
}

# need_value OPTION [VALUE...]
need_value() {
	(($# > 1)) || die "$1 needs a value"
}

# need_count OPTION VALUE
need_count() {
	[[ $2 =~ ^[1-9][0-9]{0,8}$ ]] || die "$1 needs a positive whole number, not '$2'"
}

# quietly WHAT COMMAND...: shows the command's output only if it fails, which is fatal.
quietly() {
	local what=$1 output status
	shift

	# Not "COMMAND || ...", which would turn off errexit inside a shell function.
	set +e
	output=$(set -e && exec 2>&1 && "$@")
	status=$?
	set -e
	((status != 0)) || return 0
	echo "$output" >&2
	die "$what failed"
}

project_make() {
	make --no-print-directory -C "$top" -j"$(nproc)" "$@"
}

# with_lock FILE COMMAND...: runs the command in a subshell, once nobody else holds the file.
with_lock() {
	mkdir -p "$(dirname "$1")"
	(
		flock 9
		"${@:2}"
	) 9>"$1"
}
