// SPDX-License-Identifier: MIT
#include "base/status.h"
#include "record/job/job.h"
#include "record/recorder.h"
#include "verb/record.h"
#include "verb/record_options.h"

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

static int record_job(const struct record_request *request, char **argv)
{
	g_auto(GStrv) options = record_copy_options(request, argv);

	return job_record(&request->config, request->common.config.program ? NULL : options);
}

int verb_record_rank(int argc, char **argv, const char *program)
{
	struct record_request request;
	int status;

	record_request_init(&request);
	request.common.config.program = program;
	if (record_options_parse(&request, argc, argv))
		status = STATUS_FAILED;
	else if (request.common.query)
		status = record_options_show_help();
	else if (request.config.sources & SOURCE_BIT(SOURCE_MPI))
		status = record_job(&request, argv);
	else
		status = record(&request.config);
	record_request_release(&request);
	return status;
}

int verb_record(int argc, char **argv)
{
	return verb_record_rank(argc, argv, NULL);
}
