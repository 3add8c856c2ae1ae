# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Debian packages for the guest. apt uses this machine's sources but a state of
# its own, so it needs no root and changes nothing outside the cache.

# debian_apt get|cache ARGUMENT...
debian_apt() {
	local state=$cache/apt-$arch

	LC_ALL=C "apt-$1" -q \
		-o APT::Architecture="$debian_arch" \
		-o APT::Architectures="$debian_arch,$(dpkg --print-architecture)" \
		-o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none \
		-o Acquire::Retries=3 \
		-o Debug::NoLocking=1 \
		-o Dir::Cache="$state" \
		-o Dir::Cache::pkgcache=pkgcache.bin \
		-o Dir::Etc::sourcelist="$state/sources.list" \
		-o Dir::State::Lists="$state/lists" \
		-o Dir::State::status="$state/status" \
		"${@:2}"
}

debian_update() {
	with_lock "$cache/apt-$arch.lock" debian_update_if_stale "$cache/apt-$arch"
}

# Linux 6.12 is only in the security suite, which debootstrap leaves out. Mirrors keep it next door.
debian_source_list() {
	local list suites

	eval "$(apt-config shell list Dir::Etc::sourcelist/f)"
	[[ ! -e $list ]] || awk 1 "$list"
	# shellcheck disable=SC2016 # These variables are apt's.
	suites=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' | sort -u)
	[[ $suites == *'-security '* ]] ||
		sed -n 's|^bookworm \(.*/debian\)/$|deb \1-security bookworm-security main|p' <<<"$suites"
}

# Superseded versions leave the archive, so old lists name files that are gone.
debian_update_if_stale() {
	local state=$1 output

	mkdir -p "$state/lists/partial" "$state/archives/partial"
	debian_source_list >"$state/sources.list.new"
	mv "$state/sources.list"{.new,}
	[[ -z $(find "$state/updated" -mmin -60 2>/dev/null) ]] || return 0
	touch "$state/status"
	if output=$(debian_apt get update --error-on=any 2>&1); then
		touch "$state/updated"
	else
		# The source that failed may well be one that is not needed.
		grep '^[EW]:' <<<"$output" >&2 || true
	fi
}

# debian_dependency PACKAGE PREFIX: the first dependency whose name starts so.
debian_dependency() {
	debian_apt cache depends "$1" 2>/dev/null |
		awk -v prefix="$2" '$1 ~ /Depends:$/ && index($2, prefix) == 1 && !found++ { print $2 }
				    END { exit !found }' ||
		die "this machine's apt sources have no $1 for $debian_arch"
}

# debian_library_of DEVELOPMENT-PACKAGE: it depends on the same version of its library.
debian_library_of() {
	debian_apt cache show --no-all-versions "$1" 2>/dev/null |
		sed -nE 's/^Depends:.* (lib[^ ]*[0-9]) \(= .*/\1/p' | grep . ||
		die "this machine's apt sources have no library for $1 on $debian_arch"
}

# debian_resolve PACKAGE...: prints NAME:ARCHITECTURE=VERSION for each.
debian_resolve() {
	local package

	for package; do
		debian_apt cache show --no-all-versions "$package" 2>/dev/null |
			awk -v name="${package%:*}" '$1 == "Version:" { version = $2 }
				$1 == "Architecture:" { arch = $2 }
				END { if (!version) exit 1; print name ":" arch "=" version }' ||
			die "this machine's apt sources have no $package"
	done
}

# The same, with all that the packages depend on.
debian_resolve_with_dependencies() {
	debian_apt get install --simulate --no-install-recommends "$@" |
		sed -n 's/^Inst \([^ :]*\)[^ ]* (\([^ ]*\) .*\[\([^]]*\)\]).*/\1:\3=\2/p' | sort ||
		die "this machine's apt sources cannot provide $* for $debian_arch"
}

# debian_unpack RESOLVED-PACKAGES: into the current directory.
debian_unpack() {
	local packages deb

	mapfile -t packages <<<"$1"
	debian_apt get download "${packages[@]}"
	for deb in *.deb; do
		dpkg-deb --extract "$deb" .
		rm "$deb"
	done
}
