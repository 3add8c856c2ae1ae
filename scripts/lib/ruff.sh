# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154 # common.sh and cache.sh set the directories.
#
# ruff, which Debian 12 lacks: the one on PATH, or else conda-forge's, kept in the cache.

ruff_install() {
	[[ ! -e $cache/ruff/complete ]] || return 0
	command -v micromamba >/dev/null ||
		die "ruff is missing: install it, or install micromamba, with which lint fetches it"
	say "installing ruff in $cache/ruff"
	rm -rf "$cache/ruff"
	quietly "installing ruff" micromamba create -y -p "$cache/ruff" -c conda-forge ruff
	touch "$cache/ruff/complete"
}

# Puts it on PATH, at the end, because its directory holds another Python too.
ruff_provide() {
	! command -v ruff >/dev/null || return 0
	with_lock "$cache/ruff.lock" ruff_install
	PATH+=:$cache/ruff/bin
}

# ruff_run COMMAND ARGUMENT...
ruff_run() {
	ruff "$1" --quiet --no-cache --config "$top/.ruff.toml" "${@:2}"
}
