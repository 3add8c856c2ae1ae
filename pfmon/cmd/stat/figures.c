// SPDX-License-Identifier: MIT
/* The figures on one of perf's lines: a count in perf's unit, and the ratio beside it. */
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "cmd/stat/stat.h"

/* The most that does not print as 100.00. */
#define ALMOST_ALL 99.99

#define CLOCKS	 "task-clock cpu-clock"
#define CYCLES	 "cycles cpu-cycles"
#define BRANCHES "branches branch-instructions"

/* An event, and the one that it is divided by.  Blanks part the names that each goes by. */
struct rule {
	const char *event;
	const char *base;
	const char *name;
	int decimals;
	bool is_percentage;
};

static const struct rule rules[] = {
	{ CYCLES, CLOCKS, "GHz", 3, false },
	{ "instructions", CYCLES, "insn per cycle", 2, false },
	{ "branch-misses", BRANCHES, "of all branches", 2, true },
	{ "cache-misses", "cache-references", "of all cache refs", 3, true },
	{ "stalled-cycles-frontend idle-cycles-frontend", CYCLES, "frontend cycles idle", 2, true },
	{ "stalled-cycles-backend idle-cycles-backend", CYCLES, "backend cycles idle", 2, true },
	{ "L1-dcache-load-misses", "L1-dcache-loads", "of all L1-dcache accesses", 2, true },
	{ "L1-icache-load-misses", "L1-icache-loads", "of all L1-icache accesses", 2, true },
	{ "LLC-load-misses", "LLC-loads", "of all LL-cache accesses", 2, true },
	{ "dTLB-load-misses", "dTLB-loads", "of all dTLB cache accesses", 2, true },
	{ "iTLB-load-misses", "iTLB-loads", "of all iTLB cache accesses", 2, true },
};

/* Whether the row's event, less its modifiers, is among @names. */
static bool is_one_of(const struct result_row *row, const char *names)
{
	size_t length = strcspn(row->event, ":");

	while (*names) {
		size_t each = strcspn(names, " ");

		if (each == length && !strncasecmp(names, row->event, length))
			return true;
		names += each + (names[each] == ' ');
	}
	return false;
}

static bool is_clock(const struct result_row *row)
{
	return row->unit && !strcmp(row->unit, "ns") && is_one_of(row, CLOCKS);
}

static long double value_of(const struct result_row *row)
{
	return row->value.kind == QUANTITY_WHOLE ? (long double)row->value.whole : row->value.real;
}

static bool names_user_level(const char *event)
{
	for (const char *c = event; (c = strpbrk(c, ":/"));) {
		size_t length = strspn(++c, "ukhpPGHSDIWe");

		if (memchr(c, 'u', length) && strchr(":=", c[length]))
			return true;
	}
	return false;
}

/* This goes by the levels and not the status, so that a name is the same in every interval. */
static const char *suffix_of(const struct result_row *row, const struct count_config *config)
{
	if (config->levels || strcmp(row->levels, "u") != 0 || names_user_level(row->event))
		return "";
	return row->event[strlen(row->event) - 1] == '/' ? "u" : ":u";
}

static const char *absence_of(const struct result_row *row)
{
	if (row->value.kind != QUANTITY_NONE)
		return NULL;
	switch (row->count.reason) {
	case PMU_REASON_NO_PMU:
	case PMU_REASON_FALSE_PMU:
	case PMU_REASON_UNSUPPORTED:
		return "<not supported>";
	default:
		return "<not counted>";
	}
}

static double percent_running(const struct result_row *row)
{
	double percent = 100 * row->coverage;

	if (!row->count.enabled_ns || row->coverage >= 1)
		return 100;
	return percent < ALMOST_ALL ? percent : ALMOST_ALL;
}

struct perf_count stat_count_of(const struct result_row *row, const struct count_config *config)
{
	return (struct perf_count){
		.event = row->event,
		.suffix = suffix_of(row, config),
		.absence = absence_of(row),
		.value = value_of(row) / (is_clock(row) ? NSEC_PER_MSEC : 1),
		.decimals = is_clock(row) || row->value.kind == QUANTITY_REAL ? 2 : 0,
		.unit = is_clock(row) ? "msec" : (row->unit ?: ""),
		.running_ns = row->count.running_ns,
		.percent_running = percent_running(row),
		.percent_spread = 100 * row->runs.spread,
		.status = row->count.status,
		.reason = row->count.reason,
		.detail = row->detail,
	};
}

/* 0 if there is none.  Time passes at every level; other events must have the row's. */
static double find_base(const struct result_row *row, struct stat_part part, const char *names)
{
	for (const struct result_row *base = part.rows; base < part.rows + part.nr_rows; base++)
		if (base->value.kind != QUANTITY_NONE && is_one_of(base, names) &&
		    (is_clock(base) || !strcmp(base->levels, row->levels)))
			return (double)value_of(base);
	return 0;
}

static struct perf_ratio divide(const struct result_row *row, double base, const struct rule *rule)
{
	if (base <= 0)
		return (struct perf_ratio){ NULL };
	return (struct perf_ratio){
		.name = rule->name,
		.value = (rule->is_percentage ? 100 : 1) * (double)value_of(row) / base,
		.decimals = rule->decimals,
		.is_percentage = rule->is_percentage,
	};
}

static struct perf_ratio rate_of(const struct result_row *row, struct stat_part part)
{
	static const char *const prefixed[] = { "K/sec", "M/sec", "G/sec" };
	static const struct rule rate = { .name = "/sec", .decimals = 3 };
	struct perf_ratio ratio = divide(row, find_base(row, part, CLOCKS) / NSEC_PER_SEC, &rate);

	for (size_t i = 0; i < ARRAY_SIZE(prefixed) && ratio.value > 1000; i++) {
		ratio.value /= 1000;
		ratio.name = prefixed[i];
	}
	return ratio;
}

struct perf_ratio stat_ratio_of(const struct result_row *row, struct stat_part part,
				uint64_t elapsed_ns)
{
	static const struct rule utilization = { .name = "CPUs utilized", .decimals = 3 };

	if (row->value.kind == QUANTITY_NONE)
		return (struct perf_ratio){ NULL };
	if (is_clock(row))
		return divide(row, (double)elapsed_ns, &utilization);
	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++)
		if (is_one_of(row, rule->event))
			return divide(row, find_base(row, part, rule->base), rule);
	return rate_of(row, part);
}
