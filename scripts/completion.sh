# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Completion of pfmon for bash. Source this file, or install it as
# /usr/share/bash-completion/completions/pfmon. It works without that package too.
#
# The functions share the variables that _pfmon declares.

# Bash breaks words at ':' and '=', which events and options contain. This joins them again.
_pfmon_split_line() {
	local line=${COMP_LINE:0:COMP_POINT} piece i

	for ((i = 0; i <= COMP_CWORD; i++)); do
		piece=${COMP_WORDS[i]}
		[[ $i -gt 0 && $line != [[:space:]]* ]] || { words+=('') && starts+=("$i"); }
		line=${line#"${line%%[![:space:]]*}"}
		((i < COMP_CWORD)) || piece=$line
		words[-1]+=$piece
		line=${line:${#piece}}
	done
}

# Prints a line for each option of the help: its spellings, and "=" if it needs a value.
_pfmon_read_options() {
	awk -F '  +' '/^ +-/ {
		count = split($2, parts, ", ")
		for (i = 1; i <= count; i++) {
			match(parts[i], /^-[-A-Za-z0-9]+/)
			printf "%s ", substr(parts[i], 1, RLENGTH)
		}
		print substr(parts[count], RLENGTH + 1) ~ /^[= ]/ ? "=" : ""
	}' <<<"$help"
}

# _pfmon_needs_value WORD: if so, sets $option to the option's last spelling.
_pfmon_needs_value() {
	local spellings

	while read -r spellings; do
		[[ " $spellings" == *" $1 "*= ]] || continue
		spellings=${spellings% =}
		option=${spellings##* }
		return 0
	done <<<"$options"
	return 1
}

# _pfmon_offer PREFIX: offers those lines of the input that continue $current after PREFIX.
_pfmon_offer() {
	local typed=${current:${#1}} breaks=${COMP_WORDBREAKS//[^:=]/} kept='' candidate

	# Bash replaces only what follows the last break.
	[[ -z $breaks ]] || kept=${current%"${current##*["$breaks"]}"}
	while read -r candidate; do
		[[ -n $candidate && ${candidate,,} == "${typed,,}"* ]] || continue
		candidate=$1$candidate
		COMPREPLY+=("${candidate:${#kept}}")
	done
}

# _pfmon_offer_in_list PREFIX: the same, for the last item of a list.
_pfmon_offer_in_list() {
	local list=${current:${#1}}

	_pfmon_offer "$1${list%"${list##*[,\{]}"}"
}

# _pfmon_offer_files PREFIX
_pfmon_offer_files() {
	compopt -o filenames 2>/dev/null
	_pfmon_offer "$1" < <(compgen -f -- "${current:${#1}}")
}

_pfmon_events() {
	local model

	[[ " ${words[*]} " =~ \ --pmu[=\ ]([^ ]+) ]] && model=${BASH_REMATCH[1]}
	"$pfmon" ${model:+"--pmu=$model"} -l 2>/dev/null | awk '{ print $1 }'
}

# _pfmon_choices REGEX: prints the words that follow it in the help, as in "a, b or c".
_pfmon_choices() {
	sed -n "s/ or /,/; s/$1//p" <<<"$help" | tr -s ', ' '\n'
}

# _pfmon_complete_value PREFIX: for $option.
_pfmon_complete_value() {
	case $option in
	--event | --events | --event-info) _pfmon_offer_in_list "$1" < <(_pfmon_events) ;;
	--metrics) _pfmon_offer_in_list "$1" < <(printf '%s\n' branches caches ipc stalls tlb) ;;
	--backend | --format | --source | --mem-source | --smpl-module) _pfmon_offer "$1" < <(_pfmon_choices "^ *$option=[A-Z]*") ;;
	--smpl-module-info) _pfmon_offer "$1" < <(_pfmon_choices '^ *--smpl-module=[A-Z]*') ;;
	--by)
		[[ $verb != mem ]] || _pfmon_offer "$1" < <(_pfmon_choices '^ *--by=WHAT')
		_pfmon_offer "$1" < <(_pfmon_choices '^  [a-z].*; by ')
		;;
	--view) _pfmon_offer "$1" < <(awk '!NF { on = 0 } on { print $1 } /^Views:/ { on = 1 }' <<<"$help") ;;
	--groups | --input | --outfile | --output | --smpl-outfile) _pfmon_offer_files "$1" ;;
	esac
}

_pfmon_complete_option() {
	if [[ $current == --*=* ]]; then
		_pfmon_needs_value "${current%%=*}" && _pfmon_complete_value "${current%%=*}="
	elif [[ $current == -[^-]?* ]]; then
		_pfmon_needs_value "${current:0:2}" && _pfmon_complete_value "${current:0:2}"
	else
		_pfmon_offer '' < <(tr ' ' '\n' <<<"${options// =/=}")
		[[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
	fi
}

# _pfmon_complete_command INDEX: the command starts at that word.
_pfmon_complete_command() {
	if [[ $verb == report ]]; then
		_pfmon_offer_files ''
	elif declare -F _command_offset >/dev/null; then
		_command_offset "${starts[$1]}"
	elif (($1 < last)); then
		_pfmon_offer_files ''
	else
		[[ $current != */* ]] || compopt -o filenames 2>/dev/null
		_pfmon_offer '' < <(compgen -c -- "$current")
	fi
	(($1 > 1 || last > 1)) || _pfmon_offer '' < <(printf '%s\n' mem record report stat trace)
}

_pfmon() {
	local pfmon=${1/#\~\//$HOME/} words=() starts=() verb='' help options option current last i=1

	COMPREPLY=()
	_pfmon_split_line
	last=$((${#words[@]} - 1))
	current=${words[last]}
	if [[ $last -gt 1 && ${words[1]} =~ ^(mem|record|report|stat|trace)$ ]]; then
		verb=${words[1]}
		help=$("$pfmon" "$verb" --help 2>/dev/null)
		i=2
	else
		help=$("$pfmon" --help=all 2>/dev/null)
	fi
	options=$(_pfmon_read_options)

	# The options of report may follow its files.
	while [[ $i -lt $last && (${words[i]} == -* || $verb == report) && ${words[i]} != -- ]]; do
		if _pfmon_needs_value "${words[i]}" && ((++i == last)); then
			_pfmon_complete_value ''
			return 0
		fi
		((i++))
	done
	if [[ $i -lt $last && ${words[i]} == -- ]]; then
		_pfmon_complete_command $((i + 1))
	elif [[ $i -eq $last && $current == -* ]]; then
		_pfmon_complete_option
	else
		_pfmon_complete_command "$i"
	fi
	return 0
}

complete -F _pfmon pfmon
