// SPDX-License-Identifier: MIT
/* The command line of pfmon record. */
#include <glib.h>
#include <unistd.h>

#include <pmu/sample.h>

#include "protocol/enlist.h"
#include "base/message.h"
#include "base/status.h"
#include "cmd/count_checks.h"
#include "cmd/count_options.h"
#include "cmd/values.h"
#include "record/job/job.h"
#include "record/mem/probes.h"
#include "record/recorder.h"
#include "verb/record.h"

#define USAGE                                                                                     \
	"Usage: pfmon record [OPTIONS] [--] COMMAND [ARGUMENTS]\n"                                \
	"       pfmon record [OPTIONS] -p PID | --system-wide\n"                                  \
	"Record samples, calls, the heap, memory accesses, waits or MPI calls, and regions and\n" \
	"marks, for pfmon report.\n"

#define EXAMPLES                                                                      \
	"\nExamples:\n"                                                               \
	"  pfmon record -g -- xz -k file\n"                                           \
	"  pfmon record -e instructions,cycles -c 100000 -o xz.data -- xz -kf file\n" \
	"  pfmon record --calls --heap -- ./app\n"                                    \
	"  pfmon record --sync -- ./app\n"                                            \
	"  pfmon record --mem -- ./app\n"                                             \
	"  pfmon record --mpi -- mpiexec -n 4 ./app\n"                                \
	"  srun -n 4 pfmon record --mpi -- ./app\n"

static struct record_request *whole(struct request *common)
{
	return (struct record_request *)common;
}

static int choose_samples(struct request *request, const char *value)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_SAMPLE);
	return 0;
}

static int choose_mpi(struct request *request, const char *value)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_MPI);
	return 0;
}

static int choose_heap(struct request *request, const char *value)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_HEAP);
	return 0;
}

static int choose_sync(struct request *request, const char *value)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_SYNC);
	return 0;
}

static int choose_mem(struct request *request, const char *value)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_MEM);
	return 0;
}

static int set_mem_source(struct request *request, const char *value)
{
	whole(request)->config.mem.probe = value;
	return probes_find(value) < 0 ? -EINVAL : choose_mem(request, NULL);
}

/* Each option of --calls implies it. */
static struct calls_config *calls_of(struct request *request)
{
	whole(request)->config.sources |= SOURCE_BIT(SOURCE_CALLS);
	return &whole(request)->config.calls;
}

static int choose_calls(struct request *request, const char *value)
{
	calls_of(request);
	return 0;
}

static const char *const *extend(GPtrArray *list, const char *value)
{
	g_ptr_array_add(list, (char *)value);
	return (const char *const *)list->pdata;
}

static int add_group(struct request *request, const char *value)
{
	calls_of(request)->groups = extend(whole(request)->groups, value);
	return 0;
}

static int add_pattern(struct request *request, const char *value)
{
	calls_of(request)->patterns = extend(whole(request)->patterns, value);
	return 0;
}

static int add_filter(struct request *request, const char *value)
{
	calls_of(request)->filters = extend(whole(request)->filters, value);
	return 0;
}

static int set_group_file(struct request *request, const char *value)
{
	calls_of(request)->group_file = value;
	return 0;
}

static int set_depth(struct request *request, const char *value)
{
	return value_parse_whole(value, "a depth", 1, &calls_of(request)->max_depth);
}

static int set_arguments(struct request *request, const char *value)
{
	calls_of(request)->arguments = true;
	calls_of(request)->results = true;
	return 0;
}

static int set_no_instances(struct request *request, const char *value)
{
	calls_of(request)->no_instances = true;
	return 0;
}

static int add_period(void *periods, const char *text)
{
	struct pmu_period period = { 0 };

	if (!g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, &period.events, NULL))
		return fail(-EINVAL,
			    "'%s' is not a period: give a whole number of events, below 2^63",
			    text);
	g_array_append_val((GArray *)periods, period);
	return 0;
}

static int add_periods(struct request *request, const char *value)
{
	int nr = value_parse_list(value, add_period, whole(request)->periods);

	return nr ? MIN(nr, 0) : fail(-EINVAL, "-c needs a period, such as 1000000");
}

static int set_stacks(struct request *request, const char *value)
{
	whole(request)->config.stacks = true;
	return 0;
}

static int set_ring_size(struct request *request, const char *value)
{
	unsigned int kibibytes;
	int err = value_parse_whole(value, "a size in KiB", 1, &kibibytes);

	if (!err)
		whole(request)->config.sample.ring_size = (size_t)kibibytes << 10;
	return err;
}

