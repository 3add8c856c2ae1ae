// SPDX-License-Identifier: MIT
/* A command line, with a word on each line, for each of pfmon's verbs.  No command is run. */
#include <unistd.h>

#include "cmd/count_advice.h"
#include "cmd/count_checks.h"
#include "cmd/count_options.h"
#include "cmd/stat/stat.h"
#include "fuzz/fuzzer.h"
#include "verb/record.h"
#include "verb/report_options.h"
#include "verb/trace_options.h"

static void parse_count(int argc, char **argv)
{
	struct request request = { .format = &format_text };
	int first = options_parse_with_advice(count_options, count_advise, argc, argv, &request);

	if (first >= 0) {
		request.config.command = first < argc ? argv + first : NULL;
		count_config_settle(&request.config);
		count_check_request(&request);
	}
	count_config_free(&request.config);
}

static void parse_stat(int argc, char **argv)
{
	struct stat_request stat = { 0 };
	int first = stat_options_parse(&stat, argc, argv);

	if (first >= 0) {
		stat.request.config.command = first < argc ? argv + first : NULL;
		stat_settle(&stat);
	}
	count_config_free(&stat.request.config);
	stat_cgroups_free(&stat.cgroups);
	free(stat.default_events);
	free(stat.online_cpus);
}

static void parse_report(int argc, char **argv)
{
	struct report_request request;

	report_options_parse(&request, argc, argv);
	report_request_release(&request);
}

static void parse_trace(int argc, char **argv)
{
	struct trace_request request;

	trace_options_parse(&request, argc, argv);
	trace_request_release(&request);
}

/* After --help it still reads every option, and records nothing. */
static void parse_record(int argc, char **argv)
{
	g_autofree char **words = g_new0(char *, argc + 2);

	words[0] = "record";
	words[1] = "--help";
	memcpy(words + 2, argv + 1, (argc - 1) * sizeof(*words));
	verb_record(argc + 1, words);
}

static const struct {
	const char *verb;
	void (*parse)(int argc, char **argv);
} parsers[] = {
	{ "pfmon", parse_count }, { "stat", parse_stat },     { "report", parse_report },
	{ "trace", parse_trace }, { "record", parse_record },
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_auto(GStrv) words = input_lines(data, size, 1);

	/* After a refusal, getopt() still points into the last input. */
	optind = 0;
	(void)getopt(1, words, "+");
	for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
		if (g_str_equal(words[0], parsers[i].verb))
			parsers[i].parse((int)g_strv_length(words), words);
	return 0;
}
