// SPDX-License-Identifier: MIT
/* The front end with pfmon's own spelling of the options. */
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"
#include "cmd/info.h"
#include "cmd/list.h"
#include "cmd/measure.h"
#include "cmd/options.h"
#include "cmd/values.h"
#include "format/output.h"

static int add_events(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-e needs an event; pfmon -l lists them");
	return count_config_add_events(&request->config, value);
}

static int add_user_level(struct request *request, const char *value)
{
	request->config.levels |= PMU_LEVEL_USER;
	return 0;
}

static int add_kernel_level(struct request *request, const char *value)
{
	request->config.levels |= PMU_LEVEL_KERNEL;
	return 0;
}

static int set_system_wide(struct request *request, const char *value)
{
	request->config.system_wide = true;
	return 0;
}

static int set_cpus(struct request *request, const char *value)
{
	request->config.cpus = value;
	return 0;
}

static int set_aggregate(struct request *request, const char *value)
{
	request->config.aggregate = true;
	return 0;
}

static int set_timeout(struct request *request, const char *value)
{
	return value_parse_seconds(value, &request->config.timeout_ns);
}

static int set_backend(struct request *request, const char *value)
{
	return value_parse_backend(value, &request->config.backend);
}

static int set_outfile(struct request *request, const char *value)
{
	request->outfile = value;
	return 0;
}

static int set_format(struct request *request, const char *value)
{
	return value_parse_format(value, &request->format);
}

static int ask_events(struct request *request, const char *value)
{
	request->query = QUERY_EVENTS;
	request->pattern = value;
	return 0;
}

static int ask_info(struct request *request, const char *value)
{
	request->query = QUERY_INFO;
	return 0;
}

static int ask_version(struct request *request, const char *value)
{
	request->query = QUERY_VERSION;
	return 0;
}

static int ask_help(struct request *request, const char *value)
{
	request->query = QUERY_HELP;
	return 0;
}

/* pfmon 3 let its options be abbreviated, and scripts rely on that.  No new one may be. */
static const struct option_spec options[] = {
	{ "events", "e", "=EVENT,...", ABBREVIABLE, add_events,
	  "count these events; may be repeated" },
	{ "user-level", "u3", "", ABBREVIABLE, add_user_level, "count at user level" },
	{ "kernel-level", "k0", "", ABBREVIABLE, add_kernel_level,
	  "count at kernel level; with -u, at both" },
	{ "system-wide", "", "", ABBREVIABLE, set_system_wide, "count all that runs, by CPU" },
	{ "cpu-list", "", "=0,2-3", ABBREVIABLE, set_cpus, "the CPUs for --system-wide" },
	{ "aggregate-results", "", "", ABBREVIABLE, set_aggregate, "sum over the CPUs" },
	{ "session-timeout", "t", "=SECS", ABBREVIABLE, set_timeout,
	  "stop after this long, and end the command" },
	{ "outfile", "o", "=FILE", ABBREVIABLE, set_outfile,
	  "write results there; - is standard output" },
	{ "format", "", "=FORMAT", IN_FULL, set_format, "text or json" },
	{ "backend", "", "=NAME", IN_FULL, set_backend, "auto, perfmon or perf_event" },
	{ "show-events", "l", "[=REGEX]", ABBREVIABLE, ask_events,
	  "list the events that can be counted here" },
	{ "info", "I", "", ABBREVIABLE, ask_info, "describe this machine's counters" },
	{ "version", "V", "", ABBREVIABLE, ask_version, "print the version" },
	{ "help", "h", "", ABBREVIABLE, ask_help, "print this help" },
	{ NULL },
};

static void print_help(FILE *out)
{
	fputs("Usage: pfmon [OPTIONS] [--] COMMAND [ARGUMENTS]\n"
	      "       pfmon [OPTIONS] --system-wide\n"
	      "Count events in a command and all that it starts, or on whole CPUs.\n\n",
	      out);
	options_print_help(out, options);
	fputs("\nExamples:\n"
	      "  pfmon -e instructions,cycles -- gzip -k file\n"
	      "  pfmon --system-wide -t 0.5 -e context-switches\n",
	      out);
}

static int print_answer(FILE *out, const struct request *request)
{
	switch (request->query) {
	case QUERY_EVENTS:
		return list_events(out, request->pattern);
	case QUERY_INFO:
		return info_print(out, request->config.backend);
	case QUERY_VERSION:
		fprintf(out, "pfmon %s\n", pmu_version());
		return 0;
	default:
		print_help(out);
		return 0;
	}
}

/* Help and the version are for the reader, and must not replace a file of results. */
static bool is_about_pfmon(enum query query)
{
	return query == QUERY_HELP || query == QUERY_VERSION;
}

static int answer(const struct request *request)
{
	const char *outfile = is_about_pfmon(request->query) ? NULL : request->outfile;
	struct output output;
	int err;

	if (output_open(&output, outfile, STDOUT_FILENO))
		return STATUS_FAILED;
	err = print_answer(output.stream, request);
	return output_close(&output) || err ? STATUS_FAILED : 0;
}

static int check_query(const struct request *request)
{
	char *const *command = request->config.command;

	if (is_about_pfmon(request->query))
		return 0;
	if (command && request->query == QUERY_EVENTS)
		return fail(-EINVAL, "-l runs no command; to search, write -l%s", command[0]);
	if (command)
		return fail(-EINVAL, "-I describes the machine, and does not take '%s'",
			    command[0]);
	if (request->format != &format_text)
		return fail(-EINVAL, "-l and -I print text only; leave out --format");
	return 0;
}

static int check_counting(const struct count_config *config)
{
	if (config->cpus && !config->system_wide)
		return fail(-EINVAL, "--cpu-list needs --system-wide");
	if (!config->command && !config->system_wide)
		return fail(-EINVAL,
			    "nothing to count: give a command or --system-wide; see pfmon --help");
	return 0;
}

static int parse(struct request *request, int argc, char **argv)
{
	int first = options_parse(options, argc, argv, request);

	if (first < 0)
		return first;
	if (first < argc)
		request->config.command = argv + first;
	return request->query ? check_query(request) : check_counting(&request->config);
}

int cmd_count(int argc, char **argv)
{
	struct request request = { .format = &format_text };
	int status;

	if (parse(&request, argc, argv))
		status = STATUS_FAILED;
	else if (request.query)
		status = answer(&request);
	else
		status = measure(&request);
	count_config_free(&request.config);
	return status;
}
