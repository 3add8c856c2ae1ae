# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The parts of the guest's initramfs that come from Debian. Each is a cache
# entry with an archive, root.cpio. The kernel unpacks concatenated archives in turn.

# What the guest's programs may link or open: -lNAME, and the package to develop with it.
declare -A image_libraries=(
	[cap]=libcap-dev
	[capstone]=libcapstone-dev
	[cmocka]=libcmocka-dev
	[dw]=libdw-dev
	[elf]=libelf-dev
	[glib-2.0]=libglib2.0-dev
	[pfm]=libpfm4-dev
	[zstd]=libzstd-dev
)

# The base system. Its entry also has a sysroot, to compile against.
image_base_entry() {
	cache_entry "base-$arch" "$(<"${BASH_SOURCE[0]}")" image_base_packages image_base_make
}

image_base_packages() {
	local package names=(busybox-static gojq jq libstdc++6)

	for package in "${image_libraries[@]}"; do
		names+=("$(debian_library_of "$package")")
	done
	debian_resolve_with_dependencies "${names[@]}"
	# Without their dependencies, which include a C library and Python.
	debian_resolve "${image_libraries[@]}" | sort
}

image_base_make() {
	local libraries=(libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libgcc_s.so.1
			 libstdc++.so.6)
	local library

	mkdir -p root/{bin,dev,etc,lib/modules,proc,root,run,sbin,sys,tmp,usr/bin,usr/sbin}
	image_add_program bin/busybox
	ln -s busybox root/bin/sh
	image_add_program usr/bin/gojq
	image_add_program usr/bin/jq
	install -D "$(find lib -type f -name "${dynamic_loader##*/}")" "root/$dynamic_loader"
	for library in "${!image_libraries[@]}"; do
		libraries+=("$(image_soname "$library")")
	done
	for library in "${libraries[@]}"; do
		image_add_library "$library"
	done
	printf '%s\n' root:x:0:0::/root:/bin/sh user:x:1000:1000::/tmp:/bin/sh >root/etc/passwd
	printf '%s\n' root:x:0: user:x:1000: >root/etc/group
	image_archive root >"$1/root.cpio"
	image_make_sysroot "$1/sysroot"
}

# image_soname NAME: a development link leads to libNAME.so.MAJOR, or to a longer name.
image_soname() {
	basename "$(readlink "usr/lib/$triplet/lib$1.so")" | grep -oE '^.*\.so\.[0-9]+'
}

# image_make_sysroot DIRECTORY
image_make_sysroot() {
	local library

	mkdir "$1"
	cp -r root/lib "$1"
	for library in "${!image_libraries[@]}"; do
		ln -s "$(image_soname "$library")" "$1/lib/lib$library.so"
	done
	ln -s libstdc++.so.6 "$1/lib/libstdc++.so"
	find usr/include "usr/lib/$triplet" \( -name '*.h' -o -name '*.pc' \) \
		-exec cp --parents -t "$1" {} +
	# pkg-config would insist on these, though only static linking needs them.
	sed -i '/^Requires.private:/d' "$1/usr/lib/$triplet"/pkgconfig/*.pc
}

# The tools that pfmon is compared with.
image_peers_entry() {
	cache_entry "peers-$arch" "$(<"${BASH_SOURCE[0]}")" image_peers_packages image_peers_make
}

image_peers_packages() {
	debian_resolve_with_dependencies linux-perf
}

image_peers_make() {
	local library

	mkdir -p root/lib
	image_add_program usr/bin/perf
	# The base system's libraries must stay those that match its loader and its sysroot.
	for library in "$(image_base_entry)"/sysroot/lib/*; do
		rm -f "root/lib/${library##*/}"
	done
	rm -f "root/$dynamic_loader"
	image_archive root >"$1/root.cpio"
}

# image_add_program PATH: copies an unpacked program and its libraries into root/.
image_add_program() {
	install -D "$1" "root/$1"
	image_add_libraries_of "$1"
}

image_add_library() {
	local found

	[[ ! -e root/lib/$1 ]] || return 0
	found=$(find lib usr/lib -name "$1" -print -quit)
	[[ -n $found ]] || die "no package provides $1"
	cp -L "$found" root/lib
	image_add_libraries_of "$found"
}

image_add_libraries_of() {
	local library

	for library in $(LC_ALL=C readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
		image_add_library "$library"
	done
}

# image_archive DIRECTORY: uncompressed, because inflating is slow under emulation.
image_archive() {
	# Whatever the umask was, the guest's ordinary user must be able to run things.
	chmod -R a+rX "$1"
	(cd "$1" && find . | cpio --quiet --create --format=newc --owner=0:0)
}
