#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host (smp)
#
# Which object each call runs on, and which calls a filter shows.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

build=$builds/plain

# trace PROGRAM SCENARIO [OPTION]...: "calls" gets the calls on the program's own classes.
trace() {
	program=$build/$1 scenario=$2
	shift 2
	run timeout 60 pfmon trace -o trace "$@" -- "$program" "$scenario"
	expect_status 0
	expect_eq "$(cat stdout)" "the end"
	sed -n 's/^ *\(.*#[0-9].*\)/\1/p' trace | grep -Ev '^(std::|__gnu|scenario)|lambda' >calls
}

expect_instances() {
	diff - calls || fail "the calls differ"
}

test_class_is_the_dynamic_type_from_birth_to_death() {
	trace classes dynamic-types
	expect_instances <<-END
		Group#1.Group::Group
		Group#1.System::System
		Group#1(model).System::setup
		Group#2.Group::Group
		Group#2.System::System
		Group#2(aero).System::setup
		System#1.System::System
		Solver#1(a name that is too long for the string itself).System::setup
		Group#2(wing).System::setup
		Solver#1(a name that is too long for the string itself).System::~System
		Group#2(wing).Group::~Group
		Group#2(wing).System::~System
		Group#1(model).Group::~Group
		Group#1(model).System::~System
	END
}

test_every_base_leads_to_the_whole_object() {
	trace classes bases
	expect_instances <<-END
		File#1(/etc/motd).Writer::write
		File#1(/etc/motd).Reader::read
		File#1(/etc/motd).Counted::hold
		Diamond#1(shared).Right::veer
		Diamond#1(shared).Left::turn
		Diamond#1(shared).Named::greet
		Box<long unsigned int, 3>#1(box).Writer::write
		(anonymous namespace)::Hidden#1(/tmp/hidden).Writer::write
	END
}

test_a_first_member_is_an_object_of_its_own() {
	trace classes members
	expect_instances <<-END
		Plain#1.Plain::touch
		Nest#1.Nest::visit
		Plain#2.Plain::touch
		Plain#1.Plain::touch
		Nest#1.Nest::visit
		Plain#2.Plain::touch
	END
}

test_a_free_or_a_return_ends_an_object() {
	trace classes reuse
	expect_eq "$(sed 's/.*#\([0-9]*\).*/\1/' calls | xargs)" "1 2 3 3 4 4 5 5 6 6" numbers
	trace structs heap
	expect_eq "$(sed 's/.*#\([0-9]*\).*/\1/' calls | xargs)" "1 1 2 2 3 3" numbers
}

test_a_constructor_begins_an_object() {
	trace classes placement
	grep -v System::System calls >all && mv all calls
	expect_instances <<-END
		Group#1.Group::Group
		Group#1(one).System::setup
		Group#2.Group::Group
		Group#2(two).System::setup
		Solver#1(three).System::setup
		Fragile#1.Fragile::Fragile
		Fragile#2.Fragile::Fragile
	END
}

test_constructors_count_even_if_they_do_not_show() {
	trace classes placement --pattern=System::setup
	expect_instances <<-END
		Group#1(one).System::setup
		Group#2(two).System::setup
		Solver#1(three).System::setup
	END
}

test_bad_pointers_are_harmless() {
	trace classes bad-pointers
	expect_instances <<-END
		System#1.System::setup
		System#2.System::setup
		File#1.Writer::write
		File#1.Writer::write
	END
	expect_match trace '^ *System::setup'
	trace classes protected-pages
	expect_eq "$(sed 's/\..*//' calls | xargs)" "Named#1(shared) Named#1 Named#1(shared) Named#1"
}

test_in_c_it_is_the_first_pointer_to_a_struct() {
	trace structs statics
	expect_instances <<-END
		node#1(root).use_node
		node#2(/usr).use_node
		node#3.use_node
		link#1.use_link
		node#1(root).use_node
		counter_t#1.use_counter
		node#2($(printf %125s '' | tr ' ' x)...).use_node
	END
}

test_exec_starts_afresh() {
	trace structs exec
	expect_eq "$(head -2 calls | xargs)" "node#1(/usr).use_node node#1(root).use_node"
}

test_programs_built_for_tracing_have_instances_too() {
	for build in "$builds/patchable" "$builds/instrumented"; do
		trace structs statics
		expect_match calls '^node#2\(/usr\)\.use_node'
	done
}

test_a_recording_has_the_same_instances() {
	trace classes bases
	run pfmon record --calls -- "$program" bases
	run pfmon report --view=trace
	expect_match stdout 'Diamond#1\(shared\)\.Named::greet'
}

# expect_solved NAMES FILTER...
expect_solved() {
	names=$1
	shift
	for filter; do
		shift
		set -- "$@" -f "$filter"
	done
	trace classes solving "$@"
	expect_eq "$(sed -n 's/.*(\(.*\))\.System::solve.*/\1/p' calls | xargs)" "$names" "$*"
}

test_filters_see_arguments() {
	expect_solved "aero newton" 'System:steps > 1'
	expect_eq "$(grep -vc '^#' trace)" 2 "calls that show"
	expect_solved newton 'System:how == "krylov"'
	expect_solved aero 'System:how == 0'
	expect_solved aero 'System:limits.low == 2 && limits.high == 20'
}

test_filters_see_members() {
	expect_solved aero 'System:name == "aero"'
	expect_solved newton 'System:this->weight > 1'
	expect_solved "aero newton" 'System:parent->name == "model"'
	expect_solved aero 'System:mode == Mode::Fast'
	expect_solved "model newton" 'System:mode == "Slow"'
	trace structs statics -f 'counter_t:state == 5'
	expect_eq "$(cat calls)" 'counter_t#1.use_counter'
	trace structs statics -f 'node:counter->state == 5 && node->name == "root"'
	expect_eq "$(cat calls)" 'node#1(root).use_node'
}

test_filters_go_by_dynamic_type_and_any_may_match() {
	expect_solved "model aero" 'Group:steps > 0'
	expect_solved aero 'Group:size > steps'
	expect_match calls '^Group#2'
	expect_solved "model newton" 'Group:size == 1' 'Solver:steps == 3'
}

test_a_filter_that_can_never_match_says_why() {
	expect_solved "" 'Gruop:steps > 0'
	expect_match stderr 'no traced call ran on this class'
	expect_solved "" 'Group:size > stesp'
	expect_match stderr "column 14.*'stesp'"
}

run_tests "$@"
