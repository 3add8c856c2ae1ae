# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Checks #include lines against the table in scripts/layers. Paths are relative
# to the top of the tree, and a component is written DIRECTORY/NAME.

declare -A layered_directories known_components allowed_pairs includers_of

layers_read_table() {
	local key rest

	while read -r key rest; do
		case $key in
		'' | '#'*) ;;
		'<'*) includers_of[$key]=$rest ;;
		*) layers_add_chain "$key" "$rest" ;;
		esac
	done <scripts/layers
}

# layers_add_chain DIRECTORY CHAIN
layers_add_chain() {
	local directory=$1 layers layer group above='' from to

	layered_directories[$directory]=1
	IFS='>' read -ra layers <<<"$2"
	for layer in "${layers[@]}"; do
		for group in $layer; do
			for to in ${group//+/ }; do
				known_components[$directory/$to]=1
				for from in $above ${group//+/ }; do
					allowed_pairs[$directory/$from:$directory/$to]=1
				done
			done
		done
		above+=" ${layer//+/ }"
	done
}

component_of() {
	local below=${1#*/}

	echo "${1%%/*}/${below%%[./]*}"
}

# layers_resolve FILE NAME: the header's path, if it is not a system header.
layers_resolve() {
	local directory

	for directory in "${1%/*}" "${1%%/*}" include; do
		[[ -f $directory/$2 ]] || continue
		realpath --relative-to=. "$directory/$2"
		return
	done
}

# layers_check_includer FILE LINE NAME
layers_check_includer() {
	local header patterns pattern

	# shellcheck disable=SC2053 # The table holds patterns.
	for header in "${!includers_of[@]}"; do
		[[ "<$3>" == $header ]] || continue
		read -ra patterns <<<"${includers_of[$header]}"
		for pattern in "${patterns[@]}"; do
			[[ $1 != $pattern ]] || return 0
		done
		echo "$1:$2: $header is only for: ${patterns[*]}"
	done
}

# layers_check_order FILE LINE NAME
layers_check_order() {
	local header from to

	header=$(layers_resolve "$1" "$3")
	[[ -n $header && $header != include/* ]] || return 0
	from=$(component_of "$1")
	to=$(component_of "$header")
	[[ -v allowed_pairs[$from:$to] ]] || echo "$1:$2: $from is not above $to in scripts/layers"
}

# layers_check FILE: prints what is wrong.
layers_check() {
	local layered=false line name

	[[ ! -v layered_directories[${1%%/*}] ]] || layered=true
	if $layered && [[ ! -v known_components[$(component_of "$1")] ]]; then
		echo "$1: $(component_of "$1") has no place in scripts/layers"
		return
	fi
	grep -n '' "$1" | sed -nE 's/^([0-9]+):\s*#\s*include\s*[<"]([^>"]+).*/\1 \2/p' |
		while read -r line name; do
			layers_check_includer "$1" "$line" "$name"
			! $layered || layers_check_order "$1" "$line" "$name"
		done
}