/* A row with no function does what the counting option of that name does. */
static struct option_spec record_options[] = {
	{ "sample", "", "", IN_FULL, choose_samples, "take samples; the default" },
	{ "calls", "", "", IN_FULL, choose_calls, "trace the calls of the program's functions" },
	{ "heap", "", "", IN_FULL, choose_heap, "log allocations and frees" },
	{ "mem", "", "", IN_FULL, choose_mem, "count memory accesses by page, region and node" },
	{ "sync", "", "", IN_FULL, choose_sync, "log threads' waits, and who ended each" },
	{ "mpi", "", "", IN_FULL, choose_mpi, "log MPI calls, to FILE.rankN for each rank" },
	{ "events", "e", "=EVENT,...", IN_FULL, NULL, "sample the first, and read the others too" },
	{ "period", "c", "=N,...", IN_FULL, add_periods, "events between samples, for each event" },
	{ "stacks", "g", "", IN_FULL, set_stacks, "record the callers too" },
	{ "group", "", "=NAME,...", IN_FULL, add_group, "trace these groups; see pfmon trace -h" },
	{ "groups", "", "=FILE", IN_FULL, set_group_file, "where your own groups are" },
	{ "pattern", "", "=PATTERN", IN_FULL, add_pattern, "trace [!]FUNCTION[@LIBRARY]" },
	{ "filter", "", "=CLASS:EXPR", IN_FULL, add_filter, "keep only the calls that match" },
	{ "depth", "", "=N", IN_FULL, set_depth, "trace no deeper" },
	{ "arguments", "", "", IN_FULL, set_arguments, "record calls' arguments and results" },
	{ "no-instances", "", "", IN_FULL, set_no_instances, "spare calls the cost of instances" },
	{ "mem-source", "", "=NAME", IN_FULL, set_mem_source,
	  "exact, hardware, bursts, first-touch or working-set" },
	{ "user-level", "u", "", IN_FULL, NULL, "sample at user level" },
	{ "kernel-level", "k", "", IN_FULL, NULL, "sample at kernel level; with -u, at both" },
	{ "outfile", "o", "=FILE", IN_FULL, NULL, "not pfmon.data; - is standard output" },
	{ "attach-task", "p", "=PID,...", IN_FULL, NULL, "record running processes" },
	{ "system-wide", "", "", IN_FULL, NULL, "record all that runs" },
	{ "cpu-list", "", "=0,2-3", IN_FULL, NULL, "the CPUs for --system-wide" },
	{ "no-follow", "", "", IN_FULL, NULL, "sample the first thread only" },
	{ "session-timeout", "t", "=SECS", IN_FULL, NULL,
	  "stop after this long, and end the command" },
	{ "trigger-start-delay", "", "=SECS", IN_FULL, NULL, "start sampling after this long" },
	{ "dont-start", "", "", IN_FULL, NULL, "leave starting to --control" },
	{ "control", "", "=fifo:CTL[,ACK]", IN_FULL, NULL,
	  "obey enable and disable, as perf does" },
	{ "ring-size", "", "=KIB", IN_FULL, set_ring_size,
	  "room for waiting samples, on each CPU" },
	{ "backend", "", "=NAME", IN_FULL, NULL, "auto, perfmon or perf_event" },
	{ "help", "h", "", IN_FULL, NULL, "print this" },
	{ NULL },
};

static void borrow_counting_options(void)
{
	for (struct option_spec *own = record_options; own->name; own++)
		for (const struct option_spec *other = count_options; !own->apply; other++)
			if (!strcmp(own->name, other->name))
				own->apply = other->apply;
}

void record_lend_options(struct option_spec *table)
{
	borrow_counting_options();
	for (; table->name; table++)
		for (const struct option_spec *own = record_options; !table->apply; own++)
			if (!strcmp(own->name, table->name))
				table->apply = own->apply;
}

static bool is_for_mpi(const struct record_config *config)
{
	return config->sources & SOURCE_BIT(SOURCE_MPI);
}

