// SPDX-License-Identifier: MIT
#include <regex.h>
#include <string.h>
#include <sys/param.h>

#include <pmu/pmu.h>

#include "base/message.h"
#include "base/utf8.h"
#include "cmd/list.h"
#include "count/session.h"

#define NAME_WIDTH 40

struct search {
	regex_t regex;
	list_visitor *visit;
	void *data;
	bool visitor_failed;
};

struct listing {
	FILE *out;
	size_t nr_listed;
};

struct pmu_options list_options(const struct count_config *config)
{
	return (struct pmu_options){
		.size = sizeof(struct pmu_options),
		.flags = config->model ? PMU_SESSION_PLAN_ONLY : 0,
		.backend = config->backend,
		.model = config->model,
		.unavailable = config->unavailable,
	};
}

static int visit_if_it_matches(const struct pmu_event *event, void *data)
{
	struct search *search = data;
	int err;

	if (regexec(&search->regex, event->name, 0, NULL, 0))
		return 0;
	err = search->visit(event, search->data);
	search->visitor_failed = err;
	return err;
}

static int compile(regex_t *regex, const char *pattern)
{
	int code = regcomp(regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
	char cause[128];

	if (!code)
		return 0;
	regerror(code, regex, cause, sizeof(cause));
	return fail(-EINVAL, "'%s' is not a regular expression: %s", pattern, cause);
}

int list_visit(const struct count_config *config, const char *pattern, list_visitor *visit,
	       void *data)
{
	const struct pmu_options options = list_options(config);
	struct search search = { .visit = visit, .data = data };
	int err;

	err = compile(&search.regex, pattern ?: "^");
	if (err)
		return err;
	err = pmu_event_for_each(&options, visit_if_it_matches, &search);
	regfree(&search.regex);
	return search.visitor_failed ? err : session_check(err);
}

static int print_name(const struct pmu_event *event, void *data)
{
	struct listing *listing = data;

	utf8_print_safely(listing->out, event->name);
	fputc('\n', listing->out);
	listing->nr_listed++;
	return 0;
}

static int print_in_full(const struct pmu_event *event, void *data)
{
	const char *text = event->unit_mask ? event->unit_mask->description : event->description;
	struct listing *listing = data;

	utf8_print_safely(listing->out, event->name);
	fprintf(listing->out, "%*s [", MAX(NAME_WIDTH - (int)strlen(event->name), 0), "");
	utf8_print_safely(listing->out, event->source);
	fputs(text ? "] " : "]", listing->out);
	utf8_print_safely(listing->out, text ?: "");
	if (event->unit) {
		fputs(" (in ", listing->out);
		utf8_print_safely(listing->out, event->unit);
		fputc(')', listing->out);
	}
	fputc('\n', listing->out);
	listing->nr_listed++;
	return 0;
}

/* Whoever looks for a tracepoint should learn why there are none. */
static bool hides_tracepoints(const struct count_config *config)
{
	const struct pmu_options options = list_options(config);
	struct pmu_session *session;
	int err = pmu_session_open(&session, "sched:sched_switch", &options);

	pmu_session_close(session);
	return err;
}

static int list(FILE *out, const struct count_config *config, const char *pattern,
		list_visitor *print)
{
	struct listing listing = { .out = out };
	int err = list_visit(config, pattern, print, &listing);

	if (err || listing.nr_listed)
		return err;
	if (pattern && !config->model && hides_tracepoints(config))
		return fail(
			-ENOENT,
			"no event that can be counted here matches '%s'; as for tracepoints, %s",
			pattern, pmu_error_message());
	if (pattern)
		return fail(-ENOENT, "no event that can be counted %s%s matches '%s'",
			    config->model ? "on " : "here", config->model ?: "", pattern);
	return fail(-ENOENT, "no event can be counted here; pfmon -I says why");
}

int list_events(FILE *out, const struct count_config *config, const char *pattern)
{
	return list(out, config, pattern, print_name);
}

int list_events_in_full(FILE *out, const struct count_config *config, const char *pattern)
{
	return list(out, config, pattern, print_in_full);
}
