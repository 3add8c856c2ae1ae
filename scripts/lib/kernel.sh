# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The guests' kernels. Each is a cache entry that holds:
#
#   image      the kernel
#   build      a KDIR for building modules
#   modules/   modules that the guest loads first, in the order of their names

stock_kernels=(6.1 6.12)

kernel_check_name() {
	[[ " ${stock_kernels[*]} debug " == *" $1 "* ]] ||
		die "unknown kernel '$1'; choose from: ${stock_kernels[*]} debug"
}

# kernel_entry NAME
kernel_entry() {
	local kernel=$1 recipe

	if [[ $kernel == debug ]]; then
		recipe=$(debug_kernel_options && declare -f debug_kernel_{make,configure,keep})
		cache_entry "linux-debug-$arch" "$recipe" debug_kernel_packages debug_kernel_make
	else
		recipe=$(declare -f stock_kernel_{packages,make,keep_headers,keep_modules})
		cache_entry "linux-$kernel-$arch" "$recipe ${transport_modules[*]}" \
			stock_kernel_packages stock_kernel_make
	fi
}

# kernel_make ENTRY DIRECTORY ARGUMENT...: runs the project's Makefile against that kernel.
kernel_make() {
	project_make O="$2" KDIR="$1/build" ARCH="$kernel_arch" CROSS_COMPILE="$triplet-" "${@:3}"
}

# Debian's kernels

stock_kernel_packages() {
	local flavour=$kernel-cloud-$debian_arch image headers common kbuild

	# The release's own kernel has no version in its metapackages' names.
	flavour=${flavour#6.1-}
	image=$(debian_dependency "linux-image-$flavour" linux-image-)
	headers=$(debian_dependency "linux-headers-$flavour" linux-headers-)
	common=$(debian_dependency "$headers" linux-headers-)
	kbuild=$(debian_dependency "$headers" linux-kbuild-)
	[[ $image == linux-image-$kernel.* ]] ||
		die "this machine's apt sources offer $image, not Linux $kernel; Debian 12's have both"
	debian_resolve "$image" "$headers" "$common" "$kbuild:$(dpkg --print-architecture)"
}

stock_kernel_make() {
	mv boot/vmlinuz-* "$1/image"
	stock_kernel_keep_modules "$1"
	stock_kernel_keep_headers "$1"
}

stock_kernel_keep_modules() {
	local name file number=0

	mkdir "$1/modules"
	for name in "${transport_modules[@]}"; do
		# A module that is not there is built in.
		file=$(find . -name "$name.ko" -o -name "$name.ko.xz")
		[[ -z $file ]] || xz -dcf "$file" >"$1/modules/$number-$name.ko"
		number=$((number + 1))
	done
}

stock_kernel_keep_headers() {
	mkdir -p "$1/usr/lib"
	mv usr/src "$1/usr"
	mv usr/lib/linux-kbuild-* "$1/usr/lib"
	ln -sr "$1"/usr/src/linux-headers-*-"$debian_arch" "$1/build"
	sed -i "s| /usr/src/| $1/usr/src/|" "$1/build/Makefile"
	# Type information for modules would need pahole, and nothing here reads it.
	sed -i /CONFIG_DEBUG_INFO_BTF/d "$1/build/include/config/auto.conf"
}

# The debug kernel

debug_kernel_packages() {
	! $show_progress || say "building a kernel takes ten minutes or more on two cores"
	debian_resolve linux-source-6.12
}

debug_kernel_options() {
	grep -h ^CONFIG_ "$top"/scripts/guest/debug{,-"$arch"}.config
}

debug_kernel_make() {
	export ARCH=$kernel_arch CROSS_COMPILE=$triplet-
	unset CC CFLAGS CPPFLAGS LDFLAGS KBUILD_OUTPUT

	mkdir linux
	tar -xf usr/src/linux-source-*.tar.xz -C linux --strip-components=1
	cd linux || return
	debug_kernel_configure
	make -s -j"$(nproc)" "${kernel_image##*/}" modules
	debug_kernel_keep "$1"
}

debug_kernel_configure() {
	local dropped

	debug_kernel_options >wanted.config
	make -s KCONFIG_ALLCONFIG=wanted.config allnoconfig
	# Kconfig silently drops an option whose dependencies are not met.
	dropped=$(grep -vxFf .config wanted.config || true)
	[[ -z $dropped ]] || die "the kernel's configuration lacks:"$'\n'"$dropped"
}

debug_kernel_keep() {
	cp "$kernel_image" "$1/image"
	mkdir "$1/modules"
	# With CC equal to HOSTCC, the build tools stay those of this machine.
	srctree=. SRCARCH=$kernel_arch CC=gcc HOSTCC=gcc MAKE=make KCONFIG_CONFIG=.config \
		scripts/package/install-extmod-build "$1/build"
	cp .config "$1/build"
}
