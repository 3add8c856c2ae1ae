#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The views of traced calls, on recordings whose values are known.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# main calls f, which calls itself and then g.  An exception leaves g, and main never returns.
describe_calls() {
	describe <<-EOF
		function module=1 main
		function module=1 address=1 f
		function module=1 address=2 g"\\&
		function module=1 address=3 tiny
		left_out function=4 too%20short
		name Node
		instance serial=1 class=1 number=2 address=16 a%1bb
		return track=1 time=1500
		enter time=2000 function=1
		enter time=3000 function=2 instance=1
		enter time=3100 function=2
		return time=3400 values=3,1,1,0,0
		enter time=3500 function=3
		return time=3600 kind=1 values=1,1,1,0,0
		loss records=5
		return time=4000 values=10,1,1,0,0
		exit time=9000
	EOF
}

# expect_trace OPTION...: its lines, but for the comments, are those on standard input.
expect_trace() {
	run pfmon report --view=trace "$@" </dev/null
	expect_status 0
	expect_eq "$(grep -v '^#' stdout)" "$(cat)" "the trace with '$*'"
}

test_functions_count_recursion_once() {
	describe_calls
	expect_rows .calls,.total_ns,.self_ns,.unwound,.unfinished,.faults,.faults_self \
		"1,7000,6000,0,1,10,null 2,1000,900,0,0,10,9 1,100,100,1,0,1,1"
	expect_json stdout '.view == "functions" and .lost_records == 5'
	expect_json stdout '[.rows[].faults_status] == ["partial", "exact", "exact"]'
	expect_json stdout 'any(.notes[]; test("could not be traced: 1"))'
	expect_rows .class,.calls "null,1 Node,1 null,1 null,1" --view=functions --by=class
	expect_rows .function,.calls,.total_ns "f,2,200 main,1,200" --from=0.0000022 --to=0.0000024
	expect_rows .function,.reason "tiny,too short" --view=left-out
}

test_the_graph_and_its_formats() {
	describe_calls
	expect_rows .caller,.callee,.calls "null,main,1 main,f,1" --view=graph --function=main
	run pfmon report --format=dot
	expect_match stdout 'n1 \[label="f\\n2 calls, 1.000 us, self 0.900 us"'
	expect_match stdout 'n1 -> n1 \[label="1"\]'
	expect_match stdout 'label="g\\"\\\\&amp;'
	run pfmon report --format=folded
	expect_match stdout '^main;f;f 300$'
	run pfmon report --format=chrome
	expect_json stdout '[.traceEvents[] | select(.args.instance)] |
		length == 1 and .[0].dur == 1 and .[0].args.faults == 10'
}

test_a_graph_of_samples() {
	echo 'sample track=1 time=2000 event=1 period=10 frames=main;a' | describe
	run pfmon report --format=dot
	expect_match stdout 'n0 -> n1 \[label="100.00% of cycles"\]'
}

test_a_trace_says_what_it_lacks() {
	describe_calls
	expect_trace <<-'EOF'
		main
		    Node#2(a\x1bb).f
		        f
		        <-- f (faults: 3)
		        g"\&
		        <-- g"\& (unwound) (faults: 1)
		    <-- Node#2(a\x1bb).f (faults: 10)
		<-- main (unfinished) (faults: unavailable)
	EOF
	expect_match stdout '^# left out: tiny in app: too short$'
	expect_match stdout '^# records dropped here: 5$'
	run pfmon report -v -l
	expect_match stdout '^# .*no allocations; pfmon record --heap'
	expect_match stdout '^# .*no arguments or results'
	expect_rows .depth,.total_ns,.ending \
		"0,7000,unfinished 1,1000,returned 2,300,returned 2,100,unwound" --view=trace
}

test_a_label_is_the_name_alone() {
	describe <<-EOF
		track pid=7 tid=9
		function int%20ns::A<int,%20char>::f<long>(int%20(*)(int))%20const%20[clone%20.isra.0]
		function (anonymous%20namespace)::g[abi:cxx11]()
		function main::{lambda(int)#1}::operator()(int)%20const
		function bool%20operator<%20<int>(A<int>,%20A<int>)
		function A::operator%20B<int>()
		$(for n in 1 2 3 4 5; do printf 'enter track=3 time=2000 function=%s\nreturn\n' $n; done)
	EOF
	expect_trace <<-EOF
		ns::A<int, char>::f<long>
		(anonymous namespace)::g
		main::{lambda(int)#1}::operator()
		operator< <int>
		A::operator B<int>
	EOF
}

test_a_block_that_another_thread_frees_is_no_leak() {
	describe <<-EOF
		track pid=7 tid=9
		function module=1 outer
		function module=1 address=1 inner
		location module=1 function=2
		stack location=1
		allocation track=3 time=1500 size=1 stack=1
		enter time=2000 function=1
		enter function=2
		allocation size=10 stack=1 repeat=3
		free allocation=1
		return time=3000
		free track=2 allocation=2
		return track=3 time=4000
	EOF
	expect_trace -m -l --thread=9 <<-EOF
		outer
		    inner
		    <-- inner (time: 1.000 us) (total: 30 B) (diff: +29 B)
		        +3 at inner, app (30 B)
		<-- outer (time: 2.000 us) (total: 20 B) (diff: +19 B)
		    +2 at inner, app (20 B)
	EOF
}

test_deep_recursion_keeps_the_output_linear() {
	printf 'function f\nenter track=1 time=2000 function=1 repeat=3000\nexit time=2001\n' | describe
	run pfmon report --view=trace
	expect_match stdout '^ {512}\[depth 2999\] f$'
	run pfmon report --format=folded
	expect_eq "$(wc -l <stdout)" 1024 "chains"
	expect_eq "$(awk '{ ns += $2 } END { print ns }' stdout)" 1 "their time"
}

test_options_that_do_not_fit() {
	describe_calls
	expect_report_refused "'functions' takes no -v" --view=functions -v
	expect_report_refused 'are for --view=trace' --format=chrome -m
	expect_report_refused 'are for --format=text' --view=trace --format=csv -l
	expect_report_refused 'takes no --top' --view=trace --top=1
	expect_report_refused "prints the view 'graph'" --format=dot --view=marks
}

run_tests "$@"
