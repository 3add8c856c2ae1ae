#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What a user gets from "make install" and "make deb", away from the checkout. Nothing
# needs root or touches this machine's own directories. The tests share two
# compilations: the packages', from a clean clone, and the module's by DKMS.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
shared=$(mktemp -d) || exit
trap 'rm -rf "$shared"' EXIT
built=$PERFMON_BUILD
clone=$shared/clone
installed=$shared/usr
unpacked=$shared/unpacked
version=$(sed -n 's/^VERSION := //p' "$top/Makefile")

unset PERFMON_BUILD PREFIX DESTDIR LIBDIR PYTHONDIR LD_LIBRARY_PATH PYTHONPATH

succeed() {
	run "$@"
	expect_status 0
}

# once FUNCTION: for the first test that needs it. If it fails, so does each of them.
once() {
	if [ ! -e "$shared/$1.begun" ]; then
		touch "$shared/$1.begun"
		"$1"
		touch "$shared/$1.done"
	fi
	[ -e "$shared/$1.done" ] || fail "$1 failed in an earlier test"
}

# The clone gets uncommitted changes too, but not the files that git has not been told of.
make_clone() {
	if [ -e "$top/.git" ] && git -C "$top" rev-parse HEAD >/dev/null; then
		succeed git clone -q "$top" "$clone"
		git -C "$top" diff-index --patch --binary HEAD >changes
		succeed git -C "$clone" apply --index --allow-empty "$PWD/changes"
	else
		mkdir "$clone"
		tar -C "$top" -c --exclude=./build --exclude='./build-*' --exclude=./.git . |
			tar -C "$clone" -x
	fi
}

# Installing takes what the other tests run, and "-o all" keeps make from building it again.
copy_products() {
	once make_clone
	mkdir -p "$clone/build"
	succeed cp -a "$built/pfmon" "$built"/lib* "$clone/build"
}

make_in_clone() {
	once copy_products
	run make -s -C "$clone" -o all "$@"
}

install_with() {
	make_in_clone install "$@"
	expect_status 0
}

install_plainly() {
	install_with PREFIX="$installed"
}

# For the tests that only look: ./usr is a prefix that they share.
use_installed() {
	once install_plainly
	ln -s "$installed" usr
	export PKG_CONFIG_PATH="$installed/lib/pkgconfig"
}

files_under() {
	(cd "$1" && find . ! -type d | sort)
}

build_packages() {
	once make_clone
	files_under "$clone" | grep -v '^./build/' >before
	# Full debugging information is slow to make, and changes no code.
	succeed env DEB_CFLAGS_APPEND=-g1 make -C "$clone" deb
	files_under "$clone" | grep -v '^./build/' >after
	succeed diff before after
	for package in "$clone"/build/deb/*.deb; do
		case $package in
		*-dbgsym_*) ;;
		*) succeed dpkg-deb --extract "$package" "$unpacked" ;;
		esac
	done
}

# Debian's kernel for this machine, from the guests' cache.
kernel_headers() {
	bash -c 'for library in common arch cache debian kernel; do . "$0/$library.sh"; done
		 arch_select "$(uname -m | sed s/aarch64/arm64/)"
		 echo "$(kernel_entry 6.1)/build"' "$top/scripts/lib"
}

# dkms_build RELEASE: no such release is installed, so DKMS makes no signing key for it.
dkms_build() {
	mkdir -p "$shared/dkms"
	run env PATH="$PATH:/usr/sbin" dkms build "perfmon/$version" -k "$1" \
		--dkmstree "$shared/dkms" --sourcetree "$unpacked/usr/src" \
		--kernelsourcedir "$(kernel_headers)"
}

build_module() {
	once build_packages
	dkms_build 6.1.0-perfmon.test
	cat "$shared/dkms/perfmon/$version/build/make.log"
	expect_status 0
	succeed cp "$shared/dkms/perfmon/$version"/*/*/module/perfmon.ko "$shared"
}

# expect_pfmon_counts PREFIX
expect_pfmon_counts() {
	succeed env -i "$1/bin/pfmon" --format=json -o counts.json -e page-faults:u -- /bin/true
	expect_json counts.json '.counts[0] | .status == "exact" and .value > 10'
}

# expect_pfmon_records PREFIX: and leaves pfmon.data, whose samples it sets $samples to.
expect_pfmon_records() {
	succeed env -i "$1/bin/pfmon" record -e page-faults:u -c 1 -- /bin/true
	succeed env -i "$1/bin/pfmon" report --view=profile --format=json
	samples=$(jq '[.rows[].samples] | add' stdout)
	expect_between "$samples" 10 10000 samples
}

