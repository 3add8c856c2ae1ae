# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The cache of kernels and images. An entry is a directory that is named after
# what it was made from, and never changes once it is complete.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/perfmon

# Slow steps announce themselves, but never in output that is being captured.
show_progress=false
[[ ! -t 2 ]] || show_progress=true

# cache_path NAME INPUT...
cache_path() {
	echo "$cache/$1-$(printf '%s\0' "${@:2}" | sha256sum | cut -c1-12)"
}

# cache_entry NAME RECIPE RESOLVE MAKE: prints the entry's path, making it if need be.
#
# RESOLVE prints the Debian packages to start from. MAKE runs in a scratch
# directory where they are unpacked, and fills the directory that it is given.
# RECIPE is text that changes whenever MAKE's result would.
cache_entry() {
	with_lock "$cache/$1.lock" cache_find_or_make "$@"
}

cache_find_or_make() {
	local name=$1 recipe=$2 resolve=$3 make=$4
	local record=$cache/$name.packages packages entry

	# Going by the versions that were last resolved keeps a warm cache off the network.
	packages=$(cat "$record" 2>/dev/null || true)
	entry=$(cache_path "$name" "$recipe" "$packages")
	if [[ ! -e $entry/complete ]]; then
		! $show_progress || say "preparing $name in $cache"
		debian_update
		packages=$("$resolve")
		entry=$(cache_path "$name" "$recipe" "$packages")
		[[ -e $entry/complete ]] ||
			quietly "preparing $name" cache_make "$entry" "$make" "$packages"
		echo "$packages" >"$record"
	fi
	echo "$entry"
}

cache_make() {
	local entry=$1 make=$2 packages=$3

	rm -rf "$entry"
	mkdir -p "$entry/scratch"
	cd "$entry/scratch" || return
	debian_unpack "$packages"
	"$make" "$entry"
	rm -rf "$entry/scratch"
	touch "$entry/complete"
}
