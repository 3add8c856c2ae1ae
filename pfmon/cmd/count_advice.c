// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "cmd/count_advice.h"

/* Anything shorter is more likely a slip than a script's abbreviation. */
#define MIN_ABBREVIATION strlen("--abcd")

#define NO_WATCHPOINTS \
	"use --trigger-code-start and --trigger-code-stop, or count accesses with -e mem:ADDR:rw"
#define MANGLED_NAMES	"samples show C++ names as in the source; triggers take those that nm shows"
#define NO_SYMBOL_FILES "symbols come from the program itself and its debug files"

static const struct {
	const char *letter;
	const char *name;
	const char *own; /* NULL if only pfmon stat has it */
} perf_options[] = {
	{ "-a", "--all-cpus", "--system-wide --aggregate-results" },
	{ "-A", "--no-aggr", "--system-wide" },
	{ "-C", "--cpu", "--system-wide --cpu-list=CPUS" },
	{ "-D", "--delay", "--trigger-start-delay=SECS" },
	{ "-d", "--detailed", "--metrics=caches" },
	{ "-G", "", "--cgroup=PATH" },
	{ "-I", "--interval-print", "--print-interval=MS" },
	{ "-i", "--no-inherit", "--no-follow" },
	{ "-j", "--json-output", "--format=json" },
	{ "", "--json", "--format=json" },
	{ "-M", "", "--metrics=GROUP" },
	{ "-r", "", "--repeat=N" },
	{ "-x", "--field-separator", "--format=csv" },
	{ "-B", "--big-num", "--us-counter-format" },
	{ "", "--all-user", "-u" },
	{ "", "--all-kernel", "-k" },
	{ "", "--log-fd", "-o /dev/fd/N" },
	{ "", "--output", "--outfile=FILE" },
	{ "", "--pid", "-p PID" },
	{ "", "--tid", "-p TID --no-follow" },
	{ "", "--timeout", "--session-timeout=SECS" },
	{ "", "--per-core", NULL },
	{ "", "--per-socket", NULL },
};

static const struct {
	const char *option;
	const char *advice;
} retired_options[] = {
	{ "-1", "only user level (-u) and kernel level (-k) are counted" },
	{ "-2", "only user level (-u) and kernel level (-k) are counted" },
	{ "--cpu-set-relative", "give --cpu-list the machine's own CPU numbers" },
	{ "--cpu-mask", "use --cpu-list" },
	{ "--trigger-address", "use --trigger-code-start" },
	{ "--trigger-data-start-addresses", NO_WATCHPOINTS },
	{ "--trigger-data-stop-addresses", NO_WATCHPOINTS },
	{ "--trigger-data-repeat", NO_WATCHPOINTS },
	{ "--trigger-data-follow", NO_WATCHPOINTS },
	{ "--trigger-data-ro", NO_WATCHPOINTS },
	{ "--trigger-data-wo", NO_WATCHPOINTS },
	{ "--counter-mask", "write EVENT:c=N" },
	{ "--inv-mask", "write EVENT:i=1" },
	{ "--edge-mask", "write EVENT:e=1" },
	{ "--symbol-file", NO_SYMBOL_FILES },
	{ "--sysmap-file", NO_SYMBOL_FILES },
	{ "--print-syms", "use nm" },
	{ "--demangle-cpp", MANGLED_NAMES },
	{ "--demangle-java", MANGLED_NAMES },
	{ "--restart-wait", "sampling never pauses for a restart" },
	{ "--smpl-ignore-pids", "use --aggregate-results" },
	{ "--extra-smpl-pmds", "give -e more events than there are periods" },
};

static int advise_on_perf(const char *option)
{
	for (size_t i = 0; i < ARRAY_SIZE(perf_options); i++) {
		if (strcmp(option, perf_options[i].letter) != 0 &&
		    strcmp(option, perf_options[i].name) != 0)
			continue;
		if (!perf_options[i].own)
			return fail(-EINVAL, "for perf's %s, use pfmon stat", option);
		return fail(-EINVAL, "for perf's %s, use pfmon stat, or write %s", option,
			    perf_options[i].own);
	}
	return 0;
}

/* Whether @option is @name, or an abbreviation of it. */
static bool stands_for(const char *option, const char *name)
{
	size_t length = strlen(option);

	return !strcmp(option, name) ||
	       (length >= MIN_ABBREVIATION && !strncmp(option, name, length));
}

static const char *find_retired(const char *option)
{
	/* These begin options that are still there, too. */
	if (stands_for(option, "--trigger-") || stands_for(option, "--smpl-"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(retired_options); i++)
		if (stands_for(option, retired_options[i].option))
			return retired_options[i].advice;
	return NULL;
}

int count_advise(const char *option, const char *word)
{
	const char *advice = find_retired(option);

	/* To getopt, -I1000 is -I -1 -0 -0 -0. */
	if (!strncmp(word, "-I", 2) && isdigit((unsigned char)word[2]))
		return advise_on_perf("-I");
	if (advice)
		return fail(-EINVAL, "pfmon 3's %s is not supported: %s", option, advice);
	return advise_on_perf(option);
}
