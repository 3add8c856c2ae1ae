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
#include "verb/feed.h"
#include "verb/mem.h"
#include "verb/mem_print.h"
#include "verb/record_options.h"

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
	const struct request *common = &request->record.common;
	int err = record_options_parse_with(&request->record, table, argc, argv);

	if (err || common->query)
		return err;
	if (wants_flags(request))
		return common->config.command ?
			       fail(-EINVAL, "--cflags and --libs take no command") :
			       0;
	if (!common->config.command)
		return fail(-EINVAL, "nothing to watch: give a command; see pfmon mem --help");
	request->record.config.sources = SOURCE_BIT(SOURCE_MEM);
	return count_check_request(common);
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

static int open_output(struct output *output, void *data)
{
	const struct mem_request *request = data;

	return output_open(output, request->record.common.outfile, STDERR_FILENO);
}

static void print_histogram(struct output *output, struct recording *recording, void *data)
{
	struct mem_request *request = data;

	mem_print(output, recording, &request->style);
}

static int serve(struct mem_request *request)
{
	const struct feed_reader reader = { open_output, print_histogram, request };
	struct result result = { 0 };
	int status;

	if (request->record.common.query)
		return options_show_help(USAGE, table, EXAMPLES);
	if (wants_flags(request))
		return print_flags(request);
	share_freed_memory();
	status = feed_run(&request->record.config, &reader, &result) ?: result.exit_status;
	result_free(&result);
	return status;
}

int verb_mem(int argc, char **argv)
{
	struct mem_request request = { .style.exporter = &export_text };
	int status;

	record_request_init(&request.record);
	status = parse(&request, argc, argv) ? STATUS_FAILED : serve(&request);
	record_request_release(&request.record);
	return status;
}
