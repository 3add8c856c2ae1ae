// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/counter.h"
#include "base/message.h"
#include "base/utf8.h"
#include "cmd/describe.h"
#include "cmd/list.h"
#include "count/session.h"

#define KEY "%-9s: "

/* On x86, the rest of a code is the unit mask and the modifiers. */
#define EVENT_SELECT 0xff

struct inquiry {
	FILE *out;
	const struct count_config *config;
	uint64_t code;
	uint64_t code_mask; /* the bits that have to match; 0 unless it is by code */
	size_t nr_described;
};

static void print_text(FILE *out, const char *key, const char *value)
{
	fprintf(out, KEY, key);
	utf8_print_safely(out, value);
	fputc('\n', out);
}

static void print_seat(FILE *out, const struct pmu_seat *seat)
{
	print_text(out, "PMU", seat->core_type);
	fprintf(out, KEY "0x%" PRIx64 "\n", "Code", seat->code);
	fprintf(out, KEY "[", "Counters");
	for (uint64_t rest = seat->allowed; rest; rest &= rest - 1) {
		unsigned int bit = __builtin_ctzll(rest);

		if (bit < PMU_COUNTER_FIXED)
			fprintf(out, " %u", bit);
		else
			fprintf(out, " %s", counter_name(bit).text);
	}
	fputs(" ]\n", out);
}

static void print_unit_masks(FILE *out, const struct pmu_event *event)
{
	for (size_t i = 0; i < event->nr_unit_masks; i++) {
		const struct pmu_unit_mask *mask = &event->unit_masks[i];

		if (event->unit_mask && mask != event->unit_mask)
			continue;
		fprintf(out, "Umask-%02zu : 0x%02" PRIx64 " : [%s] : ", i, mask->code, mask->name);
		utf8_print_safely(out, mask->description ?: "");
		fputc('\n', out);
	}
}

static void print_event(struct inquiry *inquiry, const struct pmu_session *session)
{
	const struct pmu_plan *plan = pmu_session_plan(session, PMU_TOTAL);
	const struct pmu_event *event = pmu_session_event(session, 0);
	FILE *out = inquiry->out;

	if (inquiry->nr_described++)
		fputc('\n', out);
	print_text(out, "Name", event->name);
	for (size_t i = 0; pmu_plan_seat(plan, i); i++)
		print_seat(out, pmu_plan_seat(plan, i));
	if (!pmu_plan_seat(plan, 0)) {
		print_text(out, "PMU", event->source);
		print_text(out, "Counters", "none needed");
	}
	if (event->unit)
		print_text(out, "Unit", event->unit);
	if (event->scale != 1)
		fprintf(out, KEY "%.17g\n", "Scale", event->scale);
	print_text(out, "Desc", event->description ?: "none is known");
	print_unit_masks(out, event);
}

/* A plan opens nothing, so it does not show that the kernel would agree. */
static void print_obstacle(const struct inquiry *inquiry, const char *name)
{
	const struct pmu_options options = list_options(inquiry->config);
	struct pmu_session *session;

	if (pmu_session_open(&session, name, &options))
		print_text(inquiry->out, "Status", pmu_error_message());
	pmu_session_close(session);
}

/* Which counters an event may use does not depend on which are free. */
static int plan_event(struct pmu_session **session, const struct inquiry *inquiry, const char *name)
{
	struct pmu_options options = list_options(inquiry->config);

	options.flags |= PMU_SESSION_PLAN_ONLY | PMU_SESSION_PLAN_ANYWAY;
	return pmu_session_open(session, name, &options);
}

static bool is_wanted(const struct inquiry *inquiry, const struct pmu_session *session)
{
	const struct pmu_plan *plan = pmu_session_plan(session, PMU_TOTAL);
	const struct pmu_seat *seat;

	for (size_t i = 0; (seat = pmu_plan_seat(plan, i)); i++)
		if ((seat->code & inquiry->code_mask) == inquiry->code)
			return true;
	return !inquiry->code_mask;
}

static int describe_listed(const struct pmu_event *event, void *data)
{
	struct inquiry *inquiry = data;
	struct pmu_session *session;
	int err;

	/* They have no code, and there are thousands. */
	if (inquiry->code_mask && !strcmp(event->source, "tracepoint"))
		return 0;
	err = session_check(plan_event(&session, inquiry, event->name));
	if (err)
		return err;
	if (is_wanted(inquiry, session))
		print_event(inquiry, session);
	pmu_session_close(session);
	return 0;
}

static bool parse_code(const char *text, uint64_t *code)
{
	char *end;

	errno = 0;
	*code = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

static int describe_by_code(struct inquiry *inquiry, uint64_t code)
{
	int err;

	inquiry->code = code;
	inquiry->code_mask = UINT64_MAX;
	err = list_visit(inquiry->config, NULL, describe_listed, inquiry);
	if (!err && !inquiry->nr_described && code <= EVENT_SELECT) {
		inquiry->code_mask = EVENT_SELECT;
		err = list_visit(inquiry->config, NULL, describe_listed, inquiry);
	}
	if (err || inquiry->nr_described)
		return err;
	return fail(-ENOENT, "no event that can be counted has the code 0x%" PRIx64, code);
}

/* @if_none is why @pattern is not a name either, which tells of the nearest ones. */
static int describe_by_pattern(struct inquiry *inquiry, const char *pattern, const char *if_none)
{
	int err = list_visit(inquiry->config, pattern, describe_listed, inquiry);

	if (err || inquiry->nr_described)
		return err;
	return fail(-ENOENT, "no event matches '%s': %s", pattern, if_none);
}

static int describe_by_name(struct inquiry *inquiry, const char *name)
{
	struct pmu_session *session;
	int err = plan_event(&session, inquiry, name);

	if (err == -ENOENT || err == -EINVAL)
		return describe_by_pattern(inquiry, name, strdupa(pmu_error_message()));
	if (err)
		return session_check(err);

	if (pmu_session_nr_events(session) == 1) {
		print_event(inquiry, session);
		print_obstacle(inquiry, name);
	} else {
		err = fail(-EINVAL, "-i takes one name; for several, write -i '^(a|b)$'");
	}
	pmu_session_close(session);
	return err;
}

int describe_events(FILE *out, const struct count_config *config, const char *subject)
{
	struct inquiry inquiry = { .out = out, .config = config };
	uint64_t code;

	if (parse_code(subject, &code))
		return describe_by_code(&inquiry, code);
	return describe_by_name(&inquiry, subject);
}
