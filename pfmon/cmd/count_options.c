// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "base/message.h"
#include "cmd/count_options.h"
#include "cmd/priv_levels.h"
#include "cmd/setters.h"
#include "cmd/smpl_options.h"
#include "cmd/values.h"

static int set_aggregate(struct request *request, const char *value)
{
	request->config.aggregate = true;
	return 0;
}

static int set_timeout(struct request *request, const char *value)
{
	return value_parse_seconds(value, &request->config.timeout_ns);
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

static int set_regions(struct request *request, const char *value)
{
	return value_parse_region_scope(value ?: "thread", &request->config.regions);
}

static int set_multi_pass(struct request *request, const char *value)
{
	request->config.multi_pass = true;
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

static int set_priv_levels(struct request *request, const char *value)
{
	const char *events = request->latest_events;

	if (!events)
		return fail(-EINVAL, "--priv-levels goes after the -e that it is for, once");
	request->latest_events = NULL;
	return priv_levels_apply(&request->config, events, value);
}

static int set_header(struct request *request, const char *value)
{
	request->style.header = true;
	return 0;
}

static int set_show_time(struct request *request, const char *value)
{
	request->style.show_time = true;
	return 0;
}

static int set_silence(struct request *request, const char *value)
{
	request->config.silence_command = true;
	return 0;
}

static int set_numbers(struct request *request, enum number_style numbers)
{
	if (request->style.numbers && request->style.numbers != numbers)
		return fail(-EINVAL, "give only one of --us-counter-format, --eu-counter-format "
				     "and --hex-counter-format");
	request->style.numbers = numbers;
	return 0;
}

static int set_us_numbers(struct request *request, const char *value)
{
	return set_numbers(request, NUMBERS_US);
}

static int set_eu_numbers(struct request *request, const char *value)
{
	return set_numbers(request, NUMBERS_EU);
}

static int set_hex_numbers(struct request *request, const char *value)
{
	return set_numbers(request, NUMBERS_HEX);
}

static int attach_one(void *config, const char *item)
{
	unsigned int id;
	int err = value_parse_whole(item, "a process id", 1, &id);

	return err ?: count_config_attach(config, (struct attachment){ (pid_t)id, true });
}

static int attach(struct request *request, const char *value)
{
	char *list = strdupa(value);
	int nr;

	/* pidof and pgrep put blanks and newlines between the ids. */
	for (char *blank = list; (blank = strpbrk(blank, " \t\n"));)
		*blank = ',';
	nr = value_parse_list(list, attach_one, &request->config);
	return nr ? MIN(nr, 0) : fail(-EINVAL, "-p needs a process id");
}

static int add_cgroup(void *config, const char *path)
{
	return count_config_add_cgroup(config, path);
}

static int add_cgroups(struct request *request, const char *value)
{
	int nr = value_parse_list(value, add_cgroup, &request->config);

	return nr ? MIN(nr, 0) : fail(-EINVAL, "--cgroup needs a path, such as system.slice");
}

static int follow_fork(struct request *request, const char *value)
{
	request->config.follow.kinds |= FOLLOW_FORK;
	return 0;
}

static int follow_vfork(struct request *request, const char *value)
{
	request->config.follow.kinds |= FOLLOW_VFORK;
	return 0;
}

static int follow_threads(struct request *request, const char *value)
{
	request->config.follow.kinds |= FOLLOW_THREAD;
	return 0;
}

static int follow_tasks(struct request *request, const char *value)
{
	request->config.follow.kinds |= FOLLOW_FORK | FOLLOW_VFORK | FOLLOW_THREAD;
	return 0;
}

static int follow_all(struct request *request, const char *value)
{
	request->config.follow.kinds |= FOLLOW_FORK | FOLLOW_VFORK | FOLLOW_THREAD | FOLLOW_EXEC;
	return 0;
}

/* For an option whose second value would silently replace the first. */
static int set_once(const char **field, const char *value, const char *option, const char *what)
{
	if (!*value)
		return fail(-EINVAL, "%s needs %s", option, what);
	if (*field && strcmp(*field, value) != 0)
		return fail(-EINVAL, "%s takes one value, and was given '%s' and '%s'", option,
			    *field, value);
	*field = value;
	return 0;
}

static int follow_exec(struct request *request, const char *value)
{
	struct follow_config *follow = &request->config.follow;

	follow->kinds |= FOLLOW_EXEC;
	if (!value)
		return 0;
	return set_once(&follow->exec_pattern, value, "--follow-exec=", "a regular expression");
}

static int exclude_exec(struct request *request, const char *value)
{
	struct follow_config *follow = &request->config.follow;

	follow->kinds |= FOLLOW_EXEC;
	return set_once(&follow->exec_exclude, value, "--follow-exec-exclude",
			"a regular expression");
}

static int split_exec(struct request *request, const char *value)
{
	struct follow_config *follow = &request->config.follow;

	follow->kinds |= FOLLOW_EXEC;
	follow->split_exec = true;
	return 0;
}

static int set_start_trigger(struct request *request, const char *value)
{
	return set_once(&request->config.follow.start_trigger, value, "--trigger-code-start",
			"a symbol or an address");
}

static int set_stop_trigger(struct request *request, const char *value)
{
	return set_once(&request->config.follow.stop_trigger, value, "--trigger-code-stop",
			"a symbol or an address");
}

static int repeat_triggers(struct request *request, const char *value)
{
	request->config.follow.repeat_triggers = true;
	return 0;
}

static int follow_triggers(struct request *request, const char *value)
{
	request->config.follow.follow_triggers = true;
	return 0;
}

static int set_no_follow(struct request *request, const char *value)
{
	request->config.no_follow = request->config.follow.first_only = true;
	return 0;
}

static int set_pin(struct request *request, const char *value)
{
	request->config.pin_command = true;
	return 0;
}

static int set_dont_start(struct request *request, const char *value)
{
	request->config.dont_start = true;
	return 0;
}

static int set_interval(struct request *request, const char *value)
{
	return value_parse_milliseconds(value, &request->config.interval_ns);
}

static int set_delay(struct request *request, const char *value)
{
	return value_parse_delay(value, &request->config.delay_ns);
}

static int set_control(struct request *request, const char *value)
{
	return set_once(&request->config.control, value, "--control", "fifo:CTL[,ACK]");
}

static int set_repeats(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of runs", 1, &request->config.nr_repeats);
}

static int set_warm_ups(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of runs", 0, &request->config.nr_warm_ups);
}

static const char *const query_options[] = {
	[QUERY_EVENTS] = "-l",	    [QUERY_EVENTS_IN_FULL] = "-L",
	[QUERY_EVENT_INFO] = "-i",  [QUERY_PLAN] = "--check-events-only",
	[QUERY_INFO] = "-I",	    [QUERY_SELF_TEST] = "--self-test",
	[QUERY_SMPL_MODULE] = "-S",
};

const char *count_query_option(enum query query)
{
	return query_options[query];
}

static int ask(struct request *request, enum query query, const char *pattern)
{
	if (request_is_about_pfmon(request))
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

static int ask_events_in_full(struct request *request, const char *value)
{
	return ask(request, QUERY_EVENTS_IN_FULL, value);
}

static int ask_event_info(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-i needs a name, a code or a regular expression");
	return ask(request, QUERY_EVENT_INFO, value);
}

static int ask_smpl_module(struct request *request, const char *value)
{
	return ask(request, QUERY_SMPL_MODULE, value);
}

static int ask_plan(struct request *request, const char *value)
{
	return ask(request, QUERY_PLAN, NULL);
}

static int ask_info(struct request *request, const char *value)
{
	return ask(request, QUERY_INFO, NULL);
}

static int ask_self_test(struct request *request, const char *value)
{
	return ask(request, QUERY_SELF_TEST, NULL);
}

static int ask_version(struct request *request, const char *value)
{
	request->query = QUERY_VERSION;
	return 0;
}

static int ask_help(struct request *request, const char *value)
{
	if (value && strcmp(value, "all") != 0)
		return fail(-EINVAL, "there is no help on '%s'; try --help or --help=all", value);
	request->query = value ? QUERY_HELP_IN_FULL : QUERY_HELP;
	return 0;
}

/* pfmon 3 let its options be abbreviated, and scripts rely on that.  No new one may be. */
const struct option_spec count_options[] = {
	{ "events", "e", "=EVENT,...", PREFERRED, option_add_events,
	  "count these events; may be repeated" },
	{ "metrics", "", "=GROUP,...", IN_FULL, add_metrics,
	  "add ratios such as ipc; may be repeated" },
	{ "regions", "", "[=process]", IN_FULL, set_regions,
	  "also count the program's own regions" },
	{ "user-level", "u3", "", ABBREVIABLE, option_add_user_level, "count at user level" },
	{ "kernel-level", "k0", "", ABBREVIABLE, option_add_kernel_level,
	  "count at kernel level; with -u, at both" },
	{ "priv-levels", "", "=u,k,uk", ABBREVIABLE, set_priv_levels,
	  "a level for each event of the latest -e" },
	{ "switch-timeout", "", "=MS", ABBREVIABLE, set_switch_timeout,
	  "make each -e a set, with turns this long" },
	{ "multi-pass", "", "", IN_FULL, set_multi_pass, "run the command once for each set" },
	{ "strict", "", "", IN_FULL, option_set_strict,
	  "exit with 123 unless every count is exact" },
	{ "unavailable-pmcs", "", "=MASK", IN_FULL, set_unavailable,
	  "do without these counters; hexadecimal" },
	{ "backend", "", "=NAME", IN_FULL, option_set_backend, "auto, perfmon or perf_event" },

	{ "attach-task", "p", "=PID,...", ABBREVIABLE, attach,
	  "count running processes; may be repeated" },
	{ "system-wide", "", "", ABBREVIABLE, option_set_system_wide,
	  "count all that runs, by CPU" },
	{ "cpu-list", "", "=0,2-3", ABBREVIABLE, option_set_cpus,
	  "the CPUs for --system-wide or --cgroup" },
	{ "pin-command", "", "", ABBREVIABLE, set_pin, "run the command on those CPUs only" },
	{ "cgroup", "", "=PATH,...", IN_FULL, add_cgroups, "count these cgroups; may be repeated" },
	{ "aggregate-results", "", "", ABBREVIABLE, set_aggregate, "sum over the CPUs or tasks" },

	{ "no-follow", "", "", IN_FULL, set_no_follow, "count the first thread only" },
	{ "per-thread", "", "", IN_FULL, follow_tasks, "a row for each thread and child" },
	{ "follow-fork", "", "", ABBREVIABLE, follow_fork, "a row for each child made by fork" },
	{ "follow-vfork", "", "", ABBREVIABLE, follow_vfork, "a row for each child made by vfork" },
	{ "follow-pthread", "", "", ABBREVIABLE, follow_threads, "a row for each thread" },
	{ "follow-exec", "", "[=REGEX]", ABBREVIABLE, follow_exec,
	  "follow exec; count only programs that match" },
	{ "follow-exec-exclude", "", "=REGEX", ABBREVIABLE, exclude_exec,
	  "count only programs that do not match" },
	{ "follow-all", "", "", ABBREVIABLE, follow_all, "follow fork, vfork, threads and exec" },
	{ "exec-split-results", "", "", ABBREVIABLE, split_exec,
	  "a row before each exec, and one after it" },

	{ "session-timeout", "t", "=SECS", ABBREVIABLE, set_timeout,
	  "stop after this long, and end the command" },
	{ "trigger-start-delay", "", "=SECS", ABBREVIABLE, set_delay,
	  "start counting after this long" },
	{ "dont-start", "", "", ABBREVIABLE, set_dont_start, "leave starting to --control" },
	{ "control", "", "=fifo:CTL[,ACK]", IN_FULL, set_control,
	  "obey enable and disable, as perf does" },
	{ "trigger-code-start-addresses", "", "=WHERE", ABBREVIABLE, set_start_trigger,
	  "start at this symbol or address" },
	{ "trigger-code-stop-addresses", "", "=WHERE", ABBREVIABLE, set_stop_trigger,
	  "stop at this symbol or address" },
	{ "trigger-code-repeat", "", "", ABBREVIABLE, repeat_triggers,
	  "start and stop every time, not once" },
	{ "trigger-code-follow", "", "", ABBREVIABLE, follow_triggers,
	  "set the triggers in every task" },
	{ "print-interval", "", "=MS", ABBREVIABLE, set_interval,
	  "print the counts of each such interval" },
	{ "repeat", "", "=N", IN_FULL, set_repeats, "run N times; print the mean and spread" },
	{ "warm-up", "", "=N", IN_FULL, set_warm_ups, "first make N runs that do not count" },

	{ "outfile", "o", "=FILE", ABBREVIABLE, option_set_outfile,
	  "write results there; - is standard output" },
	{ "append", "", "", ABBREVIABLE, option_set_append, "add to that file" },
	{ "format", "", "=FORMAT", IN_FULL, set_format, "text, csv or json" },
	{ "with-header", "", "", ABBREVIABLE, set_header,
	  "describe the machine and the run first" },
	{ "us-counter-format", "", "", ABBREVIABLE, set_us_numbers, "print counts as 1,024" },
	{ "eu-counter-format", "", "", ABBREVIABLE, set_eu_numbers, "print counts as 1.024" },
	{ "hex-counter-format", "", "", ABBREVIABLE, set_hex_numbers, "print counts as 0x400" },
	{ "show-time", "", "", ABBREVIABLE, set_show_time, "print real, user and system time" },
	{ "no-cmd-output", "", "", ABBREVIABLE, set_silence, "discard the command's output" },
	{ "verbose", "v", "", ABBREVIABLE, option_set_verbose,
	  "show which event sits on which counter" },
	{ "debug", "", "", ABBREVIABLE, option_set_verbose, "the same as --verbose" },

	{ "long-smpl-periods", "", "=N,...", ABBREVIABLE, smpl_set_long_periods,
	  "sample each event once in so many" },
	{ "short-smpl-periods", "", "=N,...", ABBREVIABLE, smpl_set_short_periods,
	  "the same; it wins over the long period" },
	{ "smpl-periods-random", "", "=MASK,...", ABBREVIABLE, smpl_set_random_masks,
	  "add a masked random number to each period" },
	{ "smpl-entries", "", "=N", ABBREVIABLE, smpl_set_entries,
	  "the samples that a CPU's ring holds" },
	{ "overflow-block", "", "", ABBREVIABLE, smpl_set_block,
	  "make a thread wait while its ring is full" },
	{ "saturate-smpl-buffer", "", "", ABBREVIABLE, smpl_set_saturate,
	  "keep only the first --smpl-entries samples" },
	{ "smpl-module", "", "=NAME", ABBREVIABLE, smpl_set_module,
	  "inst-hist, compact or detailed" },
	{ "smpl-outfile", "", "=FILE", ABBREVIABLE, smpl_set_outfile,
	  "write samples there, apart from counts" },
	{ "resolve-addresses", "", "", ABBREVIABLE, smpl_set_resolve,
	  "name the function at each address" },
	{ "smpl-per-function", "", "", ABBREVIABLE, smpl_set_per_function,
	  "a line for each function, not each address" },
	{ "smpl-show-top", "", "=N", ABBREVIABLE, smpl_set_top, "print only the first N lines" },
	{ "smpl-cum-threshold", "", "=PERCENT", ABBREVIABLE, smpl_set_threshold,
	  "print only the lines that make up so much" },
	{ "smpl-print-counts", "", "", ABBREVIABLE, smpl_set_print_counts,
	  "print the counts as well as the samples" },
	{ "reset-non-smpl-periods", "", "", ABBREVIABLE, smpl_set_reset,
	  "restart the companions at each sample" },

	{ "check-events-only", "", "", ABBREVIABLE, ask_plan,
	  "print the plan; exit with 1 unless all fit" },
	{ "pmu", "", "=MODEL", IN_FULL, set_model, "plan, list or describe for another CPU" },
	{ "event-info", "i", "=EVENT", ABBREVIABLE, ask_event_info,
	  "describe events, by name, regex or code" },
	{ "show-events", "l", "[=REGEX]", ABBREVIABLE, ask_events,
	  "list the events that can be counted here" },
	{ "long-show-events", "L", "[=REGEX]", ABBREVIABLE, ask_events_in_full,
	  "the same, with source and description" },
	{ "smpl-module-info", "S", "=NAME", ABBREVIABLE, ask_smpl_module,
	  "describe a sampling module" },
	{ "info", "I", "", ABBREVIABLE, ask_info, "describe this machine's counters" },
	{ "self-test", "", "", IN_FULL, ask_self_test, "diagnose the machine; check known counts" },
	{ "version", "V", "", ABBREVIABLE, ask_version, "print the version" },
	{ "help", "h", "[=all]", ABBREVIABLE, ask_help, "print the common options, or all" },
	{ NULL },
};
