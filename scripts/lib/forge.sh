# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154 # common.sh and cache.sh set the directories.
#
# The linters that Debian 12 lacks: the one on PATH, or else conda-forge's, kept in the cache.

# forge_install PROGRAM
forge_install() {
	[[ ! -e $cache/$1/complete ]] || return 0
	command -v micromamba >/dev/null ||
		die "$1 is missing: install it, or install micromamba, with which lint fetches it"
	say "installing $1 in $cache/$1"
	rm -rf "${cache:?}/$1"
	quietly "installing $1" micromamba create -y -p "$cache/$1" -c conda-forge "$1"
	touch "$cache/$1/complete"
}

# forge_provide PROGRAM: puts it on PATH, at the end, because its directory holds others too.
forge_provide() {
	! command -v "$1" >/dev/null || return 0
	with_lock "$cache/$1.lock" forge_install "$1"
	PATH+=:$cache/$1/bin
}
