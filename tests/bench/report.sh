# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# compare WORK OURS PEER TARGET: a row whose target is relative to the peer.
compare() {
	awk -v work="$1" -v ours="$2" -v peer="$3" -v target="$4" 'BEGIN {
		printf "%-52s %8.0f %8.0f  %7.3f %7.2f  %s\n", work, ours, peer, ours / peer, target,
			ours / peer <= target ? "met" : "MISSED"
	}'
}

# median FILE [COLUMN]: of $nr_runs lines.
median() {
	cut -d ' ' -f "${2:-1}" "$1" | sort -g | sed -n "$((${nr_runs:?} / 2 + 1))p"
}
