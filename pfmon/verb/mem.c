// SPDX-License-Identifier: MIT
/* pfmon mem is a recorder whose recording is summed up instead of kept. */
#include <malloc.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/count_checks.h"
#include "cmd/values.h"
#include "record/mem/exact_flags.h"
#include "record/mem/probes.h"
#include "record/recorder.h"
#include "verb/mem.h"
#include "verb/mem_print.h"
#include "verb/record.h"

#define USAGE                                                   \
	"Usage: pfmon mem [OPTIONS] [--] COMMAND [ARGUMENTS]\n" \
	"       pfmon mem --cflags | --libs\n"                  \
	"Show how often a program reads and writes its memory, and from which node.\n"

#define EXAMPLES                                                 \
	"\nExamples:\n"                                          \
	"  pfmon mem -- ./app\n"                                 \
	"  pfmon mem --by=node --print-interval=1000 -- ./app\n" \
	"  cc -O2 -g $(pfmon mem --cflags) -c app.c && cc -o app app.o $(pfmon mem --libs)\n"

#define MMAP_THRESHOLD (128 << 10)

struct mem_request {
	struct record_request record; /* first, for the options that it shares */
	struct mem_style style;
	bool wants_cflags;
	bool wants_libs;
};

static struct mem_request *own(struct request *request)
{
	return (struct mem_request *)request;
}

static int set_by(struct request *request, const char *value)
{
	struct view_options *options = &own(request)->style.options;

	options->by = value;
	if (view_grouping(&view_mem, options) < 0)
		return fail(-EINVAL, "memory cannot be by '%s'; choose from region, page, node",
			    value);
	return 0;
}

static int set_source(struct request *request, const char *value)
{
	own(request)->record.config.mem.probe = value;
	own(request)->style.options.source = value;
	return probes_find(value) < 0 ? -EINVAL : 0;
}

static int set_format(struct request *request, const char *value)
{
	static const struct exporter *const formats[] = { &export_text, &export_csv, &export_json };

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		own(request)->style.exporter = formats[i];
		if (g_str_equal(formats[i]->name, value))
			return 0;
	}
	return fail(-EINVAL, "unknown format '%s'; choose from text, csv, json", value);
}

static int set_top(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of rows", 1, &own(request)->style.top);
}

static int set_interval(struct request *request, const char *value)
{
	own(request)->record.config.mem.is_live = true;
	return value_parse_milliseconds(value, &own(request)->style.interval_ns);
}

static int ask_for_cflags(struct request *request, const char *value)
{
	own(request)->wants_cflags = true;
	return 0;
}

static int ask_for_libs(struct request *request, const char *value)
{
	own(request)->wants_libs = true;
	return 0;
}

/* A row with no function does what record's option of that name does. */
static struct option_spec table[] = {
	{ "by", "", "=WHAT", IN_FULL, set_by, "region, page or node" },
	{ "source", "", "=NAME", IN_FULL, set_source,
	  "exact, hardware, bursts, first-touch or working-set" },
	{ "format", "", "=FORMAT", IN_FULL, set_format, "text, csv or json" },
	{ "top", "", "=N", IN_FULL, set_top, "only the first N rows" },
	{ "print-interval", "", "=MS", IN_FULL, set_interval,
	  "print the histogram so far, this often" },
	{ "outfile", "o", "=FILE", IN_FULL, NULL, "not standard error; - is standard output" },
	{ "session-timeout", "t", "=SECS", IN_FULL, NULL,
	  "stop after this long, and end the command" },
	{ "cflags", "", "", IN_FULL, ask_for_cflags,
	  "print the compiler's flags for exact counts" },
	{ "libs", "", "", IN_FULL, ask_for_libs, "print the linker's" },
	{ "help", "h", "", IN_FULL, NULL, "print this" },
	{ NULL },
};

static bool wants_flags(const struct mem_request *request)
{
	return request->wants_cflags || request->wants_libs;
}

static int parse(struct mem_request *request, int argc, char **argv)
{
	struct request *common = &request->record.common;
	int first;

	record_lend_options(table);
	first = options_parse(table, argc, argv, common);
	if (first < 0 || common->query)
		return MIN(first, 0);
	if (wants_flags(request))
		return first < argc ? fail(-EINVAL, "--cflags and --libs take no command") : 0;
	if (first == argc)
		return fail(-EINVAL, "nothing to watch: give a command; see pfmon mem --help");
	common->config.command = argv + first;
	count_config_settle(&common->config);
	request->record.config.count = &common->config;
	request->record.config.sources = SOURCE_BIT(SOURCE_MEM);
	return count_check_request(common);
}

static int print_help(void)
{
	struct output output;

	if (output_open(&output, NULL, STDOUT_FILENO))
		return STATUS_FAILED;
	fputs(USAGE, output.stream);
	options_print_help(output.stream, table);
	fputs(EXAMPLES, output.stream);
	return output_close(&output) ? STATUS_FAILED : 0;
}

static int print_flags(const struct mem_request *request)
{
	if ((request->wants_cflags && exact_print_cflags()) ||
	    (request->wants_libs && exact_print_libs()))
		return STATUS_FAILED;
	return 0;
}

/*
 * The recorder and the printer take turns at needing memory for each page.  Left to itself,
 * malloc() would keep what each has freed, and a scattered page would cost more than 1 KiB.
 */
static void share_freed_memory(void)
{
	mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
	mallopt(M_ARENA_MAX, 1);
}

/* The output is touched only once the command is known to be watchable. */
static int record_and_print(struct mem_request *request, struct result *result)
{
	struct record_config *config = &request->record.config;
	struct recorder *recorder = NULL;
	int status = STATUS_FAILED;
	struct output output;
	struct feed feed;

	if (feed_open(&feed, &output, mem_print, &request->style))
		return STATUS_FAILED;
	config->fd = feed.fds[1];
	if (!recorder_open(&recorder, config) &&
	    !output_open(&output, request->record.common.outfile, STDERR_FILENO)) {
		feed_start(&feed);
		status = recorder_run(recorder, result);
	}
	g_clear_pointer(&recorder, recorder_close);
	feed_close(&feed);
	return feed.printer && output_close(&output) ? STATUS_FAILED : status;
}

static int serve(struct mem_request *request)
{
	struct result result = { 0 };
	int status;

	if (request->record.common.query)
		return print_help();
	if (wants_flags(request))
		return print_flags(request);
	share_freed_memory();
	status = record_and_print(request, &result) ?: result.exit_status;
	result_free(&result);
	return status;
}

int verb_mem(int argc, char **argv)
{
	struct mem_request request = { .style.exporter = &export_text };
	int status = parse(&request, argc, argv) ? STATUS_FAILED : serve(&request);

	count_config_free(&request.record.common.config);
	return status;
}
