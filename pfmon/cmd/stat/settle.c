// SPDX-License-Identifier: MIT
/* perf stat's options, taken together: what they imply, and which contradict each other. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/message.h"
#include "base/strings.h"
#include "cmd/stat/stat.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"
#define CORE_EVENTS "/sys/bus/event_source/devices/cpu/events/"

/* What each -d adds. */
static const char *const detailed_events[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	("L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,"
	 "iTLB-load-misses"),
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

static int contradiction(const char *one, const char *other)
{
	return fail(-EINVAL, "%s and %s contradict each other; give one of them", one, other);
}

/* The option that makes the count system-wide, or NULL. */
static const char *system_wide_option(const struct stat_request *stat)
{
	if (stat->request.config.system_wide)
		return "-a";
	if (stat->request.config.cpus)
		return "-C";
	if (stat->cgroups.nr)
		return "-G";
	return stat->for_each_cgroup ? "--for-each-cgroup" : NULL;
}

static int read_online_cpus(char **list)
{
	FILE *file = fopen(ONLINE_CPUS, "re");
	int err = 0;

	if (!file)
		return fail_errno("cannot read " ONLINE_CPUS);
	if (fscanf(file, "%ms", list) != 1)
		err = fail(-EIO, "cannot read a list of CPUs from " ONLINE_CPUS);
	fclose(file);
	return err;
}

static int settle_target(struct stat_request *stat)
{
	struct count_config *config = &stat->request.config;
	const char *option = system_wide_option(stat);
	int err;

	if (option && config->nr_attachments)
		return contradiction(option, config->attachments->is_process ? "-p" : "-t");
	config->system_wide = option || (!config->command && !config->nr_attachments);
	if (!config->system_wide || config->cpus)
		return 0;

	/* perf takes every CPU, whichever it may run on itself. */
	err = read_online_cpus(&stat->online_cpus);
	config->cpus = stat->online_cpus;
	return err;
}

static int settle_layout(struct stat_request *stat)
{
	struct count_config *config = &stat->request.config;

	config->aggregate = stat->layout == PERF_SUMMED;
	if (stat->layout == PERF_SUMMED)
		return 0;
	if (stat->layout != PERF_BY_THREAD && !config->system_wide)
		return fail(-EINVAL, "%s needs -a or -C", stat_layout_option(stat->layout));
	if (stat->layout == PERF_BY_THREAD && config->system_wide)
		return fail(-EINVAL, "--per-thread needs -p, -t or a command, and not whole CPUs");
	if (stat->layout == PERF_BY_THREAD && config->no_follow && !config->nr_attachments)
		return contradiction("--per-thread", "-i");
	return 0;
}

/* perf has the stalls only where sysfs lists them. */
static int list_default_events(char **list, bool system_wide)
{
	bool frontend = !access(CORE_EVENTS "stalled-cycles-frontend", F_OK);
	bool backend = !access(CORE_EVENTS "stalled-cycles-backend", F_OK);

	if (asprintf(list, "%s,context-switches,cpu-migrations,page-faults,cycles,%s%s%s",
		     system_wide ? "cpu-clock" : "task-clock",
		     frontend ? "stalled-cycles-frontend," : "",
		     backend ? "stalled-cycles-backend," : "",
		     "instructions,branches,branch-misses") >= 0)
		return 0;
	*list = NULL;
	return fail_no_memory();
}

static int settle_events(struct stat_request *stat)
{
	struct count_config *config = &stat->request.config;
	bool has_defaults = count_config_has_default_events(config);
	int err = 0;

	if (config->levels == (PMU_LEVEL_USER | PMU_LEVEL_KERNEL))
		return contradiction("--all-user", "--all-kernel");
	config->all_levels = true;
	if (has_defaults)
		err = list_default_events(&stat->default_events, config->system_wide);
	for (size_t i = 0; !err && i < stat->detail && i < ARRAY_SIZE(detailed_events); i++)
		err = has_defaults ? string_append(&stat->default_events, ",", detailed_events[i]) :
				     count_config_add_events(config, detailed_events[i]);
	config->default_events = stat->default_events;
	return err;
}

static int settle_cgroups(struct stat_request *stat)
{
	if (stat->cgroups.nr && stat->for_each_cgroup)
		return contradiction("-G", "--for-each-cgroup");
	if (stat->cgroups.nr && stat->request.config.metrics)
		return fail(-EINVAL, "-G cannot place the events of -M; use --for-each-cgroup");
	return stat_cgroups_apply(&stat->cgroups, &stat->request.config);
}

/* Intervals begin at once, but the time-out that ends them begins after the delay. */
static int settle_end(struct stat_request *stat)
{
	struct count_config *config = &stat->request.config;

	if (stat->nr_intervals && !config->interval_ns)
		return fail(-EINVAL, "--interval-count needs -I");
	if (stat->nr_intervals && config->timeout_ns)
		return contradiction("--interval-count", "--timeout");
	if (!stat->nr_intervals)
		return 0;
	if (config->interval_ns > INT64_MAX / stat->nr_intervals)
		return fail(-ERANGE, "%u such intervals are too long", stat->nr_intervals);
	if (config->interval_ns * stat->nr_intervals <= config->delay_ns)
		return fail(-EINVAL, "the last interval would end before the delay of -D");
	config->timeout_ns = config->interval_ns * stat->nr_intervals - config->delay_ns;
	return 0;
}

static int settle_times(struct stat_request *stat)
{
	const struct count_config *config = &stat->request.config;

	if (config->nr_repeats && config->interval_ns)
		return contradiction("-r", "-I");
	if (config->nr_repeats && !config->command)
		return fail(-EINVAL, "-r needs a command to run again");
	if (config->dont_start && !config->control)
		return fail(-EINVAL, "-D -1 needs --control, or counting would never start");
	return settle_end(stat);
}

static int settle_output(struct stat_request *stat)
{
	struct request *request = &stat->request;

	if (stat->json && request->style.separator)
		return contradiction("-x", "-j");
	if (request->outfile && request->log_fd)
		return contradiction("-o", "--log-fd");
	if (!request->outfile && !request->log_fd)
		request->log_fd = STDERR_FILENO;
	return 0;
}

int stat_settle(struct stat_request *stat)
{
	if (settle_output(stat) || settle_times(stat) || settle_target(stat) ||
	    settle_layout(stat) || settle_events(stat) || settle_cgroups(stat))
		return -EINVAL;
	return 0;
}
