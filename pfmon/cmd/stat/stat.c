// SPDX-License-Identifier: MIT
/* The front end with perf stat's spelling of the options, and its formats. */
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"
#include "cmd/measure.h"
#include "cmd/stat/stat.h"
#include "format/ranked.h"

static void print_target(FILE *out, const struct stat_request *stat)
{
	const struct count_config *config = &stat->request.config;

	if (stat->online_cpus) {
		fputs("'system wide", out);
	} else if (config->system_wide) {
		fprintf(out, "'CPU(s) %s", config->cpus);
	} else if (config->nr_attachments) {
		fputs(config->attachments->is_process ? "process id " : "thread id ", out);
		for (size_t i = 0; i < config->nr_attachments; i++)
			fprintf(out, "%c%d", i ? ',' : '\'', config->attachments[i].id);
	} else {
		for (size_t i = 0; config->command[i]; i++)
			fprintf(out, "%c%s", i ? ' ' : '\'', config->command[i]);
	}
	fputc('\'', out);
}

static int name_target(struct stat_request *stat)
{
	size_t size;
	FILE *out = open_memstream(&stat->target, &size);

	if (!out)
		return fail_no_memory();
	print_target(out, stat);
	return fclose(out) ? fail_no_memory() : 0;
}

static void print_table(FILE *out, const struct perf_table *table, const struct stat_request *stat)
{
	const struct request *request = &stat->request;

	/* perf 6.1 heads JSON with this too, which no reader of JSON accepts. */
	if (request->outfile && !stat->json && !table->result->interval_number)
		fprintf(out, "# started on %s\n", ctime(&stat->start_time));
	if (stat->json)
		perf_json_print(out, table);
	else if (request->style.separator)
		perf_csv_print(out, table, request->style.separator);
	else
		perf_text_print(out, table, stat->target, !stat->no_big_numbers);
}

/* The result's config is the request's own, and so leads to the rest of it. */
static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	const void *request = (const char *)result->config - offsetof(struct request, config);
	struct stat_request *stat = stat_of(request);
	struct stat_table table;

	/* The time-out ends the last interval, and may leave an empty one after it. */
	if (stat->nr_intervals && result->interval_number >= stat->nr_intervals)
		return;
	if (stat_table_make(&table, result, stat))
		stat->has_failed = true;
	else
		print_table(out, &table.table, stat);
	stat_table_free(&table);
}

static const struct format for_people = {
	.name = "perf",
	.print = print_result,
	.put_rank = ranked_put_as_comment,
};
static const struct format for_programs = {
	.name = "perf",
	.is_for_programs = true,
	.print = print_result,
	.put_rank = ranked_put_as_field,
};

static bool is_subcommand(const char *word)
{
	return !strcmp(word, "record") || !strcmp(word, "report");
}

static int parse(struct stat_request *stat, int argc, char **argv)
{
	struct request *request = &stat->request;
	int first = stat_options_parse(stat, argc, argv);

	if (first < 0 || request->query)
		return first < 0 ? first : 0;
	if (first < argc && is_subcommand(argv[first]) && strcmp(argv[first - 1], "--") != 0)
		return fail(-EINVAL,
			    "pfmon stat lacks perf's '%s'; a program of that name goes after --",
			    argv[first]);
	if (first < argc)
		request->config.command = argv + first;
	request->format = stat->json || request->style.separator ? &for_programs : &for_people;
	return stat_settle(stat) ?: name_target(stat);
}

static int print_help(void)
{
	stat_options_print_help(stdout);
	if (fflush(stdout) || ferror(stdout))
		return fail(STATUS_FAILED, "cannot write the help to standard output: %m");
	return 0;
}

int cmd_stat(int argc, char **argv)
{
	struct stat_request stat = { .start_time = time(NULL) };
	int status;

	if (parse(&stat, argc, argv))
		status = STATUS_FAILED;
	else if (stat.request.query)
		status = print_help();
	else
		status = measure(&stat.request);
	count_config_free(&stat.request.config);
	stat_cgroups_free(&stat.cgroups);
	free(stat.default_events);
	free(stat.online_cpus);
	free(stat.target);
	return stat.has_failed ? STATUS_FAILED : status;
}
