# SPDX-License-Identifier: MIT
#
# Turns nm's list of what the wrappers define into the shim's entries.

function entry(symbol, kind) {
	printf "ENTRY(%s, ENTRY_%s, %d);\n", symbol, kind, numbers[function_name]
}

BEGIN { print "#include \"runtime/shim/entry.h\"" }

$3 ~ /^MPI_/ && !seen[$3]++ {
	function_name = $3
	is_large = sub(/_c$/, "", function_name)
	if (!(function_name in numbers))
		numbers[function_name] = ++nr_functions
	entry($3, "C")
	entry("P" $3, "PROFILING")

	# A Fortran name with no underscore is left alone: other libraries have an mpi_init().
	suffixes = is_large ? "_f08_large_ _f08ts_large_" : "_ __ _f08_ _f08ts_"
	if ($3 ~ /^MPI_Win_allocate(_shared)?$/)
		suffixes = suffixes " _cptr_ _cptr__"
	for (i = split(suffixes, suffix); i; i--)
		entry(tolower(function_name) suffix[i], "BINDING")
}
