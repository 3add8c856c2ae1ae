# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The parts of the guest's initramfs that come from Debian. Each is a cache
# entry with an archive, root.cpio. The kernel unpacks concatenated archives in turn.

# The base system. Its entry also has a sysroot, to compile against.
image_base_entry() {
	cache_entry "base-$arch" "$(<"${BASH_SOURCE[0]}")" image_base_packages image_base_make
}

image_base_packages() {
	debian_resolve_with_dependencies busybox-static jq libcap2 libcmocka0 libelf1 libpfm4
	debian_resolve libcap-dev libcmocka-dev libelf-dev libpfm4-dev
}

image_base_make() {
	local libraries=(libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libgcc_s.so.1
			 libcap.so.2 libcmocka.so.0 libelf.so.1 libpfm.so.4)
	local library

	mkdir -p root/{bin,dev,etc,lib/modules,proc,root,run,sbin,sys,tmp,usr/bin,usr/sbin}
	image_add_program bin/busybox
	ln -s busybox root/bin/sh
	image_add_program usr/bin/jq
	install -D "$(find lib -type f -name "${dynamic_loader##*/}")" "root/$dynamic_loader"
	for library in "${libraries[@]}"; do
		image_add_library "$library"
	done
	printf '%s\n' root:x:0:0::/root:/bin/sh user:x:1000:1000::/tmp:/bin/sh >root/etc/passwd
	printf '%s\n' root:x:0: user:x:1000: >root/etc/group
	image_archive root >"$1/root.cpio"

	mkdir -p "$1/sysroot/lib"
	mv usr/include "$1/sysroot"
	cp root/lib/libcap.so.2 "$1/sysroot/lib/libcap.so"
	cp root/lib/libcmocka.so.0 "$1/sysroot/lib/libcmocka.so"
}

# The tools that pfmon is compared with.
image_peers_entry() {
	cache_entry "peers-$arch" "$(<"${BASH_SOURCE[0]}")" image_peers_packages image_peers_make
}

image_peers_packages() {
	debian_resolve_with_dependencies linux-perf
}

image_peers_make() {
	mkdir -p root/lib
	image_add_program usr/bin/perf
	# The base system's C library must stay the one that matches its loader.
	rm -f root/lib/lib{c,m}.so.6 "root/$dynamic_loader"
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
