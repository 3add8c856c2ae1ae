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

struct tracing {
	struct trace_request *request;
	bool is_rank;
	bool is_apart; /* the trace does not go to standard error, so its notes are repeated there */
};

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

static int begin_trace(struct output *output, void *data)
{
	struct tracing *tracing = data;
	int err = open_output(output, tracing->request);

	if (err)
		return err;
	tracing->is_apart = !output_shares_standard_error(output);
	if (tracing->is_rank)
		stand_in_detach();
	return 0;
}

static void print_trace(struct output *output, struct recording *recording, void *data)
{
	const struct tracing *tracing = data;

	view_trace.print(output->stream, recording, &tracing->request->options);
}

static int trace(struct trace_request *request, bool is_rank)
{
	struct tracing tracing = { request, .is_rank = is_rank };
	const struct feed_reader reader = { begin_trace, print_trace, &tracing };
	struct result result = { 0 };
	int status;

	if (is_rank && stand_in_leave_behind())
		return STATUS_FAILED;
	status = feed_run(&request->record.config, &reader, &result) ?: result.exit_status;
	if (tracing.is_apart)
		recorder_print_notes(&result);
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
static int trace_ranks(const struct record_request *request, char **argv)
{
	const struct request *common = &request->common;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) options = record_copy_options(request, argv), words = NULL;

	g_strv_builder_addv(builder, (const char **)options);
	add_outfile(builder, common->outfile);
	words = g_strv_builder_end(builder);
	if (launcher_enlist_ranks(common->config.command, 0, words))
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
		return trace_ranks(&request->record, argv);
	identity_get(&self);
	if (check_ranks(request->ranks, &self))
		return STATUS_FAILED;
	if (common->config.program)
		g_setenv(ENLIST_DONE, self.label, true);
	if (!filter_allows(request->ranks, MAX(self.rank, 0)))
		return execute_untraced(&common->config);
	return trace(request, identity_has_peers(&self));
}

int verb_trace_rank(int argc, char **argv, const char *program)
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
	return verb_trace_rank(argc, argv, NULL);
}
