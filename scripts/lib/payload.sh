# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The part of the guest's initramfs that comes from this checkout. Each function
# builds something and copies it into the directory $payload.

# payload_make ARGUMENT...: user space, compiled against the base system in $base_dir.
payload_make() {
	local sysroot=$base_dir/sysroot

	PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig \
		PKG_CONFIG_SYSROOT_DIR=$sysroot \
		quietly "building for the guest" project_make O="$guest_build" \
		CC="$triplet-gcc" AR="$triplet-ar" PKG_CONFIG=pkg-config ESBUILD= \
		CPPFLAGS="-isystem $sysroot/usr/include -isystem $sysroot/usr/include/$triplet" \
		LDFLAGS="-L$sysroot/lib -Wl,-rpath-link,$sysroot/lib" \
		PERFMON_COVERAGE="${PERFMON_COVERAGE:+$guest_build}" "$@"
}

# payload_install FILE PATH-IN-GUEST
payload_install() {
	install -D "$1" "$payload/$2"
}

# payload_add_module TARGET FILE: for the kernel in $kernel_dir.
payload_add_module() {
	local output=$guest_build/${kernel_dir##*/}

	quietly "building $2" kernel_make "$kernel_dir" "$output" "$1" \
		${PERFMON_COVERAGE:+GCOV_PROFILE=y}
	payload_install "$output/$2" "lib/modules/$2"
}

payload_add_libpmu() {
	payload_make "$guest_build/libpmu.so"
	mkdir -p "$payload/lib"
	cp -P "$guest_build"/libpmu.so* "$payload/lib"
}

payload_add_pfmon() {
	payload_make all
	payload_install "$guest_build/pfmon" usr/bin/pfmon
	payload_install "$guest_build/lib/pfmon/verbs" usr/lib/pfmon/verbs
	payload_install "$guest_build/lib/pfmon/trace.so" usr/lib/pfmon/trace.so
	payload_install "$guest_build/lib/pfmon/sync.so" usr/lib/pfmon/sync.so
	payload_add_libpmu
}

payload_add_workloads() {
	local source name

	payload_make workloads
	for source in "$top"/tests/workloads/*.c; do
		name=$(basename "$source" .c)
		payload_install "$guest_build/tests/workloads/$name" "usr/local/bin/$name"
	done
	for source in "$top"/Documentation/examples/*.c; do
		name=example-$(basename "$source" .c)
		payload_install "$guest_build/tests/workloads/$name" "usr/local/bin/$name"
	done
}

payload_add_trace_programs() {
	payload_make trace-programs
	cp -r "$guest_build/tests/trace" "$payload/tests"
}

# payload_add_tests NAME...: each is relative to tests/, a program's without its ".c".
payload_add_tests() {
	local name programs=()

	for name; do
		[[ $name == *.sh ]] || programs+=("$guest_build/tests/$name")
	done
	((${#programs[@]} == 0)) || payload_make "${programs[@]}"

	# The whole directory, because scripts source their neighbours and read data files.
	cp -r "$top/tests" "$payload"
	# cli/test_manual.sh runs the examples.
	cp -r "$top/README.md" "$top/Documentation" "$payload"
	for name; do
		[[ $name == *.sh ]] || payload_install "$guest_build/tests/$name" "tests/$name"
	done
	[[ " $*" != *" trace/"* ]] || payload_add_trace_programs
	[[ " $*" != *" api/"* && " $*" != *" bench/"* ]] || payload_add_libpmu
	[[ $arch != arm64 ]] || payload_add_module test-module perfmon_test.ko
}
