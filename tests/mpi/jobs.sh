# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2034,SC2154 # $status is for tap.sh, and $program is from common.sh.
#
# Jobs that run once for all of a file's tests. Source common.sh first.

shared_jobs=$(mktemp -d) || exit
trap 'find "$shared_jobs" -name "*.lock" -exec flock {} true \; ; rm -rf "$shared_jobs"' EXIT

# begin_job NAME COMMAND...: in the background and a directory of its own, unless it has begun.
begin_job() (
	job=$shared_jobs/$1
	shift
	mkdir "$job" "$job.tmp" 2>/dev/null && cd "$job" || exit 0
	# Open MPI launchers that start together race to make their one directory.
	export OMPI_MCA_orte_tmpdir_base="$job.tmp"
	exec 9>"$job.lock"
	flock 9
	{
		"$@" >stdout 2>stderr 9>&-
		echo $? >status
	} &
)

# use_job NAME: waits for it, and copies its files here. It must have succeeded.
use_job() {
	flock "$shared_jobs/$1.lock" cp -R "$shared_jobs/$1/." .
	status=$(cat status)
	expect_status 0
}

# use_case MPI RANKS 'CASE...' CASE: gives the recording of programs/cases, with $span set to
# the options that report only that case.
use_case() {
	mpi_build "$1" cases
	begin_job "$1-${3%% *}" record_cases "$@"
	use_job "$1-${3%% *}"
	span=$(sed -n "s/^$4 //p" spans)
	[ -n "$span" ] || fail "no case '$4' in: $(cat spans)"
}

record_cases() {
	# shellcheck disable=SC2046,SC2086 # These are several words.
	pfmon record --mpi -- $(mpi_launcher "$1" "$2") "$program" $3 || return
	pfmon report --format=chrome |
		jq -r '[.traceEvents[] | select(.ph == "i")] | sort_by(.ts)[] | "\(.name) \(.ts)"' |
		awk '{ at = sprintf("%.9f", $2 / 1e6) }
			name { print name, "--from=" from, "--to=" at }
			{ name = $1; from = at }' >spans
}
