# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2034 # The tests use $version.
#
# Installs from a clone of the checkout, and tries what was installed. Nothing
# needs root or touches this machine's own directories.

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
shared=$(mktemp -d) || exit
trap 'rm -rf "$shared"' EXIT
built=$PERFMON_BUILD
clone=$shared/clone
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

files_under() {
	(cd "$1" && find . ! -type d | sort)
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

# expect_reader_works --shared|--static: the program in libpmu-record(3) agrees with pfmon.
expect_reader_works() {
	groff -man -Tascii -P-cbou "$top/Documentation/man3/libpmu-record.3" |
		sed -n '/^EXAMPLES/,/^SEE ALSO/s/^ //p' >reader.c
	flags=$(pkg-config "$1" --cflags --libs libpmu-record)
	succeed sh -c "cc -Wall -Werror ${1#--shared} reader.c $flags"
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
