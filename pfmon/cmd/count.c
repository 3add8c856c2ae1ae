// SPDX-License-Identifier: MIT
/* The front end with pfmon's own spelling of the options. */
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/check.h"
#include "cmd/cmd.h"
#include "cmd/describe.h"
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

static int add_metrics(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "--metrics needs a group, such as ipc");
	return count_config_add_metrics(&request->config, value);
}

static int set_switch_timeout(struct request *request, const char *value)
{
	return value_parse_milliseconds(value, &request->config.switch_ns);
}

static int set_multi_pass(struct request *request, const char *value)
{
	request->config.multi_pass = true;
	return 0;
}

static int set_strict(struct request *request, const char *value)
{
	request->config.strict = true;
	return 0;
}

static int set_unavailable(struct request *request, const char *value)
{
	return value_parse_mask(value, &request->config.unavailable);
}

static int set_model(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "--pmu needs a model, such as icx");
	request->config.model = value;
	return 0;
}

static int set_verbose(struct request *request, const char *value)
{
	request->verbose = true;
	return 0;
}

/* Help and the version are for the reader, and must not replace a file of results. */
static bool is_about_pfmon(enum query query)
{
	return query == QUERY_HELP || query == QUERY_VERSION;
}

static const char *const query_options[] = {
	[QUERY_EVENTS] = "-l",
	[QUERY_EVENT_INFO] = "-i",
	[QUERY_PLAN] = "--check-events-only",
	[QUERY_INFO] = "-I",
};

static int ask(struct request *request, enum query query, const char *pattern)
{
	if (is_about_pfmon(request->query))
		return 0;
	if (request->query && request->query != query)
		return fail(-EINVAL, "%s and %s ask different things; give one of them",
			    query_options[request->query], query_options[query]);
	request->query = query;
	request->pattern = pattern;
	return 0;
}

static int ask_events(struct request *request, const char *value)
{
	return ask(request, QUERY_EVENTS, value);
}

static int ask_event_info(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-i needs a name, a code or a regular expression");
	return ask(request, QUERY_EVENT_INFO, value);
}

static int ask_plan(struct request *request, const char *value)
{
	return ask(request, QUERY_PLAN, NULL);
}

static int ask_info(struct request *request, const char *value)
{
	return ask(request, QUERY_INFO, NULL);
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
	{ "events", "e", "=EVENT,...", PREFERRED, add_events,
	  "count these events; may be repeated" },
	{ "metrics", "", "=GROUP,...", IN_FULL, add_metrics,
	  "add ratios such as ipc; may be repeated" },
	{ "user-level", "u3", "", ABBREVIABLE, add_user_level, "count at user level" },
	{ "kernel-level", "k0", "", ABBREVIABLE, add_kernel_level,
	  "count at kernel level; with -u, at both" },
	{ "system-wide", "", "", ABBREVIABLE, set_system_wide, "count all that runs, by CPU" },
	{ "cpu-list", "", "=0,2-3", ABBREVIABLE, set_cpus, "the CPUs for --system-wide" },
	{ "aggregate-results", "", "", ABBREVIABLE, set_aggregate, "sum over the CPUs" },
	{ "session-timeout", "t", "=SECS", ABBREVIABLE, set_timeout,
	  "stop after this long, and end the command" },
	{ "switch-timeout", "", "=MS", ABBREVIABLE, set_switch_timeout,
	  "make each -e a set, with turns this long" },
	{ "multi-pass", "", "", IN_FULL, set_multi_pass, "run the command once for each set" },
	{ "strict", "", "", IN_FULL, set_strict, "exit with 123 unless every count is exact" },
	{ "unavailable-pmcs", "", "=MASK", IN_FULL, set_unavailable,
	  "do without these counters; hexadecimal" },
	{ "verbose", "v", "", ABBREVIABLE, set_verbose, "show which event sits on which counter" },
	{ "outfile", "o", "=FILE", ABBREVIABLE, set_outfile,
	  "write results there; - is standard output" },
	{ "format", "", "=FORMAT", IN_FULL, set_format, "text or json" },
	{ "backend", "", "=NAME", IN_FULL, set_backend, "auto, perfmon or perf_event" },
	{ "check-events-only", "", "", ABBREVIABLE, ask_plan,
	  "print the plan; exit with 1 unless all fit" },
	{ "pmu", "", "=MODEL", IN_FULL, set_model, "plan, list or describe for another CPU" },
	{ "event-info", "i", "=EVENT", ABBREVIABLE, ask_event_info,
	  "describe events, by name, regex or code" },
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
	      "  pfmon --system-wide -t 0.5 -e context-switches\n"
	      "  pfmon --metrics=ipc,caches --multi-pass -- gzip -kf file\n",
	      out);
}

static int print_answer(FILE *out, const struct request *request)
{
	switch (request->query) {
	case QUERY_EVENTS:
		return list_events(out, &request->config, request->pattern);
	case QUERY_EVENT_INFO:
		return describe_events(out, &request->config, request->pattern);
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
	const char *option = query_options[request->query];
	char *const *command = request->config.command;

	if (command && request->query == QUERY_EVENTS)
		return fail(-EINVAL, "-l runs no command; to search, write -l%s", command[0]);
	if (command)
		return fail(-EINVAL, "%s runs no command, and does not take '%s'", option,
			    command[0]);
	if (request->format != &format_text)
		return fail(-EINVAL, "%s prints text only; leave out --format", option);
	if (request->config.model && request->query == QUERY_INFO)
		return fail(-EINVAL, "-I describes this machine; leave out --pmu");
	return 0;
}

static int check_target(const struct count_config *config)
{
	if (config->cpus && !config->system_wide)
		return fail(-EINVAL, "--cpu-list needs --system-wide");
	if (config->model && config->system_wide)
		return fail(-EINVAL, "--pmu plans for another machine, and --system-wide for this "
				     "one's CPUs; give one of them");
	return 0;
}

static int check_counting(const struct count_config *config)
{
	if (config->model)
		return fail(-EINVAL,
			    "--pmu cannot count; it goes with --check-events-only, -l or -i");
	if (!config->command && !config->system_wide)
		return fail(-EINVAL,
			    "nothing to count: give a command or --system-wide; see pfmon --help");
	if (!config->command && config->multi_pass)
		return fail(-EINVAL, "--multi-pass needs a command to run again");
	return check_target(config);
}

static int check_request(const struct request *request)
{
	if (is_about_pfmon(request->query))
		return 0;
	if (request->query == QUERY_PLAN)
		return check_target(&request->config);
	return request->query ? check_query(request) : check_counting(&request->config);
}

static int parse(struct request *request, int argc, char **argv)
{
	int first = options_parse(options, argc, argv, request);

	if (first < 0)
		return first;
	if (first < argc)
		request->config.command = argv + first;
	return check_request(request);
}

int cmd_count(int argc, char **argv)
{
	struct request request = { .format = &format_text };
	int status;

	if (parse(&request, argc, argv))
		status = STATUS_FAILED;
	else if (request.query == QUERY_PLAN)
		status = check_events(&request);
	else if (request.query)
		status = answer(&request);
	else
		status = measure(&request);
	count_config_free(&request.config);
	return status;
}
