# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154 # common.sh and cache.sh set the directories.
#
# clang-tidy, which takes most of lint's time, and so skips what it has found clean before.

tidy_cache=$cache/tidy

# tidy_key SOURCE FLAG...: a hash of all that the verdict depends on.
tidy_key() {
	{
		printf '%s\0' "$tidy_recipe" "$@"
		# Unlike plain -E, this keeps the macros, the layout and the NOLINT comments.
		clang -E -frewrite-includes "$@" 2>/dev/null
	} | sha256sum | cut -c1-64
}

# tidy_one OPTION... -- SOURCE FLAG...
tidy_one() {
	local options=() key output

	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	shift
	key=$(tidy_key "$@") || key=
	if [[ -z $key || ! -e $tidy_cache/$key ]]; then
		output=$(clang-tidy "${options[@]}" "$1" -- "${@:2}" 2>&1) ||
			output=${output:-"$1: clang-tidy failed"}
		[[ -z $output ]] || { echo "$output" && return; }
		# The file may have been edited meanwhile.
		[[ -n $key && $(tidy_key "$@") == "$key" ]] || return 0
	fi
	touch "$tidy_cache/$key"
}

# tidy_all OPTION...: reads lines of "SOURCE FLAG...", and prints what is wrong.
tidy_all() (
	tidy_recipe=$(clang-tidy --version | grep -i version && cat "$top/.clang-tidy" &&
		      declare -f tidy_one && echo "${*//"$top"/}")
	export tidy_cache tidy_recipe
	export -f tidy_key tidy_one
	mkdir -p "$tidy_cache"
	find "$tidy_cache" -ignore_readdir_race -type f -mtime +30 -delete
	# Without carets, clang does not count the warnings that it hid in system headers.
	xargs -r -L 1 -P "$(nproc)" bash -o pipefail -c 'tidy_one "$@"' tidy_one --quiet \
		--config-file="$top/.clang-tidy" --extra-arg=-fno-caret-diagnostics "$@" --
)
