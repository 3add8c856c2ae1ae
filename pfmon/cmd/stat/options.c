// SPDX-License-Identifier: MIT
/* perf stat's options, each by itself. */
#include <string.h>

#include "base/message.h"
#include "cmd/options.h"
#include "cmd/setters.h"
#include "cmd/stat/stat.h"
#include "cmd/values.h"

#define ID_SEPARATORS ", \t\n"

static int add_metrics(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-M needs a group, such as ipc");
	return count_config_add_metrics(&request->config, value);
}

static int add_detail(struct request *request, const char *value)
{
	stat_of(request)->detail++;
	return 0;
}

/* Ids may also be parted by white space, as pidof and pgrep print them. */
static int attach(struct request *request, const char *list, bool is_process)
{
	const char *what = is_process ? "a process id" : "a thread id";
	char *rest = strdupa(list);
	const char *word = strtok_r(rest, ID_SEPARATORS, &rest);

	if (!word)
		return fail(-EINVAL, "%s needs %s", is_process ? "-p" : "-t", what);
	for (; word; word = strtok_r(NULL, ID_SEPARATORS, &rest)) {
		unsigned int id;
		int err = value_parse_whole(word, what, 1, &id);

		if (!err)
			err = count_config_attach(&request->config,
						  (struct attachment){ (pid_t)id, is_process });
		if (err)
			return err;
	}
	return 0;
}

static int add_processes(struct request *request, const char *value)
{
	return attach(request, value, true);
}

static int add_threads(struct request *request, const char *value)
{
	return attach(request, value, false);
}

static int add_cgroups(struct request *request, const char *value)
{
	return stat_cgroups_add(&stat_of(request)->cgroups, value, request->config.events);
}

static int add_each_cgroup(struct request *request, const char *value)
{
	int err = 0;

	stat_of(request)->for_each_cgroup = true;
	for (char *rest = strdupa(value); !err && rest;) {
		const char *name = strsep(&rest, ",");

		if (!*name)
			return fail(-EINVAL, "--for-each-cgroup has an empty name; the root is /");
		err = count_config_add_cgroup(&request->config, name);
	}
	return err;
}

static int set_no_inherit(struct request *request, const char *value)
{
	request->config.no_follow = true;
	return 0;
}

const char *stat_layout_option(enum perf_layout layout)
{
	static const char *const names[] = {
		[PERF_BY_CPU] = "-A",
		[PERF_BY_CORE] = "--per-core",
		[PERF_BY_SOCKET] = "--per-socket",
		[PERF_BY_THREAD] = "--per-thread",
	};

	return names[layout];
}

static int set_layout(struct stat_request *stat, enum perf_layout layout)
{
	if (stat->layout != PERF_SUMMED && stat->layout != layout)
		return fail(-EINVAL, "%s and %s ask for different lines; give one of them",
			    stat_layout_option(stat->layout), stat_layout_option(layout));
	stat->layout = layout;
	return 0;
}

static int set_per_cpu(struct request *request, const char *value)
{
	return set_layout(stat_of(request), PERF_BY_CPU);
}

static int set_per_core(struct request *request, const char *value)
{
	request->config.cpu_unit = UNIT_CORE;
	return set_layout(stat_of(request), PERF_BY_CORE);
}

static int set_per_socket(struct request *request, const char *value)
{
	request->config.cpu_unit = UNIT_SOCKET;
	return set_layout(stat_of(request), PERF_BY_SOCKET);
}

static int set_per_thread(struct request *request, const char *value)
{
	request->config.follow.kinds = FOLLOW_FORK | FOLLOW_VFORK | FOLLOW_THREAD | FOLLOW_EXEC;
	return set_layout(stat_of(request), PERF_BY_THREAD);
}

static int set_repeat(struct request *request, const char *value)
{
	unsigned int nr = 0;
	int err = value_parse_whole(value, "a number of runs", 1, &nr);

	/* One run has no spread, and perf then leaves out the field. */
	request->config.nr_repeats = nr > 1 ? nr : 0;
	return err;
}

/* To perf, a time of 0 is none. */
static int parse_time(const char *text, uint64_t *ns)
{
	*ns = 0;
	return strcmp(text, "0") ? value_parse_milliseconds(text, ns) : 0;
}

static int set_interval(struct request *request, const char *value)
{
	return parse_time(value, &request->config.interval_ns);
}

static int set_interval_count(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of intervals", 0,
				 &stat_of(request)->nr_intervals);
}

static int set_delay(struct request *request, const char *value)
{
	request->config.dont_start = !strcmp(value, "-1");
	return parse_time(request->config.dont_start ? "0" : value, &request->config.delay_ns);
}

static int set_timeout(struct request *request, const char *value)
{
	return parse_time(value, &request->config.timeout_ns);
}

static int set_control(struct request *request, const char *value)
{
	request->config.control = value;
	return 0;
}

static int set_output(struct request *request, const char *value)
{
	/* To perf, "-" is the usual place. */
	request->outfile = strcmp(value, "-") ? value : NULL;
	return 0;
}

static int set_log_fd(struct request *request, const char *value)
{
	unsigned int fd = 0;
	int err = value_parse_whole(value, "a descriptor", 0, &fd);

	request->log_fd = (int)fd;
	return err;
}

static int set_separator(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-x needs a separator, as in -x,");
	request->style.separator = strcmp(value, "\\t") ? value : "\t";
	return 0;
}

static int set_json(struct request *request, const char *value)
{
	stat_of(request)->json = true;
	return 0;
}

