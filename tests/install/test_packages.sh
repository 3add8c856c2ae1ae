#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What a user gets from "make deb". The tests share two compilations: the
# packages', from a clean clone, and the module's by DKMS.
#
# Machines: (host)

# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

unpacked=$shared/unpacked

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
	expect_reader_works --shared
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
