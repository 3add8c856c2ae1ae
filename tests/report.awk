# SPDX-License-Identifier: MIT
#
# Reads what run-files printed on one machine, and shows its skips, its failures
# and its totals. The variables are:
#
#   machine   its name
#   files     the files that it was to run
#   status    how the run as a whole exited
#   errors    a file with the run's standard error
#   totals    a file to append "PASSED FAILED SKIPPED" to
#   verbose   1 to show passes too

function fail(what, details) {
	failed++
	printf "FAIL %s: %s\n%s", machine, what, details
}

function keep(line) {
	output = output "    " line "\n"
}

# The case's name, without TAP's words around it.
function case_name(line) {
	sub(/^(not )?ok [0-9]+ (- )?/, "", line)
	sub(/ # SKIP.*/, "", line)
	return line
}

function skip(name, why) {
	skipped++
	printf "skip %s: %s: %s: %s\n", machine, file, name, why == "" ? "no reason given" : why
	reason = ""
}

# What is wrong with the file, besides its failing cases.
function file_problem(exit_status) {
	if (exit_status == "")
		return "did not finish"
	if (exit_status == 124)
		return "timed out"
	if (exit_status > 128 && (seen != planned || !failures))
		return "killed by signal " (exit_status - 128)
	if (!planned)
		return "planned no tests, and exited with status " exit_status
	if (seen != planned)
		return "ran " seen " of " planned " tests, and exited with status " exit_status
	if (exit_status != 0 && !failures)
		return "exited with status " exit_status
	return ""
}

function end_file(exit_status,    problem) {
	problem = file_problem(exit_status)
	failed += failures
	if (problem != "")
		fail(file ": " problem, output)
	else if (failures)
		printf "FAIL %s: %s\n%s", machine, file, output
	file = ""
}

/^@@ begin / {
	file = $3
	started[file] = 1
	planned = seen = failures = 0
	output = reason = ""
	next
}

/^@@ end / { end_file($3); next }

# cmocka prints a plan for each group.
/^1\.\.[0-9]+$/ { planned += substr($0, 4); next }

/^# skip: / { reason = substr($0, 9); next }

/^(not )?ok [0-9]+ / { seen++ }

# cmocka has the name where TAP has the reason, and skip_because() came just before.
/^(not )?ok [0-9]+ # SKIP / { skip($NF, reason); next }

/^ok [0-9]+ .* # SKIP/ { skip(case_name($0), substr($0, index($0, " # SKIP") + 8)); next }

/^ok [0-9]+ / {
	passed++
	if (verbose)
		printf "ok   %s: %s: %s\n", machine, file, case_name($0)
	next
}

/^not ok [0-9]+ / { failures++ }

/./ {
	keep($0)
	if (verbose && !failures)
		print "    " $0
}

END {
	if (file != "")
		end_file("")

	count = split(files, expected, " ")
	for (i = 1; i <= count; i++)
		if (!(expected[i] in started))
			fail(expected[i] ": did not run", "")

	if (status != 0) {
		output = ""
		while ((getline line <errors) > 0)
			keep(line)
		fail("the run ended with status " status, output)
	}

	printf "%-4s %s (%d passed)\n", failed ? "FAIL" : "ok", machine, passed
	print passed + 0, failed + 0, skipped + 0 >>totals
}
