#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What a user gets from "make install", away from the checkout.
#
# Machines: host

# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

installed=$shared/usr

install_plainly() {
	install_with PREFIX="$installed"
}

# For the tests that only look: ./usr is a prefix that they share.
use_installed() {
	once install_plainly
	ln -s "$installed" usr
	export PKG_CONFIG_PATH="$installed/lib/pkgconfig"
}

test_all_works_under_any_prefix() {
	prefix="$PWD/Jo's \"tools\" & more #1"
	install_with PREFIX="$prefix"
	expect_pfmon_counts "$prefix"

	copy_example
	PKG_CONFIG_PATH=$(realpath "$prefix/lib/pkgconfig")
	export PKG_CONFIG_PATH
	flags=$(pkg-config --cflags --libs libpmu)
	succeed sh -c "cc count.c $flags"
	succeed env -i ./a.out
	expect_example_counted

	expect_pfmon_records "$prefix"
	expect_reader_works --shared
	succeed readelf -d a.out
	expect_match stdout 'NEEDED.*\[libpmu-record\.so\.1\]'
	expect_reader_works --static
}

test_installing_builds_first() {
	once make_clone
	succeed make -n -C "$clone" install O="$PWD/new"
	expect_match stdout " -o $PWD/new/pfmon "
	expect_match stdout " -o $PWD/new/lib/pfmon/verbs "
}

# It starts from the objects that are there, of which counting's need no pkg-config.
test_without_the_libraries_pfmon_counts_and_says_why_it_cannot_record() {
	mkdir -p new/obj
	cp -a "$built/flags" new
	cp -a "$built/obj/libpmu" "$built/obj/pfmon" new/obj
	rm -r new/obj/libpmu/record new/obj/pfmon/verb
	succeed env PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH= \
		make -s -C "$top" -j2 install O="$PWD/new" PREFIX="$PWD/usr"
	expect_match stderr 'will only count.* glib-2.0'
	expect_eq "$(find new usr -name 'libpmu-record.[aps]*' -o -name verbs)" ''
	expect_pfmon_counts "$PWD/usr"
	for verb in 'record true' report; do
		# shellcheck disable=SC2086 # Its words.
		run usr/bin/pfmon $verb
		expect_status 125
		expect_match stderr 'only counts.*GLib'
	done
}

test_without_the_web_tools_only_html_is_left_out() {
	mkdir -p new
	cp -a "$built/flags" "$built/obj" "$built"/libpmu*.a new
	succeed make -s -C "$top" -j2 O="$PWD/new" NODE_PATH=/nowhere \
		"$PWD/new/pfmon" "$PWD/new/lib/pfmon/verbs"
	succeed new/pfmon record -- true
	succeed new/pfmon report --format=json
	run new/pfmon report --format=html -o run.html
	expect_status 125
	expect_match stderr esbuild

	succeed make -s -C "$top" -j2 O="$PWD/new" "$PWD/new/lib/pfmon/verbs"
	succeed new/pfmon report --format=html -o run.html
}

test_the_readmes_example_runs_as_printed() {
	use_installed
	expect_example_works
	succeed readelf -d count
	expect_match stdout 'NEEDED.*\[libpmu\.so\.1\]'
}

test_each_example_builds_with_the_command_that_it_gives() {
	use_installed
	cp usr/share/doc/pfmon/examples/*.c .
	for source in "$top"/Documentation/examples/*.c; do
		name=$(basename "$source" .c)
		succeed sh -c "$(sed -n 's/^ \*[[:space:]]*\(cc .*\)/\1/p' "$name.c")"
		[ -x "$name" ] || fail "the command in $name.c did not build $name"
	done
	succeed env -i ./loop page-faults:u
	expect_match stdout '^page-faults:u: .* exact$'
}

test_a_program_links_statically() {
	install_with PREFIX="$PWD/usr" LIBDIR=lib64
	export PKG_CONFIG_PATH="$PWD/usr/lib64/pkgconfig"
	copy_example
	succeed sh -c 'cc -static count.c $(pkg-config --static --cflags --libs libpmu)'
	rm -r usr
	succeed ./a.out
	expect_example_counted
}

test_each_header_compiles_alone_and_beside_libpfms() {
	use_installed
	for header in usr/include/*/*; do
		succeed cc -Wall -Werror -fsyntax-only -Iusr/include -include "$header" \
			-include perfmon/pfmlib.h -xc /dev/null
	done
	expect_eq "$(ls usr/include)" pmu
	expect_match usr/include/pmu/perfmon.h PERFMON_IOC_LOAD
}

test_man_and_bash_find_their_files() {
	use_installed
	for page in usr/share/man/man?/*; do
		succeed man -M "$PWD/usr/share/man" -w "${page##*.}" "$(basename "${page%.*}")"
	done
	succeed bash -c '. usr/share/bash-completion/completions/pfmon && complete -p pfmon'
}

test_python_finds_the_library_of_its_prefix() {
	install_with PREFIX="$PWD/usr" LIBDIR=lib/elsewhere
	expect_python_works "$PWD/usr/lib/python3/dist-packages"
}

test_the_python_module_goes_where_python_looks() {
	export PYTHONUSERBASE="$PWD/local"
	install_with PREFIX="$PWD/local" PYTHON=/usr/bin/python3
	succeed /usr/bin/python3 -c 'import pmu; print(pmu.__file__)'
	expect_match stdout "^$PWD/local/"
}

test_the_versions_agree() {
	use_installed
	expect_eq "$(pkg-config --modversion libpmu libpmu-record | uniq)" "$version"
	succeed usr/bin/pfmon --version
	expect_match stdout " $version\$"
}

test_destdir_is_not_recorded_and_the_umask_is_ignored() {
	once copy_products
	umask 077
	install_with DESTDIR="$PWD/stage" PREFIX=/opt/x LIBDIR=/opt/x/lib64
	expect_eq "$(ls stage)/$(ls stage/opt)" opt/x
	expect_match stage/opt/x/lib64/pkgconfig/libpmu.pc '^libdir=/opt/x/lib64$'
	expect_eq "$(grep -rlF "$PWD/stage" stage)" '' "files that name DESTDIR"
	expect_eq "$(find stage ! -perm -444)" '' "unreadable files"
}

test_uninstall_removes_ours_and_nothing_else() {
	prefix="$PWD/my prefix"
	install_with PREFIX="$prefix"
	install_with PREFIX="$prefix"
	mkdir "$prefix/lib/python3/dist-packages/pmu/__pycache__"
	touch "$prefix/bin/theirs" "$prefix/include/pmu/theirs.h"
	make_in_clone uninstall PREFIX="$prefix" O="$PWD/never-built"
	expect_status 0
	expect_eq "$(files_under "$prefix" | xargs)" './bin/theirs ./include/pmu/theirs.h'
	expect_eq "$(cd "$prefix" && find . | grep -E 'pmu|pfmon|perfmon' | xargs)" \
		'./include/pmu ./include/pmu/theirs.h'
}

test_a_bad_destination_is_refused_before_any_file_is_written() {
	mkdir usr
	touch usr/src
	make_in_clone install PREFIX="$PWD/usr"
	expect_status 2
	expect_match stderr 'usr/src is not a directory'
	expect_eq "$(files_under usr)" ./src
}

run_tests "$@"
