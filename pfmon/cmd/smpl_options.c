// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "cmd/smpl_options.h"
#include "cmd/values.h"

#define BLANKS " \t\r\n"

static const struct {
	const char *name;
	const char *description;
} modules[NR_SMPL_MODULES] = {
	[SMPL_INST_HIST] = { "inst-hist", "a histogram of addresses or functions; the default" },
	[SMPL_COMPACT] = { "compact", "a line a sample: entry, tid, pid, CPU, address, time, "
				      "event, set, period, companions" },
	[SMPL_DETAILED] = { "detailed", "a labelled line a sample, and one for each companion" },
};

static int find_module(const char *name)
{
	for (int module = 0; module < NR_SMPL_MODULES; module++)
		if (!strcasecmp(name, modules[module].name))
			return module;
	return fail(-EINVAL, "unknown sampling module '%s'; choose inst-hist, compact or detailed",
		    name);
}

int smpl_describe_module(FILE *out, const char *name)
{
	int module = find_module(name);

	if (module < 0)
		return module;
	fprintf(out, "Name        : %s\nDescription : %s\n", modules[module].name,
		modules[module].description);
	return 0;
}

static struct smpl_request *given(struct request *request, const char *option)
{
	request->smpl.option = option;
	return &request->smpl;
}

static struct smpl_request *given_for_histogram(struct request *request, const char *option)
{
	request->smpl.histogram_option = option;
	return given(request, option);
}

/* Decimal, or hexadecimal after "0x".  An empty slot is 0. */
static int parse_number(const char *slot, const char *what, uint64_t *number)
{
	const char *text = slot + strspn(slot, BLANKS);
	char *end;

	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (*text && (!isdigit((unsigned char)*text) || end[strspn(end, BLANKS)]))
		return fail(-EINVAL, "'%s' is not %s: give a whole number, such as 4095 or 0xfff",
			    text, what);
	if (errno || *number > INT64_MAX)
		return fail(-ERANGE, "'%s' is too large for %s, which has 63 bits", text, what);
	return 0;
}

static int parse_period(char *slot, uint64_t *period)
{
	return parse_number(slot, "a period", period);
}

/* The random numbers are the kernel's, as they were in the last perfmon, so a seed does nothing. */
static int parse_mask_and_seed(char *slot, uint64_t *mask)
{
	uint64_t seed;

	return parse_number(strsep(&slot, ":"), "a mask", mask) ?:
		       parse_number(slot ?: "", "a seed", &seed);
}

static int parse_slots(struct smpl_numbers *numbers, const char *option, const char *value,
		       int (*parse)(char *slot, uint64_t *number))
{
	char *rest = strdupa(value);

	if (numbers->nr)
		return fail(-EINVAL, "give %s once, with a slot for each event: N,N,...", option);
	for (size_t i = 0; rest; i++) {
		if (i == SMPL_MAX_EVENTS)
			return fail(-E2BIG, "%s takes at most %d events", option, SMPL_MAX_EVENTS);
		if (parse(strsep(&rest, ","), &numbers->of[i]))
			return -EINVAL;
		if (numbers->of[i])
			numbers->nr = i + 1;
	}
	return numbers->nr ? 0 : fail(-EINVAL, "%s needs a number above 0", option);
}

int smpl_set_long_periods(struct request *request, const char *value)
{
	struct smpl_request *smpl = given(request, "--long-smpl-periods");

	return parse_slots(&smpl->long_periods, smpl->option, value, parse_period);
}

int smpl_set_short_periods(struct request *request, const char *value)
{
	struct smpl_request *smpl = given(request, "--short-smpl-periods");

	return parse_slots(&smpl->short_periods, smpl->option, value, parse_period);
}

int smpl_set_random_masks(struct request *request, const char *value)
{
	struct smpl_request *smpl = given(request, "--smpl-periods-random");

	return parse_slots(&smpl->random_masks, smpl->option, value, parse_mask_and_seed);
}

int smpl_set_entries(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of entries", 1,
				 &given(request, "--smpl-entries")->nr_entries);
}

int smpl_set_block(struct request *request, const char *value)
{
	given(request, "--overflow-block")->blocks = true;
	return 0;
}

int smpl_set_saturate(struct request *request, const char *value)
{
	given(request, "--saturate-smpl-buffer")->saturates = true;
	return 0;
}

int smpl_set_module(struct request *request, const char *value)
{
	int module = find_module(value);

	if (module < 0)
		return module;
	given(request, "--smpl-module")->module = module;
	return 0;
}

int smpl_set_outfile(struct request *request, const char *value)
{
	given(request, "--smpl-outfile")->outfile = value;
	return 0;
}

int smpl_set_resolve(struct request *request, const char *value)
{
	given(request, "--resolve-addresses")->resolves = true;
	return 0;
}

int smpl_set_per_function(struct request *request, const char *value)
{
	struct smpl_request *smpl = given_for_histogram(request, "--smpl-per-function");

	smpl->per_function = smpl->resolves = true;
	return 0;
}

int smpl_set_top(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of lines", 1,
				 &given_for_histogram(request, "--smpl-show-top")->nr_top);
}

int smpl_set_threshold(struct request *request, const char *value)
{
	char *end;
	double percent = strtod(value, &end);

	/* Written so that NaN fails too. */
	if (end[*end == '%'] || !(percent > 0 && percent <= 100))
		return fail(-EINVAL, "'%s' is not a percentage above 0 and up to 100", value);
	given_for_histogram(request, "--smpl-cum-threshold")->threshold = percent;
	return 0;
}

int smpl_set_print_counts(struct request *request, const char *value)
{
	given(request, "--smpl-print-counts")->prints_counts = true;
	return 0;
}

int smpl_set_reset(struct request *request, const char *value)
{
	given(request, "--reset-non-smpl-periods")->resets_companions = true;
	return 0;
}
