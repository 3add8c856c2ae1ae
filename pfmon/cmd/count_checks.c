// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>

#include "base/message.h"
#include "cmd/count_advice.h"
#include "cmd/count_checks.h"
#include "cmd/count_options.h"

/* Each argument is an option that was given, or NULL. */
static int exclude(const char *one, const char *other)
{
	if (one && other)
		return fail(-EINVAL, "%s and %s contradict each other; give one of them", one,
			    other);
	return 0;
}

static const char *given(bool is_given, const char *option)
{
	return is_given ? option : NULL;
}

static const char *cpu_option(const struct count_config *config)
{
	return config->cgroups ? "--cgroup" : given(config->system_wide, "--system-wide");
}

static const char *follow_option(const struct follow_config *follow)
{
	if (follow->split_exec)
		return "--exec-split-results";
	if (follow->kinds)
		return "--per-thread or --follow-*";
	return given(follow->follow_triggers, "--trigger-code-follow");
}

static const char *trigger_option(const struct follow_config *follow)
{
	return follow->start_trigger ? "--trigger-code-start" :
				       given(follow->stop_trigger, "--trigger-code-stop");
}

static const char *rerun_option(const struct count_config *config)
{
	if (config->nr_repeats)
		return "--repeat";
	return config->multi_pass ? "--multi-pass" : given(config->nr_warm_ups, "--warm-up");
}

static int refuse_command(const struct request *request, const char *word)
{
	const char *option = count_query_option(request->query);

	if (request->query == QUERY_EVENTS || request->query == QUERY_EVENTS_IN_FULL)
		return fail(-EINVAL, "%s runs no command; to search, write %s%s", option, option,
			    word);
	if (request->query == QUERY_INFO && isdigit((unsigned char)*word))
		return count_advise(option, option);
	message("%s runs no command, and does not take '%s'", option, word);
	return request->query == QUERY_EVENT_INFO ? count_advise(option, option) : -EINVAL;
}

static int check_query(const struct request *request)
{
	const char *option = count_query_option(request->query);

	if (request->config.command)
		return refuse_command(request, request->config.command[0]);
	if (request->format != &format_text)
		return fail(-EINVAL, "%s prints text only; leave out --format", option);
	if (request->config.model &&
	    (request->query == QUERY_INFO || request->query == QUERY_SELF_TEST))
		return fail(-EINVAL, "%s describes this machine; leave out --pmu", option);
	return 0;
}

static int check_target(const struct count_config *config)
{
	const char *on_cpus = cpu_option(config);
	const char *no_follow = given(config->no_follow, "--no-follow");

	if (config->cpus && !on_cpus)
		return fail(-EINVAL, "--cpu-list needs --system-wide or --cgroup");
	if (config->model && on_cpus)
		return fail(-EINVAL,
			    "--pmu plans for another machine, and %s for this one's CPUs; "
			    "give one of them",
			    on_cpus);
	if (config->pin_command && !(on_cpus && config->command))
		return fail(-EINVAL, "--pin-command needs --system-wide and a command");
	if (exclude(given(config->nr_attachments, "-p"), on_cpus) ||
	    exclude(trigger_option(&config->follow), on_cpus) ||
	    exclude(follow_option(&config->follow), on_cpus) || exclude(no_follow, on_cpus))
		return -EINVAL;
	return exclude(no_follow, follow_option(&config->follow));
}

static int check_start(const struct count_config *config)
{
	const struct follow_config *follow = &config->follow;
	const char *delay = given(config->delay_ns, "--trigger-start-delay");

	if (follow->repeat_triggers && !(follow->start_trigger && follow->stop_trigger))
		return fail(-EINVAL, "--trigger-code-repeat needs both --trigger-code-start and "
				     "--trigger-code-stop");
	if (follow->follow_triggers && !trigger_option(follow))
		return fail(
			-EINVAL,
			"--trigger-code-follow needs --trigger-code-start or --trigger-code-stop");
	if (exclude(delay, given(config->dont_start, "--dont-start")))
		return -EINVAL;
	return exclude(delay, given(follow->start_trigger, "--trigger-code-start"));
}

