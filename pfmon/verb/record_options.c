// SPDX-License-Identifier: MIT
#include <pmu/sample.h>

#include "base/message.h"
#include "cmd/count_checks.h"
#include "cmd/count_options.h"
#include "cmd/values.h"
#include "record/mem/probes.h"
#include "verb/record_options.h"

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

static struct record_request *own(struct request *request)
{
	return (struct record_request *)request;
}

static int choose_samples(struct request *request, const char *value)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_SAMPLE);
	return 0;
}

static int choose_mpi(struct request *request, const char *value)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_MPI);
	return 0;
}

static int choose_heap(struct request *request, const char *value)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_HEAP);
	return 0;
}

static int choose_sync(struct request *request, const char *value)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_SYNC);
	return 0;
}

static int choose_mem(struct request *request, const char *value)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_MEM);
	return 0;
}

static int set_mem_source(struct request *request, const char *value)
{
	own(request)->config.mem.probe = value;
	return probes_find(value) < 0 ? -EINVAL : choose_mem(request, NULL);
}

/* Each option of --calls implies it. */
static struct calls_config *calls_of(struct request *request)
{
	own(request)->config.sources |= SOURCE_BIT(SOURCE_CALLS);
	return &own(request)->config.calls;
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
	calls_of(request)->groups = extend(own(request)->groups, value);
	return 0;
}

static int add_pattern(struct request *request, const char *value)
{
	calls_of(request)->patterns = extend(own(request)->patterns, value);
	return 0;
}

static int add_filter(struct request *request, const char *value)
{
	calls_of(request)->filters = extend(own(request)->filters, value);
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
	int nr = value_parse_list(value, add_period, own(request)->periods);

	return nr ? MIN(nr, 0) : fail(-EINVAL, "-c needs a period, such as 1000000");
}

static int set_stacks(struct request *request, const char *value)
{
	own(request)->config.stacks = true;
	return 0;
}

static int set_ring_size(struct request *request, const char *value)
{
	unsigned int kibibytes;
	int err = value_parse_whole(value, "a size in KiB", 1, &kibibytes);

	if (!err)
		own(request)->config.sample.ring_size = (size_t)kibibytes << 10;
	return err;
}

/* A row with no function does what the counting option of that name does. */
static struct option_spec table[] = {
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

int record_options_parse_with(struct record_request *request, struct option_spec *options, int argc,
			      char **argv)
{
	struct count_config *count = &request->common.config;
	int first;

	options_borrow(table, count_options);
	options_borrow(options, table);
	first = options_parse(options, argc, argv, &request->common);
	if (first < 0)
		return first;
	count->command = first < argc ? argv + first : NULL;
	count_config_settle(count);
	request->config.count = count;
	return 0;
}

static int refuse_late_start(const struct record_config *config)
{
	static const char *const needs_start[NR_SOURCES] = {
		[SOURCE_CALLS] = "--calls traces", [SOURCE_HEAP] = "--heap logs",
		[SOURCE_MEM] = "--mem watches",	   [SOURCE_SYNC] = "--sync logs",
		[SOURCE_MPI] = "--mpi logs",
	};

	for (int id = 0; id < NR_SOURCES; id++)
		if (needs_start[id] && config->sources & SOURCE_BIT(id))
			return fail(-EINVAL,
				    "%s a command from its start, so it does not go with -p, "
				    "--system-wide or --control",
				    needs_start[id]);
	return 0;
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
	if (!is_from_start && refuse_late_start(&request->config))
		return -EINVAL;
	for (size_t i = 0; i < sample->nr_periods; i++)
		any_period |= sample->periods[i].events;
	if (!any_period)
		return fail(-EINVAL, "a period of 0 takes no samples; give -c a larger one");
	return count_check_request(&request->common);
}

int record_options_parse(struct record_request *request, int argc, char **argv)
{
	struct record_config *config = &request->config;
	int err = record_options_parse_with(request, table, argc, argv);

	if (err || request->common.query)
		return err;
	config->outfile = request->common.outfile;
	config->sample.periods = (const struct pmu_period *)request->periods->data;
	config->sample.nr_periods = request->periods->len;
	/* These mean nothing to calls, and only stacks mean anything to the heap. */
	if (request->periods->len ||
	    (config->stacks && !(config->sources & SOURCE_BIT(SOURCE_HEAP))))
		config->sources |= SOURCE_BIT(SOURCE_SAMPLE);
	return check(request);
}

void record_request_init(struct record_request *request)
{
	*request = (struct record_request){
		.periods = g_array_new(false, false, sizeof(struct pmu_period)),
		.groups = g_ptr_array_new_null_terminated(0, NULL, true),
		.patterns = g_ptr_array_new_null_terminated(0, NULL, true),
		.filters = g_ptr_array_new_null_terminated(0, NULL, true),
	};
}

void record_request_release(struct record_request *request)
{
	count_config_free(&request->common.config);
	g_array_unref(request->periods);
	g_ptr_array_unref(request->groups);
	g_ptr_array_unref(request->patterns);
	g_ptr_array_unref(request->filters);
}

GStrv record_copy_options(const struct record_request *request, char **argv)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	char *const *end = request->common.config.command;

	if (g_str_equal(end[-1], "--"))
		end--;
	for (; argv < end; argv++)
		g_strv_builder_add(builder, *argv);
	return g_strv_builder_end(builder);
}

int record_options_show_help(void)
{
	return options_show_help(USAGE, table, EXAMPLES);
}
