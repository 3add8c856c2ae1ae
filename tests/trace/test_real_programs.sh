#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# Debian's lua5.4, and a test built from Debian's googletest, with their output unchanged.

# shellcheck source=tests/trace/alone.sh
. "$(dirname "$0")/alone.sh"

tests=$(cd "$(dirname "$0")/.." && pwd)

need_lua() {
	dpkg -s lua5.4 liblua5.4-0-dbg >/dev/null 2>&1 ||
		skip "lua5.4 or its symbols are not installed; run scripts/setup test"
	build=/usr/bin
	cp "$tests/trace/programs/work.lua" .
}

# One of its tests fails on purpose.
need_suite() {
	[ -d /usr/src/googletest ] || skip "googletest is not installed; run scripts/setup test"
	make -s -C "$tests/.." O="${builds%/tests/trace}" "$builds/suite" || fail "cannot build it"
	build=$builds expected_status=1
}

test_lua() {
	need_lua
	expect_as_if_alone lua5.4 work.lua record --calls
	expect_calls math_sqrt=500 luaB_pcall=30 luaB_error=30 luaB_yield=40 str_format=40 str_upper=10
}

test_lua_in_full() {
	need_lua
	expect_as_if_alone lua5.4 work.lua trace -v -m -l -o trace
	expect_match trace 'lua_State#2.*luaB_yield'
}

test_lua_with_its_libraries() {
	need_lua
	expect_as_if_alone lua5.4 work.lua trace -g all -o trace
	expect_match trace 'snprintf'
}

test_googletest() {
	need_suite
	expect_as_if_alone suite --gtest_print_time=0 record --calls
	expect_calls checked_half=23
}

test_googletest_in_full() {
	need_suite
	expect_as_if_alone suite --gtest_print_time=0 trace -v -m -l -o trace
	expect_match trace 'Halves_AreExact_Test#10\..*Test::Run'
}

test_googletest_with_its_libraries() {
	need_suite
	expect_as_if_alone suite --gtest_print_time=0 trace -g all -o trace
	expect_match trace '__cxa_throw'
}

run_tests "$@"
