#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The profile of a real program agrees with perf's. Both tools sample the same run,
# so that whatever else the machine does changes both profiles alike.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

QUERY="with recursive n(x) as (select 1 union all select x + 1 from n where x < 1500000)
	select sum(x * x % 7) from n"

# The periods have no common factor, so that neither tool keeps step with the other.
record_with_both() {
	HOME=$PWD perf record -N -e cpu-clock:u -c 1000000 -o trial.data true >/dev/null 2>&1 ||
		skip "perf cannot record here"
	HOME=$PWD run perf record -N -e cpu-clock:u -c 100003 -- \
		pfmon record -e cpu-clock:u -c 110017 -- sqlite3 :memory: "$QUERY"
	expect_status 0
}

# Each prints "SAMPLES FUNCTION" for SQLite's named functions. Where there is none, perf
# gives an address.
perfs_profile() {
	HOME=$PWD perf report --stdio -q --comms=sqlite3 -F sample,dso,sym 2>/dev/null |
		awk '$2 ~ /sqlite3/ && $4 ~ /^sqlite3[A-Za-z0-9_]*$/ { print $1, $4 }'
}

our_profile() {
	pfmon report --format=json |
		jq -r '.rows[] | select(.function | test("^sqlite3\\w*$")) | "\(.samples) \(.function)"'
}

# disagreements ONE OTHER: those of ONE's top five whose share in OTHER differs by more
# than six standard errors and a point.
disagreements() {
	awk 'FNR == NR { top[FNR] = $2; one[$2] = $1; n += $1; next }
		{ other[$2] = $1; m += $1 }
		END {
			for (i = 1; i <= 5; i++) {
				p = one[top[i]] / n
				q = other[top[i]] / m
				if ((p > q ? p - q : q - p) > 6 * sqrt(p * (1 - p) * (1 / n + 1 / m)) + 0.01 || !q)
					print top[i], p, q
			}
		}' "$1" "$2"
}

test_the_top_functions_of_sqlite_agree() {
	record_with_both
	perfs_profile | sort -rn >perfs
	our_profile | sort -rn >ours
	expect_between "$(wc -l <perfs)" 5 1000 "functions that perf names"
	expect_between "$(wc -l <ours)" 5 1000 "functions that pfmon names"
	expect_eq "$(awk '{ print $2; exit }' ours)" "$(awk '{ print $2; exit }' perfs)" "the top one"
	expect_eq "$(disagreements perfs ours; disagreements ours perfs)" "" "shares that differ"
}

run_tests "$@"
