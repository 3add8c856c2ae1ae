// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/status.h"
#include "cmd/measure.h"
#include "count/count.h"
#include "format/output.h"

static int print_result(struct result *result, const struct format *format, FILE *out)
{
	if (format->shows_host && result_describe_host(result))
		return STATUS_FAILED;
	format->print(out, result);
	return result->exit_status;
}

static int run(struct count *count, const struct format *format, struct output *output)
{
	struct result result = { 0 };
	int status;

	status = count_run(count, &result) ?: print_result(&result, format, output->stream);
	if (output_close(output))
		status = STATUS_FAILED;
	result_free(&result);
	return status;
}

int measure(const struct request *request)
{
	/* A command owns standard output. */
	int standard_fd = request->config.command ? STDERR_FILENO : STDOUT_FILENO;
	int status = STATUS_FAILED;
	struct output output;
	struct count *count;

	/* Counters first, so that a misspelt event does not wipe out earlier results. */
	if (count_open(&count, &request->config))
		return STATUS_FAILED;
	if (!output_open(&output, request->outfile, standard_fd))
		status = run(count, request->format, &output);
	count_close(count);
	return status;
}