static int set_big_numbers(struct request *request, const char *value)
{
	stat_of(request)->no_big_numbers = false;
	return 0;
}

static int set_no_big_numbers(struct request *request, const char *value)
{
	stat_of(request)->no_big_numbers = true;
	return 0;
}

/* perf lets its options be abbreviated.  Those that are ours alone may not be. */
static const struct option_spec options[] = {
	{ "event", "e", "=EVENT,...", ABBREVIABLE, option_add_events, "count these events" },
	{ "metrics", "M", "=GROUP,...", ABBREVIABLE, add_metrics, "add ratios such as ipc" },
	{ "detailed", "d", "", ABBREVIABLE, add_detail, "add cache events; up to three times" },
	{ "all-user", "", "", ABBREVIABLE, option_add_user_level, "count at user level only" },
	{ "all-kernel", "", "", ABBREVIABLE, option_add_kernel_level,
	  "count at kernel level only" },
	{ "all-cpus", "a", "", ABBREVIABLE, option_set_system_wide, "count all that runs" },
	{ "cpu", "C", "=0,2-3", ABBREVIABLE, option_set_cpus, "count all that runs on these CPUs" },
	{ "pid", "p", "=PID,...", ABBREVIABLE, add_processes, "count running processes" },
	{ "tid", "t", "=TID,...", ABBREVIABLE, add_threads, "count running threads" },
	{ "cgroup", "G", "=NAME,...", ABBREVIABLE, add_cgroups, "a cgroup for each event so far" },
	{ "for-each-cgroup", "", "=NAMES", ABBREVIABLE, add_each_cgroup,
	  "count every event in each of these" },
	{ "no-inherit", "i", "", ABBREVIABLE, set_no_inherit,
	  "leave out new threads and children" },
	{ "no-aggr", "A", "", ABBREVIABLE, set_per_cpu, "a line for each CPU" },
	{ "per-core", "", "", ABBREVIABLE, set_per_core, "a line for each core" },
	{ "per-socket", "", "", ABBREVIABLE, set_per_socket, "a line for each socket" },
	{ "per-thread", "", "", ABBREVIABLE, set_per_thread, "a line for each thread" },
	{ "repeat", "r", "=N", ABBREVIABLE, set_repeat, "run N times; print mean and spread" },
	{ "interval-print", "I", "=MS", ABBREVIABLE, set_interval, "print this often" },
	{ "interval-count", "", "=N", ABBREVIABLE, set_interval_count, "stop after N intervals" },
	{ "delay", "D", "=MS", ABBREVIABLE, set_delay, "start late; -1 waits for --control" },
	{ "timeout", "", "=MS", ABBREVIABLE, set_timeout, "stop then, and end the command" },
	{ "control", "", "=fifo:CTL[,ACK]", ABBREVIABLE, set_control,
	  "obey enable and disable; or fd:CTL[,ACK]" },
	{ "output", "o", "=FILE", ABBREVIABLE, set_output, "write there, not to standard error" },
	{ "append", "", "", ABBREVIABLE, option_set_append, "keep what the file holds" },
	{ "log-fd", "", "=N", ABBREVIABLE, set_log_fd, "write to this descriptor" },
	{ "field-separator", "x", "=SEP", ABBREVIABLE, set_separator, "print fields for programs" },
	{ "json-output", "j", "", ABBREVIABLE, set_json, "print a JSON object a line" },
	{ "big-num", "B", "", ABBREVIABLE, set_big_numbers,
	  "group digits by the locale (default)" },
	{ "no-big-num", "", "", ABBREVIABLE, set_no_big_numbers, "ignore the locale" },
	{ "verbose", "v", "", ABBREVIABLE, option_set_verbose,
	  "show which event sits on which counter" },
	{ "strict", "", "", IN_FULL, option_set_strict,
	  "exit with 123 unless every count is exact" },
	{ "backend", "", "=NAME", IN_FULL, option_set_backend, "auto, perfmon or perf_event" },
	{ "help", "h", "", ABBREVIABLE, option_ask_for_help, "print this help" },
	{ NULL },
};

/* perf's other options, each between blanks. */
#define LACKING                                                                               \
	" -b --bpf-prog --bpf-attr-map --bpf-counters --cputype --filter -g --group"          \
	" --hybrid-merge --interval-clear --iostat --metric-no-group --metric-no-merge"       \
	" --metric-only --no-csv-summary --no-merge --no-scale -n --null --per-cache"         \
	" --per-cluster --per-die --per-node --percore-show-thread --pfm-events --post --pre" \
	" --quiet --scale --smi-cost --summary -S --sync --table --td-level --topdown"        \
	" -T --transaction "

static int refuse_lacking(const char *option, const char *word)
{
	char sought[32];

	snprintf(sought, sizeof(sought), " %s ", option);
	if (!strstr(LACKING, sought))
		return 0;
	return fail(-EINVAL, "%s is an option of perf that pfmon stat lacks; see pfmon stat --help",
		    option);
}

int stat_options_parse(struct stat_request *stat, int argc, char **argv)
{
	return options_parse_with_advice(options, refuse_lacking, argc, argv, &stat->request);
}

void stat_options_print_help(FILE *out)
{
	fputs("Usage: pfmon stat [OPTIONS] [--] [COMMAND [ARGUMENTS]]\n"
	      "Count events, with the options and the output of perf stat.\n\n",
	      out);
	options_print_help(out, options);
	fputs("\nExamples:\n"
	      "  pfmon stat -r 5 -e instructions,cycles -- gzip -kf file\n"
	      "  pfmon stat -a -A -I 1000 -x, -e context-switches\n",
	      out);
}
