#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The view of memory, on recordings whose values are known, and the verb that prints it.
#
# Machines: host

# shellcheck source=tests/cli/recordings.sh
. "$(dirname "$0")/recordings.sh"

# Thread 7 initialises grid on node 0, and thread 8 uses it from node 1.  A node is 1 + its number.
describe_memory() {
	describe <<-EOF
		probe kind=${1:-0} libc
		probe kind=3
		area kind=1 pid=7 start=0x10000 length=8192 module=1 grid
		area kind=1 pid=7 start=0x11f00 length=64 module=1 a%1bb
		area kind=1 pid=7 start=0x20000 length=65536 module=1 idle
		area kind=1 pid=7 start=0x30000 length=8 module=1 flag
		area kind=4 pid=7 length=65536 /memfd:pfmon-ring
		access track=1 time=2000 probe=2 area=1 page=16 writes=1 node=1 home=1
		access probe=2 area=1 page=17 writes=1 node=1 home=1
		access probe=1 area=2 page=17 reads=30 writes=70 node=1 home=1
		access track=2 probe=1 area=1 page=16 reads=500 node=2 home=1
		access probe=1 area=1 page=17 reads=200 writes=100 node=2 home=1
		access probe=1 area=1 page=17 reads=100 node=2 home=2
	EOF
}

test_regions_are_summed_without_their_first_touches() {
	describe_memory
	expect_rows .accesses,.reads,.writes,.percent,.pages "900,800,100,90,2 100,30,70,10,1 0,0,0,0,0 0,0,0,0,0"
	expect_json stdout '.rows[2].region == "idle" and any(.notes[]; test("blind.*libc"))'
	expect_rows .source,.unit,.total_samples exact,accesses,1000 --top=1
	expect_rows .region,.accesses,.first_tid grid,900,7 --thread=8 --top=1
	expect_rows .page,.accesses,.region,.home,.first_node "0x10000,500,grid,0,0 0x11000,500,grid,1,0" --by=page
}

test_initialising_on_the_wrong_node_is_diagnosed() {
	describe_memory
	expect_rows .node,.home,.accesses "0,0,100 1,0,800 1,1,100" --by=node
	expect_rows .node,.home,.first_node,.first_tid,.moved_pages 1,0,0,7,1 --top=1
	run pfmon report --by=node
	expect_match stdout '^# advice: 89% .* grid are remote: it was initialised on node 0 .* used from node 1'
	expect_match stdout '^  node 1  *800  *100$'
	expect_eq "$(grep -c advice stdout)" 1 "pieces of advice"
}

test_parts_get_advice_and_shared_pages_none() {
	describe <<-EOF
		probe kind=0
		area kind=1 halves
		area kind=1 shared
		access track=1 probe=1 area=1 page=1 reads=600 node=1 home=1
		access probe=1 area=1 page=2 reads=600 node=2 home=1
		access probe=1 area=2 page=3 reads=500 node=1 home=1
		access probe=1 area=2 page=3 reads=500 node=2 home=1
	EOF
	expect_rows .region,.remote_percent "halves,50 shared,50"
	expect_json stdout '(.rows[0].advice | test("each part")) and .rows[1].advice == null'
}

test_charts_are_plain_in_a_pipe() {
	describe_memory
	run pfmon report
	expect_match stdout '^# Memory by region; source: exact; unit: accesses; samples: 1000$'
	expect_match stdout '^  90.00%  #{25,40}  .* grid$'
	expect_match stdout '^  10.00%  #{3,5}  .* a\\x1bb$'
	expect_match stdout '^   0.00% .* idle$'
	expect_match stdout '^# and 1 more$'
	expect_match stdout '^  0x10000  8.0 KiB  [|]@+[|]  grid$'
	expect_match stdout '^  0x11000  4.0 KiB  [|]#+[|]  a'
}

test_pages_are_never_called_accesses() {
	describe_memory 4
	for source in first-touch working-set; do
		for format in text csv json; do
			run pfmon report --source=$source --format=$format
			expect_match stdout grid
			! grep -i access stdout || fail "$source speaks of accesses"
		done
	done
	expect_rows .touched_pages 2 --source=first-touch --top=1
	expect_rows .page "" --by=page
	expect_json stdout 'any(.notes[]; test("neither pages nor nodes"))'
}

test_an_empty_histogram_says_why() {
	printf 'probe kind=2\nprobe kind=3\naccess track=1 probe=2 writes=1\n' | describe
	expect_rows .region "" --view=mem
	expect_json stdout '.notes[0] | test("too few samples.* 0 from bursts")'
	expect_rows .region "" --source=hardware
	expect_json stdout '.notes[0] | test("not recorded")'
	expect_report_refused "unknown source 'x'" --source=x
	expect_report_refused "takes no --source" --view=heap --source=exact
}

test_wild_values_do_no_harm() {
	describe <<-EOF
		probe kind=0
		probe kind=99
		area kind=99 start=-1 length=-1 module=9 site=9
		access track=1 probe=1 area=1 page=-1 reads=5 node=-1 home=1024
		access probe=1 area=1 page=0 reads=1
		access probe=1 area=9 page=1 writes=2 node=3
		access probe=2 reads=100
		access probe=9 reads=100
	EOF
	expect_rows .accesses "6 2" --view=mem
	for by in region page node; do
		run pfmon report --by=$by
		expect_status 0
	done
}

test_the_verb_keeps_the_status_and_the_output() {
	run pfmon mem --source=first-touch --format=json -o mem.json -- sh -c 'echo hello; exit 3'
	expect_status 3
	expect_eq "$(cat stdout)" hello "the command's output"
	expect_json mem.json '.rows[0] | .source == "first-touch" and .touched_pages > 0'
	for option in --by=x --source=x --format=dot --print-interval=0 --cflags; do
		run pfmon mem $option -o mem.json -- true
		expect_status 125
	done
	expect_json mem.json '.version == 1'
}

test_a_live_view_comes_while_the_command_runs() {
	run timeout 60 pfmon mem --source=first-touch --print-interval=20 --format=csv -o mem.csv -- \
		sh -c 'until grep -q first-touch mem.csv; do sleep 0.05; done'
	expect_status 0
	expect_eq "$(grep -c ^time_ns, mem.csv)" 1 "headers"
	[ "$(cut -d, -f1 mem.csv | uniq | wc -l)" -gt 2 ] || fail "there is one table only"
}

# on_terminal LOCALE
on_terminal() {
	run env SHELL=/bin/sh LC_ALL="$1" script -qec 'stty cols 200; pfmon report' /dev/null
	expect_status 0
}

test_only_a_utf8_terminal_gets_blocks() {
	command -v script >/dev/null || skip "script(1) is not installed"
	[ "$(LC_ALL=C.UTF-8 locale charmap)" = UTF-8 ] || skip "there is no locale C.UTF-8"
	describe_memory
	on_terminal C.UTF-8
	# A ninth of 40 columns is 4 and three eighths, and the next column stays in line.
	expect_match stdout '90.00%  (█){40} +900 '
	expect_match stdout '10.00%  (█){4}▍ {35} +100 '
	expect_match stdout '^# Heat map: ▁▂▃▄▅▆▇█ '
	for locale in C no_SUCH.UTF-8; do
		on_terminal $locale
		expect_match stdout '10.00%  #{4} '
	done
	run env LC_ALL=C.UTF-8 pfmon report
	expect_match stdout '10.00%  #{4} '
}

run_tests "$@"