# expect_reader_works [--static]: the program in libpmu-record(3) agrees with pfmon.
expect_reader_works() {
	groff -man -Tascii -P-cbou "$top/Documentation/man3/libpmu-record.3" |
		sed -n '/^EXAMPLES/,/^SEE ALSO/s/^ //p' >reader.c
	succeed sh -c "cc -Wall -Werror $* reader.c $(pkg-config "$@" --cflags --libs libpmu-record)"
	succeed ./a.out <pfmon.data
	expect_eq "$(cat stdout)" "$samples samples"
}

# Writes the README's program, and the commands in the block after it.
copy_example() {
	awk '/^```/ { if ($0 == "```c" || block) block++; next }
	     block == 1 { print >"count.c" }
	     block == 3 { print >"commands" }' "$top/README.md"
}

expect_example_counted() {
	expect_match stdout '^[1-9][0-9]* page faults, exact$'
}

expect_example_works() {
	copy_example
	succeed sh -e commands
	expect_empty stderr
	expect_example_counted
}

# expect_python_works DIRECTORY
expect_python_works() {
	succeed env PYTHONPATH="$1" PYTHONDONTWRITEBYTECODE= python3 -c 'import pmu
with pmu.region("work"):
    print(open("/proc/self/maps").read())'
	expect_match stdout " ${1%/lib/*}/lib/.*libpmu.so.1"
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
	expect_reader_works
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

test_the_packages_hold_what_make_install_installs() {
	once build_packages
	install_with DESTDIR="$PWD/stage" PREFIX=/usr PYTHONDIR=lib/python3/dist-packages \
		LIBDIR="lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)"
	files_under stage | grep -v /pmu/libpmu.so >installed
	files_under "$unpacked" | grep -Ev '/(copyright|changelog.gz)$' | sed 's/\.gz$//' | sort >packed
	succeed diff installed packed
	succeed diff -r stage/usr/src "$unpacked/usr/src"
}

test_the_packages_work() {
	once build_packages
	libdir=$unpacked/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	expect_pfmon_counts "$unpacked/usr"
	expect_no_match "$libdir/pkgconfig/libpmu.pc" rpath
	# These stand in for being in the root directory.
	export PKG_CONFIG_SYSROOT_DIR="$unpacked" PKG_CONFIG_PATH="$libdir/pkgconfig"
	export LD_LIBRARY_PATH="$libdir"
	expect_example_works
	expect_pfmon_records "$unpacked/usr"
	expect_reader_works
	expect_python_works "$unpacked/usr/lib/python3/dist-packages"
}

test_the_modules_package_makes_the_group_and_calls_dkms() {
	once build_packages
	succeed dpkg-deb --control "$clone"/build/deb/perfmon-dkms_*.deb .
	group=$(sed -n 's/.*GROUP="\([^"]*\)".*/\1/p' "$unpacked"/usr/lib/udev/rules.d/*)
	expect_match postinst "groupadd .* $group\$"
	expect_match postinst "^DKMS_VERSION=$version\$"
	expect_match prerm 'dkms remove'
}

test_dkms_builds_the_module() {
	once build_module
	succeed readelf -p .modinfo "$shared/perfmon.ko"
	expect_match stdout ' name=perfmon$'
	expect_match stdout ' vermagic=6\.1\.'
}

test_dkms_skips_just_the_versions_that_would_not_build() {
	once build_packages
	dkms_build 6.10.0-perfmon.test
	expect_status 77

	grep -o 'PERFMON_KERNEL_IS([0-9, ]*)' "$top/kernel/compat.h" | tr -cs '0-9\n' ' ' |
		awk '{ print $1 "." $2 ".0" }' | sort -u >reviewed
	pattern=$(sed -n 's/^BUILD_EXCLUSIVE_KERNEL="\(.*\)"/\1/p' "$top/kernel/dkms.conf")
	{ seq -f 5.%g.0 0 19 && seq -f 6.%g.0 0 19 && seq -f 7.%g.0 0 19; } | grep -E "$pattern" | sort >built
	succeed diff reviewed built
}

# Every guest tests "make module", so the module that DKMS built saves a compilation.
test_kdir_installs_the_module_too() {
	once build_module
	once copy_products
	cp "$shared/perfmon.ko" "$clone/build"
	release=$(readelf -p .modinfo "$shared/perfmon.ko" | sed -n 's/.* vermagic=\([^ ]*\).*/\1/p')
	install_with -o module KDIR="$(kernel_headers)" DESTDIR="$PWD/stage"
	succeed cmp "$shared/perfmon.ko" "stage/lib/modules/$release/extra/perfmon.ko"
	make_in_clone uninstall DESTDIR="$PWD/stage"
	expect_eq "$(files_under stage)" ''
}

run_tests "$@"
