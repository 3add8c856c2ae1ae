// SPDX-License-Identifier: MIT
/* The front end with pfmon's own spelling of the options. */
#include <unistd.h>

#include "base/status.h"
#include "cmd/check.h"
#include "cmd/cmd.h"
#include "cmd/count_advice.h"
#include "cmd/count_checks.h"
#include "cmd/count_options.h"
#include "cmd/describe.h"
#include "cmd/info.h"
#include "cmd/list.h"
#include "cmd/measure.h"
#include "cmd/self_test.h"
#include "cmd/smpl_options.h"

#define USAGE                                                                 \
	"Usage: pfmon [OPTIONS] [--] COMMAND [ARGUMENTS]\n"                   \
	"       pfmon [OPTIONS] -p PID | --system-wide | --cgroup=PATH\n"     \
	"       pfmon stat [OPTIONS OF PERF STAT] [--] COMMAND [ARGUMENTS]\n" \
	"       pfmon record|trace|mem [OPTIONS] [--] COMMAND; pfmon report [OPTIONS]\n"

/* It must fit on a screen of 24 lines, with the next prompt. */
static const char short_help[] = USAGE
	"Count events in a command and all that it starts, in processes, or on CPUs.\n"
	"  -e, --events=EVENT,...      count these; -l lists them, -i EVENT describes one\n"
	"      --metrics=GROUP,...     add ratios, such as ipc or caches\n"
	"  -u, -k                      count at user level, at kernel level, or at both\n"
	"  -p, --attach-task=PID,...   count running processes\n"
	"      --system-wide           count all that runs, by CPU\n"
	"      --per-thread            a row for each thread and child\n"
	"      --regions               also count the regions that the program names\n"
	"  -t, --session-timeout=SECS  stop after this long\n"
	"      --print-interval=MS     print the counts of each such interval\n"
	"      --repeat=N              run N times; print the mean and spread\n"
	"  -o, --outfile=FILE          write results there; - is standard output\n"
	"      --format=FORMAT         text, csv or json\n"
	"      --self-test             find out what can be counted here, and why not\n"
	"      --help=all              list every option; each verb has its own --help\n"
	"Examples:\n"
	"  pfmon -e instructions,cycles -- gzip -k file\n"
	"  pfmon --repeat=5 --metrics=ipc --format=csv -o runs.csv -- gzip -kf file\n"
	"  pfmon record -g -- gzip -kf file && pfmon report\n";

/* Returns pfmon's exit status, or -errno. */
static int print_answer(FILE *out, const struct request *request)
{
	switch (request->query) {
	case QUERY_EVENTS:
		return list_events(out, &request->config, request->pattern);
	case QUERY_EVENTS_IN_FULL:
		return list_events_in_full(out, &request->config, request->pattern);
	case QUERY_EVENT_INFO:
		return describe_events(out, &request->config, request->pattern);
	case QUERY_SMPL_MODULE:
		return smpl_describe_module(out, request->pattern);
	case QUERY_INFO:
		return info_print(out, request->config.backend);
	case QUERY_SELF_TEST:
		return self_test(out, &request->config);
	case QUERY_VERSION:
		fprintf(out, "pfmon %s\n", pmu_version());
		return 0;
	case QUERY_HELP_IN_FULL:
		fputs(USAGE "\n", out);
		options_print_help(out, count_options);
		return 0;
	default:
		fputs(short_help, out);
		return 0;
	}
}

/* Help and the version must not replace a file of results. */
static int open_for_answer(struct output *output, const struct request *request)
{
	if (request_is_about_pfmon(request))
		return output_open(output, NULL, STDOUT_FILENO);
	return request_open_output(request, output, STDOUT_FILENO);
}

static int answer(const struct request *request)
{
	struct output output;
	int status;

	if (open_for_answer(&output, request))
		return STATUS_FAILED;
	status = print_answer(output.stream, request);
	return output_close(&output) || status < 0 ? STATUS_FAILED : status;
}

static int parse(struct request *request, int argc, char **argv)
{
	int first = options_parse_with_advice(count_options, count_advise, argc, argv, request);

	if (first < 0)
		return first;
	if (first < argc)
		request->config.command = argv + first;
	count_config_settle(&request->config);
	return count_check_request(request);
}

int cmd_count_or_sample(int argc, char **argv, int (*sample)(const struct request *request))
{
	struct request request = { .format = &format_text };
	int status;

	if (parse(&request, argc, argv))
		status = STATUS_FAILED;
	else if (request.query == QUERY_PLAN)
		status = check_events(&request);
	else if (request.query)
		status = answer(&request);
	else if (request.smpl.option)
		status = sample ? sample(&request) : cmd_hand_over(argc - 1, argv + 1);
	else
		status = measure(&request);
	count_config_free(&request.config);
	return status;
}

int cmd_count(int argc, char **argv)
{
	return cmd_count_or_sample(argc, argv, NULL);
}
