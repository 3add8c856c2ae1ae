# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Compares a job's recording with tables. Source common.sh first.

span=

# record_outside MPI RANKS COMMAND..., record_inside MPI RANKS COMMAND...: of the launcher
record_outside() {
	launcher=$(mpi_launcher "$1" "$2")
	shift 2
	# shellcheck disable=SC2086 # It is several words.
	run pfmon record --mpi -- $launcher "$@"
}

record_inside() {
	launcher=$(mpi_launcher "$1" "$2")
	shift 2
	# shellcheck disable=SC2086 # Likewise.
	run $launcher pfmon record --mpi -- "$@"
}

# view FORMAT NAME [OPTION]...: leaves it in view.FORMAT. The recording must be whole.
view() {
	format=$1
	shift
	pfmon report --strict --format="$format" --view "$@" >"view.$format" 2>view.err ||
		fail "the $1 view: $(cat view.err "view.$format")"
}

# expect_table AWK-PROGRAM: its lines for view.csv are those of the input, in any order. It has
# each row in the array "row", by column. (jq takes longer to start than a report does to run.)
expect_table() {
	sed 's/#.*//' | awk 'NF { $1 = $1; print }' | sort >expected
	awk -F, 'NR == 1 { split($0, names); next } { for (i in names) row[names[i]] = $i }
		'"$1" view.csv | sort >got
	diff expected got >difference || fail "expected < and got >: $(echo && cat difference)"
}

# expect_calls: the input has a row for each function within $span but MPI_Init and MPI_Finalize,
# which every rank must call once. Then comes each rank's CALLS/SENT/RECEIVED, or "-".
expect_calls() {
	view csv mpi
	ranks=$(find . -name 'pfmon.data.rank*' | wc -l)
	seq 0 $((ranks - 1)) | sed 's/.*/& MPI_Init 1\n& MPI_Finalize 1/' | expect_table '
		row["function"] ~ /^MPI_(Init|Finalize)/ {
			sub(/_thread/, "", row["function"])
			print row["rank"], row["function"], row["calls"]
		}
		row["unfinished"] != 0 || row["bytes"] != row["sent_bytes"] + row["received_bytes"]' ||
		exit
	# shellcheck disable=SC2086 # It is two options, or none.
	[ -z "$span" ] || view csv mpi $span
	expect_table 'row["function"] !~ /^MPI_(Init|Finalize)/ {
			functions[name = substr(row["function"], 5)]
			cells[name, row["rank"]] = row["calls"] "/" row["sent_bytes"] "/" row["received_bytes"]
		}
		END {
			for (name in functions) {
				line = name
				for (rank = 0; rank < '"$ranks"'; rank++)
					line = line " " ((name, rank) in cells ? cells[name, rank] : "-")
				print line
			}
		}'
}

# expect_messages: the input has rows of SENDER RECEIVER MESSAGES BYTES within $span, and all
# are matched.
expect_messages() {
	# shellcheck disable=SC2086 # Likewise.
	view csv messages $span
	expect_table '{ print row["from"], row["to"], row["messages"], row["bytes"] }
		row["unmatched"] != 0 { print "unmatched:", row["unmatched"] }'
}

# expect_otf2 MESSAGES: within $span
expect_otf2() {
	command -v otf2-print >/dev/null || skip "otf2-print is not installed"
	# shellcheck disable=SC2086 # Likewise.
	run pfmon report --format=otf2 $span
	! grep -q "without libotf2" stderr || skip "pfmon was built without libotf2"
	expect_status 0
	run otf2-print -Werror --show-all pfmon-otf2/traces.otf2
	expect_status 0
	expect_empty stderr
	expect_eq "$(grep -c '^MPI_SEND ' stdout) $(grep -c '^MPI_RECV ' stdout)" "$1 $1" \
		"sends and receives"

	# Readers size their buffers by the counts, and their time axis by the clock's length.
	awk '$1 == "LOCATION" { sub(/.*# Events: /, ""); declared += $1 }
		$1 == "CLOCK_PROPERTIES" { sub(/.*Length: /, ""); end = $1 + 0 }
		/^=== Events/ { are_events = 1 }
		are_events && $2 $3 ~ /^[0-9]+$/ { found++; late += $3 > end }
		END { exit !found || found != declared || late }' stdout ||
		fail "the definitions do not fit the events"
}
