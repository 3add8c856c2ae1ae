#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The graph of dependencies, on recordings whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# call TRACK BEGIN END REGION USE...: a USE is <NAME for a read, and >NAME for a write.
call() {
	track=$1 begin=$2 end=$3 region=$4
	shift 4
	echo "begin track=$track time=$begin $region"
	for use; do
		case $use in
		'>'*) echo "use write=1 ${use#?}" ;;
		*) echo "use ${use#?}" ;;
		esac
	done
	echo "end time=$end $region"
}

expect_edges() {
	keys=$1 rows=$2
	shift 2
	expect_rows "$keys" "$rows" --view=dependencies "$@"
}

test_a_read_depends_on_the_latest_write_whatever_the_order_of_tracks() {
	{
		call 2 4000 4500 solve '<a' '<b' '>c'
		call 1 2000 2100 stale '>a'
		call 1 3000 3200 load '>a' '>b'
		call 1 5000 5100 save '<c' '<typo'
		call 1 6000 6100 late '>a'
	} | describe
	expect_edges .kind,.from,.to,.count,.data "data,load,solve,2,a, b data,solve,save,1,c \
data,stale,null,null,null data,late,null,null,null"
	expect_json stdout ".notes == [\"'typo' is read, and no region declares that it writes it\"]"
	expect_edges .from_class,.from_total_ns,.to_class \
		"source,200,inner inner,500,sink isolated,100,null isolated,100,null"
	expect_edges .from,.to "solve,save" --from=0.0000039 --top=1
}

test_writers_side_by_side_all_count() {
	{
		call 1 1500 1600 clear '>a'
		call 1 2000 3000 left '>a'
		call 2 2500 3500 right '>a'
		call 1 4000 4100 sum '<a'
	} | describe
	expect_edges .from,.to "left,sum right,sum clear,null"
}

test_an_update_may_declare_in_either_order() {
	for uses in '<a >a' '>a <a'; do
		# shellcheck disable=SC2086
		{
			call 1 2000 2100 init '>a'
			call 1 3000 3100 step $uses
			call 1 4000 4100 step $uses
			call 1 5000 5100 step $uses
		} | describe
		expect_edges .from,.to,.count,.to_class "step,step,2,sink init,step,1,sink"
	done
}

test_a_use_is_the_innermost_regions_and_strays_are_told() {
	describe <<-EOF
		use track=1 time=1500 write=1 a
		end nothing
		begin time=2000 outer
		$(call 1 2100 2200 inner '>a')
		use time=2300 a
	EOF
	expect_edges .from,.to "inner,outer"
	expect_json stdout 'any(.notes[]; test("outside any region.*: 1"))'
}

test_ranks_do_not_share_names() {
	{ echo rank number=0 ranks=2 job=1 && call 1 2000 2100 load '>a'; } |
		file=pfmon.data.rank0 describe
	{ echo rank number=1 ranks=2 job=1 && call 1 3000 3100 solve '<a'; } |
		file=pfmon.data.rank1 describe
	expect_edges .from,.to "load,null solve,null"
}

test_without_declarations_it_shows_what_was_observed() {
	describe <<-EOF
		function module=1 main
		function module=1 address=1 f
		enter track=1 time=2000 function=1
		enter time=2100 function=2
		return time=2400
		return time=3000
		begin time=3000 outer
		$(call 1 3100 3200 inner)
		end time=3500 outer
		wait track=2 time=2000 duration=500 waker=7
		wait time=3000 duration=200 waker=7
		wait time=4000 duration=900
	EOF
	expect_edges .kind,.from,.to,.count,.total_ns,.from_total_ns \
		"wake-up,app 7,helper 8,2,700,null call,main,f,1,300,1000 nesting,outer,inner,1,100,500"
	expect_json stdout 'any(.notes[]; test("observed.*pmu_region_reads"))'
	expect_edges .from_tid,.to_tid 7,8 --by=wake-ups
	expect_edges .from "" --by=data
	expect_json stdout 'any(.notes[]; test("pmu_region_writes"))'
	run pfmon report --view=dependencies
	expect_match stdout '^# Wake-ups, from'
	expect_match stdout '^# Traced calls, from'
}

test_messages_join_ranks() {
	describe <<-EOF
		rank number=0 ranks=2 job=1
		communicator key=1 values=0,2,1 world
		call track=1 time=2000 duration=10 class=1 MPI_Send
		message communicator=1 peer=1 bytes=64 order=1
		message communicator=1 peer=1 bytes=36 order=2
	EOF
	expect_edges .kind,.from,.to_rank,.count,.bytes "message,rank 0,1,2,100"
}

test_a_sample_counts_once_for_an_edge() {
	describe <<-EOF
		sample track=1 time=2000 event=1 period=10 frames=main;f;f;f repeat=3
		sample event=1 period=10 frames=main;g
	EOF
	expect_edges .kind,.from,.to,.count \
		"sampled-call,f,f,3 sampled-call,main,f,3 sampled-call,main,g,1"
}

test_a_large_graph_is_bounded_and_says_so() {
	for i in $(seq 2100); do
		call 1 $((i * 1000)) $((i * 1000 + 10)) "r$i" '<a' '>a'
	done | describe
	run pfmon report --view=dependencies --format=json
	expect_json stdout '(.rows | length) == 2000 and .rows[-1].to_class == "inner"'
	expect_json stdout 'any(.notes[]; test("2000 heaviest of 2099 edges"))'
}

test_dot_keeps_names_as_text() {
	{
		call 1 2000 2100 'a"\&' '>x"'
		call 1 3000 3100 b '<x"'
		call 1 4000 4100 c
	} | describe
	run pfmon report --view=dependencies --format=dot
	expect_status 0
	expect_eq "$(cat stdout)" "$(
		cat <<-'EOF'
			digraph dependencies {
			  node [shape=box, style=filled];
			  "data 0" [label="a\"\\&amp;", class="source", fillcolor="#56bfa0"];
			  "data 1" [label="b", class="sink", fillcolor="#f2b84b"];
			  "data 0" -> "data 1" [label="x\""];
			  "data 2" [label="c", class="isolated", fillcolor="#c2c7d0"];
			}
		EOF
	)" "the graph"
}

run_tests "$@"
