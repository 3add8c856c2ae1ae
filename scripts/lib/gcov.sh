# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The counts of lines that have run. tests/coverage asks for them by naming its
# build directory in PERFMON_COVERAGE, and each guest leaves an archive there.

gcov=false
[[ -z ${PERFMON_COVERAGE:-} ]] || gcov=true

# gcov_make_room BUILD [ROOT]: files that an ordinary user's programs can add to, too.
gcov_make_room() {
	local notes counts

	mkdir -p "$1/obj" ${2:+"$2"}
	while read -r notes; do
		counts=${2:-}${notes%.gcno}.gcda
		[[ -e $counts ]] || install -D -m 666 /dev/null "$counts"
	done < <(find "$1/obj" -name '*.gcno')
}

# gcov_keep_archive FILE: a guest that crashed has sent none.
gcov_keep_archive() {
	[[ ! -s $1 ]] || cp "$1" "$(mktemp -p "$PERFMON_COVERAGE" guest-XXXXXX.tar)"
}

# gcov_sum_archives BUILD: puts the sum of all guests' counts beside the objects in BUILD.
gcov_sum_archives() {
	local archive sum=$PERFMON_COVERAGE/sum part=$PERFMON_COVERAGE/part

	rm -rf "$sum"
	for archive in "$PERFMON_COVERAGE"/guest-*.tar; do
		mkdir -p "$part/$1"
		tar -xf "$archive" -C "$part"
		find "$part" ! -type d \( ! -name '*.gcda' -o -empty \) -delete
		if [[ -d $sum ]]; then
			quietly gcov-tool gcov-tool merge -o "$sum" "$sum" "$part/$1"
		elif [[ -n $(find "$part/$1" -type f) ]]; then
			mv "$part/$1" "$sum"
		fi
		rm -r "$part"
	done
	[[ ! -d $sum ]] || cp -r "$sum/." "$1"
	rm -rf "$sum"
}