static int check_reruns(const struct count_config *config)
{
	const char *rerun = rerun_option(config);

	if (rerun && !config->command)
		return fail(-EINVAL, "%s needs a command to run again", rerun);
	return exclude(given(config->interval_ns, "--print-interval"), rerun);
}

static int check_regions(const struct count_config *config)
{
	const char *regions = given(config->regions, "--regions");

	if (regions && (!config->command || config->nr_attachments))
		return fail(-EINVAL, "--regions is for a command that pfmon starts; "
				     "start any other with PMU_REGIONS=1");
	if (exclude(regions, given(config->nr_repeats, "--repeat")) ||
	    exclude(regions, given(config->multi_pass, "--multi-pass")))
		return -EINVAL;
	return exclude(regions, given(config->interval_ns, "--print-interval"));
}

static int check_counting(const struct count_config *config)
{
	if (config->model)
		return fail(-EINVAL,
			    "--pmu cannot count; it goes with --check-events-only, -l or -i");
	if (!config->command && count_config_counts_command(config))
		return fail(-EINVAL, "nothing to count: give a command or --system-wide, -p or "
				     "--cgroup; see pfmon --help");
	if (check_target(config) || check_start(config) || check_reruns(config))
		return -EINVAL;
	return check_regions(config);
}

/* The first option given that has no meaning for samples, or NULL. */
static const char *counting_only_option(const struct count_config *config)
{
	if (config->switch_ns)
		return "--switch-timeout";
	if (config->interval_ns)
		return "--print-interval";
	if (config->follow.split_exec)
		return "--exec-split-results";
	if (config->regions)
		return "--regions";
	if (config->metrics)
		return "--metrics";
	return config->strict ? "--strict" : rerun_option(config);
}

static int check_periods(const struct smpl_request *smpl)
{
	if (!smpl_nr_periods(smpl))
		return fail(-EINVAL, "%s is for sampling, which needs --long-smpl-periods=N",
			    smpl->option);
	for (size_t i = 0; i < smpl->random_masks.nr; i++)
		if (smpl->random_masks.of[i] && !smpl_period(smpl, i))
			return fail(-EINVAL,
				    "--smpl-periods-random has a mask in slot %zu, "
				    "which has no period",
				    i + 1);
	return 0;
}

static bool has_counts_apart(const struct request *request)
{
	const struct smpl_request *smpl = &request->smpl;

	return smpl->prints_counts && smpl->outfile &&
	       !(request->outfile && !strcmp(request->outfile, smpl->outfile));
}

static int check_sampling(const struct request *request)
{
	const struct smpl_request *smpl = &request->smpl;
	const struct count_config *config = &request->config;
	const char *counting_only = counting_only_option(config);

	if (check_periods(smpl))
		return -EINVAL;
	if (counting_only)
		return fail(-EINVAL, "%s does not go with sampling; leave it out", counting_only);
	if (config->cgroups && config->cgroups[1])
		return fail(-EINVAL, "samples do not tell cgroups apart; give one");
	if (smpl->histogram_option && smpl->module != SMPL_INST_HIST)
		return fail(-EINVAL, "%s is for --smpl-module=inst-hist", smpl->histogram_option);
	if (request->format != &format_text && !has_counts_apart(request))
		return fail(-EINVAL,
			    "these samples are text; use pfmon record and pfmon report, or "
			    "set the counts apart with --smpl-print-counts --smpl-outfile");
	return exclude(given(smpl->blocks, "--overflow-block"), cpu_option(config));
}

int count_check_request(const struct request *request)
{
	if (request_is_about_pfmon(request))
		return 0;
	if (request->append && !request->outfile && !request->smpl.outfile)
		return fail(-EINVAL, "--append needs -o FILE");
	if (request->append && request->query == QUERY_PLAN)
		return exclude("--append", "--check-events-only");
	if (request->query == QUERY_PLAN)
		return check_target(&request->config);
	if (request->query)
		return check_query(request);
	if (check_counting(&request->config))
		return -EINVAL;
	return request->smpl.option ? check_sampling(request) : 0;
}
