# SPDX-License-Identifier: MIT
#
# Usage: cc -E -P mpi.h | awk -f wrappers.awk - calls.table
#
# Prints the wrappers that the table describes, for wrappers.c to include.

function die(why) {
	print "calls.table: " why >"/dev/stderr"
	exit 1
}

# Fills prototypes[] with each profiling function's parameter list.
function read_prototypes(    statements, i, text, name) {
	for (i = split(header, statements, ";"); i > 0; i--) {
		if (!match(statements[i], /int +PMPI_[A-Za-z0-9_]+ *\([^()]*\)/))
			continue
		name = text = substr(statements[i], RSTART, RLENGTH)
		gsub(/^int +PMPI_| *\(.*/, "", name)
		gsub(/.*\(|\)/, "", text)
		prototypes[name] = text == "void" ? "" : text
	}
}

# One parameter of a prototype, which may have no name, under the name given.
function rename(declaration, name,    brackets, bare) {
	if (match(declaration, /\[.*/)) {
		brackets = substr(declaration, RSTART)
		declaration = substr(declaration, 1, RSTART - 1)
	}
	gsub(/^ +| +$/, "", declaration)
	bare = declaration
	sub(/^const +/, "", bare)
	if (bare ~ /[ *]/)
		sub(/[A-Za-z0-9_]+$/, "", declaration)
	return declaration " " name brackets
}

function signature(symbol, names,    given, types, nr, i, text) {
	nr = split(prototypes[symbol], types, ",")
	if (split(names, given, " ") != nr - (types[nr] ~ /\.\.\./))
		die("MPI_" symbol " takes (" prototypes[symbol] ")")
	for (i = 1; i <= nr; i++)
		text = text (i > 1 ? ", " : "") (i in given ? rename(types[i], given[i]) : "...")
	return nr ? text : "void"
}

function has(names, name) {
	return index(" " names " ", " " name " ")
}

function print_wrapper(symbol, name, names, ending,    real) {
	real = names
	gsub(/ /, ", ", real)
	real = "PMPI_" symbol "(" real ")"

	printf "\nWRAPPER int MPI_%s(%s)\n{\n", symbol, signature(symbol, names)
	printf "\tCALL(%d, \"MPI_%s\", PMU_MPI_%s);\n\n", nr_functions, name, class
	printf "\tif (!call)\n\t\treturn %s;\n", real
	if (has(names, "comm"))
		print "\tcall->comm = communicator_get(comm);"
	if (has(names, "win"))
		print "\tcall->comm = communicator_of(&windows, HANDLE(win));"
	if (has(names, "file"))
		print "\tcall->comm = communicator_of(&files, HANDLE(file));"
	if (has(names, "status"))
		print "\tHEED(status);"
	printf "%s\tif (call_returned(call, %s)) {\n", steps["before"], real
	if (has(names, "comm") && class != "OTHER")
		print "\tcall->comm = call->comm ?: communicator_adopt(comm);"
	printf "%s%s\t}\n%s\treturn call->error;\n}\n", steps["then"], ending, steps["after"]
}

function print_function(name, names, ending) {
	if (!(name in prototypes))
		return
	print_wrapper(name, name, names, ending)
	if ((name "_c") in prototypes)
		print_wrapper(name "_c", name, names, ending)
	nr_functions++
}

function print_row(    functions, nr, i, name) {
	nr = split(row, functions, " ")
	for (i = 1; i <= nr; i++) {
		name = functions[i]
		print_function(name, parameters, "")
		if (class != "COLLECTIVE")
			continue
		print_function("I" tolower(name), parameters " request",
			       "\trequest_track(call, *request, OPERATION_OTHER);\n")
		print_function(name "_init", parameters " info request",
			       "\trequest_prepare(call, *request);\n")
	}
	row = steps["before"] = steps["then"] = steps["after"] = ""
}

NR == FNR {
	gsub(/\t/, " ")
	header = header " " $0
	next
}

FNR == 1 {
	read_prototypes()
	if (!("Send" in prototypes))
		die("mpi.h does not declare PMPI_Send")
	print "/* Generated from calls.table by wrappers.awk. */"
}

/^#/ || !NF {
	next
}

/^\t(before|then|after)\t/ {
	steps[$1] = steps[$1] substr($0, length($1) + 2) ";\n"
	next
}

/^\[[A-Z_]+\]$/ {
	print_row()
	class = substr($0, 2, length($0) - 2)
	next
}

/^[A-Z].*:/ {
	print_row()
	row = parameters = $0
	sub(/:.*/, "", row)
	sub(/.*: */, "", parameters)
	next
}

{
	die("line " FNR " is no class, row or step")
}

END {
	print_row()
	printf "\n_Static_assert(%d <= CALL_MAX_FUNCTIONS, \"too many functions\");\n", nr_functions
}