static int check(const struct record_request *request)
{
	const struct count_config *count = &request->common.config;
	const struct sample_config *sample = &request->config.sample;
	bool is_from_start = count_config_counts_command(count) && !count->control;
	uint64_t any_period = !sample->nr_periods;

	if (!count->command && count_config_counts_command(count))
		return fail(-EINVAL, "nothing to record: give a command, -p or --system-wide; "
				     "see pfmon record --help");
	if (is_for_mpi(&request->config) && !is_from_start)
		return fail(-EINVAL, "--mpi logs a command from its start, so it does not go with "
				     "-p, --system-wide or --control");
	if (request->config.sources & SOURCE_BIT(SOURCE_MEM) && !is_from_start)
		return fail(-EINVAL, "--mem watches a command from its start, so it does not go "
				     "with -p, --system-wide or --control");
	if (request->config.sources & SOURCE_BIT(SOURCE_SYNC) && !is_from_start)
		return fail(-EINVAL, "--sync logs a command from its start, so it does not go "
				     "with -p, --system-wide or --control");
	if (request->config.sources & TRACER_SOURCES && !is_from_start)
		return fail(-EINVAL,
			    "--calls and --heap trace a command from its start, so they do "
			    "not go with -p, --system-wide or --control");
	for (size_t i = 0; i < sample->nr_periods; i++)
		any_period |= sample->periods[i].events;
	if (!any_period)
		return fail(-EINVAL, "a period of 0 takes no samples; give -c a larger one");
	return count_check_request(&request->common);
}

static int parse(struct record_request *request, int argc, char **argv)
{
	struct count_config *count = &request->common.config;
	struct record_config *config = &request->config;
	int first;

	borrow_counting_options();
	first = options_parse(record_options, argc, argv, &request->common);
	if (first < 0 || request->common.query)
		return MIN(first, 0);
	count->command = first < argc ? argv + first : NULL;
	count_config_settle(count);
	config->count = count;
	config->outfile = request->common.outfile;
	config->sample.periods = (const struct pmu_period *)request->periods->data;
	config->sample.nr_periods = request->periods->len;
	/* These mean nothing to calls, and only stacks mean anything to the heap. */
	if (request->periods->len ||
	    (config->stacks && !(config->sources & SOURCE_BIT(SOURCE_HEAP))))
		config->sources |= SOURCE_BIT(SOURCE_SAMPLE);
	return check(request);
}

static int print_help(void)
{
	struct output output;

	if (output_open(&output, NULL, STDOUT_FILENO))
		return STATUS_FAILED;
	fputs(USAGE, output.stream);
	options_print_help(output.stream, record_options);
	fputs(EXAMPLES, output.stream);
	return output_close(&output) ? STATUS_FAILED : 0;
}

static int record(const struct record_config *config)
{
	struct result result = { 0 };
	struct recorder *recorder;
	int status;

	if (recorder_open(&recorder, config))
		return STATUS_FAILED;
	status = recorder_run(recorder, &result);
	recorder_print_notes(&result);
	if (!status) {
		recorder_print_summary(recorder);
		status = result.exit_status;
	}
	recorder_close(recorder);
	result_free(&result);
	return status;
}

static int record_job(const struct record_config *config, char **argv)
{
	size_t nr = config->count->command - (argv + 1);
	char *options[nr + 1];

	if (config->count->program)
		return job_record(config, NULL);
	memset(options, 0, sizeof(options));
	memcpy(options, argv + 1, (nr - !strcmp(argv[nr], "--")) * sizeof(*options));
	return job_record(config, options);
}

/* @program is NULL unless this is a rank that a pfmon outside its launcher has enlisted. */
static int run(int argc, char **argv, const char *program)
{
	g_autoptr(GArray) periods = g_array_new(false, false, sizeof(struct pmu_period));
	g_autoptr(GPtrArray) groups = g_ptr_array_new_null_terminated(0, NULL, true);
	g_autoptr(GPtrArray) patterns = g_ptr_array_new_null_terminated(0, NULL, true);
	g_autoptr(GPtrArray) filters = g_ptr_array_new_null_terminated(0, NULL, true);
	struct record_request request = {
		.common.config.program = program, .periods = periods, groups, patterns, filters
	};
	int status;

	if (parse(&request, argc, argv))
		status = STATUS_FAILED;
	else if (request.common.query)
		status = print_help();
	else if (is_for_mpi(&request.config))
		status = record_job(&request.config, argv);
	else
		status = record(&request.config);
	count_config_free(&request.common.config);
	return status;
}

int verb_record(int argc, char **argv)
{
	return run(argc, argv, NULL);
}

int verb_record_rank(int argc, char **argv)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) options = NULL, words = NULL;

	if (argc < 3 || !g_shell_parse_argv(getenv(ENLIST_OPTIONS) ?: "", NULL, &options, NULL))
		return fail(STATUS_FAILED, "%s is for ranks; see pfmon record --mpi", argv[0]);
	g_strv_builder_add(builder, "record");
	g_strv_builder_addv(builder, (const char **)options);
	g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)argv + 2);
	words = g_strv_builder_end(builder);
	return run((int)g_strv_length(words), words, argv[1]);
}
