// SPDX-License-Identifier: MIT
/* pfmon trace is a recorder whose recording is printed instead of kept. */
#include <unistd.h>

#include "protocol/enlist.h"
#include "base/identity.h"
#include "base/message.h"
#include "base/status.h"
#include "launch/stand_in.h"
#include "record/job/launcher.h"
#include "record/recorder.h"
#include "verb/feed.h"
#include "verb/trace.h"
#include "verb/trace_options.h"

#define VERB "trace"

static int print_help(const struct trace_request *request)
{
	struct output output;
	int err;

	if (output_open(&output, NULL, STDOUT_FILENO))
		return STATUS_FAILED;
	err = trace_options_print_help(output.stream, request);
	return output_close(&output) || err ? STATUS_FAILED : 0;
}

static int execute_untraced(const struct count_config *count)
{
	const char *program = count->program ?: count->command[0];

	execvp(program, count->command);
	return fail(errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN, "cannot run '%s': %m",
		    program);
}

/* A job's only traced rank shares the output with no other. */
static int open_output(struct output *output, const struct trace_request *request)
{
	const char *pattern = request->record.common.outfile;
	g_autofree char *name = NULL;
	int err;

	if (!request->ranks || request->ranks->len > 1)
		return output_open(output, pattern, STDERR_FILENO);
	if (pattern && !g_str_equal(pattern, "-"))
		return output_expand_name(&name, pattern) ?: output_open_as_named(output, name);
	err = output_open(output, pattern, STDERR_FILENO);
	output->rank = NO_RANK;
	return err;
}

static void print_trace(struct output *output, struct recording *recording, void *options)
{
	view_trace.print(output->stream, recording, options);
}

/* The output is touched only once the command is known to be traceable. */
static int record_and_print(struct trace_request *request, bool is_rank, struct result *result)
{
	struct record_config *config = &request->record.config;
	struct recorder *recorder = NULL;
	int status = STATUS_FAILED;
	struct output output;
	struct feed feed;

	if (feed_open(&feed, &output, print_trace, &request->options))
		return STATUS_FAILED;
	config->fd = feed.fds[1];
	if (!recorder_open(&recorder, config) && !open_output(&output, request)) {
		if (is_rank)
			stand_in_detach();
		feed_start(&feed);
		status = recorder_run(recorder, result);
	}
	g_clear_pointer(&recorder, recorder_close);
	feed_close(&feed);
	if (!feed.printer)
		return status;
	if (!output_shares_standard_error(&output))
		recorder_print_notes(result);
	return output_close(&output) ? STATUS_FAILED : status;
}

static int trace(struct trace_request *request, bool is_rank)
{
	struct result result = { 0 };
	int status;

	if (is_rank && stand_in_leave_behind())
		return STATUS_FAILED;
	status = record_and_print(request, is_rank, &result) ?: result.exit_status;
	if (is_rank && result.signal)
		stand_in_die_of(result.signal);
	result_free(&result);
	return status;
}

static int check_ranks(const GArray *ranks, const struct identity *self)
{
	for (guint i = 0; ranks && i < ranks->len; i++) {
		unsigned int rank = g_array_index(ranks, unsigned int, i);

		if (rank && self->rank < 0)
			return fail(-EINVAL,
				    "-r %u: there is no MPI launcher; put mpiexec before "
				    "pfmon or before the command",
				    rank);
		if (self->nr_ranks > 0 && rank >= (unsigned int)self->nr_ranks)
			return fail(-EINVAL, "-r %u: the job's last rank is %d", rank,
				    self->nr_ranks - 1);
	}
	return 0;
}

/* Ranks may start in another directory.  The last -o stands. */
static void add_outfile(GStrvBuilder *builder, const char *pattern)
{
	g_autofree char *here = g_get_current_dir();
	g_autoptr(GString) path = g_string_new(here);

	if (!pattern || g_str_equal(pattern, "-") || g_path_is_absolute(pattern))
		return;
	g_string_replace(path, "%", "%%", 0);
	g_string_append_printf(path, "/%s", pattern);
	g_strv_builder_add_many(builder, "-o", path->str, NULL);
}

/* The launcher takes our place, and each of its ranks comes back to verb_trace_rank(). */
static int trace_ranks(const struct request *common, char **argv)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	char *const *command = common->config.command;
	g_auto(GStrv) words = NULL;

	g_strv_builder_add(builder, VERB);
	for (char **word = argv + 1; word < command; word++)
		if (word + 1 < command || !g_str_equal(*word, "--"))
			g_strv_builder_add(builder, *word);
	add_outfile(builder, common->outfile);
	words = g_strv_builder_end(builder);
	if (launcher_enlist_ranks(command, 0, words))
		return STATUS_FAILED;
	return execute_untraced(&common->config);
}

static int serve(struct trace_request *request, char **argv)
{
	const struct request *common = &request->record.common;
	struct identity self;

	if (common->query)
		return print_help(request);
	if (!common->config.program && identity_is_launcher(common->config.command[0]))
		return trace_ranks(common, argv);
	identity_get(&self);
	if (check_ranks(request->ranks, &self))
		return STATUS_FAILED;
	if (common->config.program)
		g_setenv(ENLIST_DONE, self.label, true);
	if (!filter_allows(request->ranks, MAX(self.rank, 0)))
		return execute_untraced(&common->config);
	return trace(request, identity_has_peers(&self));
}

/* @program is NULL unless this is a rank that a pfmon outside its launcher has enlisted. */
static int run(int argc, char **argv, const char *program)
{
	struct trace_request request;
	int status = STATUS_FAILED;

	if (!trace_options_parse(&request, argc, argv)) {
		request.record.common.config.program = program;
		status = serve(&request, argv);
	}
	trace_request_release(&request);
	return status;
}

int verb_trace(int argc, char **argv)
{
	return run(argc, argv, NULL);
}

bool trace_has_enlisted(const char *options)
{
	return g_str_has_prefix(options, "'" VERB "'");
}

int verb_trace_rank(int argc, char **argv)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) options = NULL, words = NULL;

	if (argc < 3 || !g_shell_parse_argv(getenv(ENLIST_OPTIONS), NULL, &options, NULL))
		return fail(STATUS_FAILED, "%s is for ranks; see pfmon trace -r", argv[0]);
	g_strv_builder_addv(builder, (const char **)options);
	g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)argv + 2);
	words = g_strv_builder_end(builder);
	return run((int)g_strv_length(words), words, argv[1]);
}
