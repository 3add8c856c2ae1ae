// SPDX-License-Identifier: MIT
#include "base/message.h"
#include "cmd/count_checks.h"
#include "select/selection.h"
#include "verb/id_list.h"
#include "verb/trace_options.h"

static struct trace_request *own(struct request *request)
{
	return (struct trace_request *)request;
}

static int be_verbose(struct request *request, const char *value)
{
	own(request)->options.trace.is_verbose = true;
	return 0;
}

static int show_returns(struct request *request, const char *value)
{
	own(request)->options.trace.shows_returns = true;
	return 0;
}

static int show_addresses(struct request *request, const char *value)
{
	own(request)->options.trace.shows_addresses = true;
	return 0;
}

static int show_memory(struct request *request, const char *value)
{
	own(request)->options.trace.shows_memory = true;
	return 0;
}

static int show_leaks(struct request *request, const char *value)
{
	own(request)->options.trace.shows_leaks = true;
	return 0;
}

static int set_by(struct request *request, const char *value)
{
	own(request)->options.by = value;
	if (view_grouping(&view_trace, &own(request)->options) < 0)
		return fail(-EINVAL, "leaks cannot be by '%s'; choose from type, site", value);
	return show_leaks(request, NULL);
}

static int add_ranks(struct request *request, const char *value)
{
	return id_list_add_ranks(&own(request)->ranks, value, "-r needs a rank, such as 0");
}

/* A row with no function does what record's option of that name does. */
static struct option_spec table[] = {
	{ "verbose", "v", "", IN_FULL, be_verbose, "show calls' numbers, arguments and results" },
	{ "show-returns", "", "", IN_FULL, show_returns, "show returns, with their results" },
	{ "ptrs", "", "", IN_FULL, show_addresses, "show addresses, which differ between runs" },
	{ "memory", "m", "", IN_FULL, show_memory,
	  "show each call's time, the heap and its change" },
	{ "leaks", "l", "", IN_FULL, show_leaks, "show what each call left alive" },
	{ "by", "", "=WHAT", IN_FULL, set_by, "show those leaks; by type, site" },
	{ "events", "e", "=EVENT,...", IN_FULL, NULL, "show each call's counts" },
	{ "group", "g", "=NAME,...", IN_FULL, NULL, "trace these of the groups below" },
	{ "groups", "", "=FILE", IN_FULL, NULL, "where your own groups are" },
	{ "pattern", "", "=PATTERN", IN_FULL, NULL, "trace [!]FUNCTION[@LIBRARY]" },
	{ "depth", "", "=N", IN_FULL, NULL, "trace no deeper" },
	{ "filter", "f", "=CLASS:EXPR", IN_FULL, NULL, "show only the calls that match any" },
	{ "rank", "r", "=RANK,...", IN_FULL, add_ranks, "trace only these MPI ranks" },
	{ "outfile", "o", "=FILE", IN_FULL, NULL, "not standard error; - is standard output" },
	{ "user-level", "u", "", IN_FULL, NULL, "count at user level" },
	{ "kernel-level", "k", "", IN_FULL, NULL, "count at kernel level; with -u, at both" },
	{ "backend", "", "=NAME", IN_FULL, NULL, "auto, perfmon or perf_event" },
	{ "help", "h", "", IN_FULL, NULL, "print this" },
	{ NULL },
};

/* Only what is shown is recorded. */
static void settle(struct record_config *config, const struct trace_style *style)
{
	config->sources |= SOURCE_BIT(SOURCE_CALLS);
	if (style->shows_memory || style->shows_leaks)
		config->sources |= SOURCE_BIT(SOURCE_HEAP);
	config->calls.arguments = style->is_verbose;
	config->calls.results = style->is_verbose || style->shows_returns;
}

int trace_options_parse(struct trace_request *request, int argc, char **argv)
{
	const struct request *common = &request->record.common;
	int err;

	*request = (struct trace_request){ 0 };
	record_request_init(&request->record);
	err = record_options_parse_with(&request->record, table, argc, argv);
	if (err || common->query)
		return err;
	if (!common->config.command)
		return fail(-EINVAL, "nothing to trace: give a command; see pfmon trace --help");
	settle(&request->record.config, &request->options.trace);
	return count_check_request(common);
}

void trace_request_release(struct trace_request *request)
{
	record_request_release(&request->record);
	g_clear_pointer(&request->ranks, g_array_unref);
}

int trace_options_print_help(FILE *out, const struct trace_request *request)
{
	int err;

	fputs("Usage: pfmon trace [OPTIONS] [--] COMMAND [ARGUMENTS]\n"
	      "Print each call of a C or C++ program, as Class#id(name).Owner::method.\n",
	      out);
	options_print_help(out, table);
	fputs("\nGroups:\n", out);
	err = selection_list_groups(out, request->record.config.calls.group_file);
	fputs("\nExamples:\n"
	      "  pfmon trace -v -g methods -- ./app\n"
	      "  pfmon trace -m -l --depth=3 -o app.trace -- ./app\n"
	      "  pfmon trace -r 1 -- mpiexec -n 2 ./app\n",
	      out);
	return err;
}
