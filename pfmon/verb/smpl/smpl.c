// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <pmu/sample.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"
#include "cmd/measure.h"
#include "format/text_header.h"
#include "record/recorder.h"
#include "verb/smpl/smpl.h"
#include "verb/smpl/print.h"

/* pfmon 3's buffer. */
#define DEFAULT_ENTRIES 2048
/* What a ring takes for a sample, and for each count in it, on either back end; at most. */
#define ENTRY_SIZE	80
#define COUNT_SIZE	16

struct sampling {
	const struct request *request;
	int fd; /* of the recording */
	struct recorder *recorder;
	struct output samples;
	struct output counts; /* not open if they go with the samples */
	struct result result;
};

static int open_unnamed_file(void)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "pfmon-XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail(-EIO, "cannot keep samples in %s: %m; set TMPDIR", g_get_tmp_dir());
	unlink(path);
	return fd;
}

static size_t ring_size(const struct request *request)
{
	size_t nr_events = 1;

	/* The terms of an event have commas too, which only makes the ring roomier. */
	for (const char *c = request->config.events ?: ""; *c; c++)
		nr_events += *c == ',';
	return request->smpl.nr_entries * (ENTRY_SIZE + nr_events * COUNT_SIZE);
}

static int print_samples(struct sampling *sampling)
{
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", sampling->fd);
	FILE *out = sampling->samples.stream;
	struct recording *recording;
	int err = recording_open(&recording, (const char *const *)&path, 1);

	if (err)
		return err;
	if (sampling->request->style.header)
		text_header_print(out, &sampling->result);
	smpl_print(out, sampling->request, recording);
	err = output_flush(&sampling->samples);
	for (size_t i = 0; i < recording->notes.nr; i++)
		message("%s", recording->notes.texts[i]);
	recording_close(recording);
	return err;
}

/* With no --smpl-print-counts, that leaves the times of --show-time. */
static void print_counts(struct sampling *sampling)
{
	const struct request *request = sampling->request;
	bool is_apart = sampling->counts.stream;
	struct result result = sampling->result;
	struct style style = request->style;
	FILE *out = is_apart ? sampling->counts.stream : sampling->samples.stream;

	style.header &= is_apart;
	style.continues = is_apart && output_has_content(&sampling->counts);
	if (!request->format->is_for_programs)
		result.note = NULL;
	if (!request->smpl.prints_counts)
		result.nr_rows = result.nr_metrics = 0;
	request->format->print(out, &result, &style);
}

static int run(struct sampling *sampling)
{
	int status = recorder_run(sampling->recorder, &sampling->result);

	if (status)
		return status;
	sampling->result.config = &sampling->request->config;
	if (result_describe_host(&sampling->result) || print_samples(sampling))
		return STATUS_FAILED;
	print_counts(sampling);
	return sampling->result.exit_status;
}

static int open_output(struct output *output, const struct request *request, const char *name)
{
	if (request->append)
		return output_open_to_append(output, name, measure_usual_fd(request));
	return output_open(output, name, measure_usual_fd(request));
}

static int run_with_counts(struct sampling *sampling)
{
	const struct request *request = sampling->request;
	const struct smpl_request *smpl = &request->smpl;
	int status;

	if (!(smpl->prints_counts || request->style.show_time) || !smpl->outfile ||
	    !g_strcmp0(smpl->outfile, request->outfile))
		return run(sampling);
	if (open_output(&sampling->counts, request, request->outfile))
		return STATUS_FAILED;
	status = run(sampling);
	return output_close(&sampling->counts) ? STATUS_FAILED : status;
}

static int run_with_outputs(struct sampling *sampling)
{
	const struct request *request = sampling->request;
	int status;

	if (open_output(&sampling->samples, request, request->smpl.outfile ?: request->outfile))
		return STATUS_FAILED;
	status = run_with_counts(sampling);
	return output_close(&sampling->samples) ? STATUS_FAILED : status;
}

/* The counters come first, so that a misspelt event does not wipe out earlier results. */
static int run_with_recorder(struct sampling *sampling)
{
	const struct smpl_request *smpl = &sampling->request->smpl;
	struct pmu_period periods[SMPL_MAX_EVENTS] = { 0 };
	const struct record_config config = {
		.count = &sampling->request->config,
		.fd = sampling->fd,
		.sample = {
			.periods = periods,
			.nr_periods = smpl_nr_periods(smpl),
			.ring_size = ring_size(sampling->request),
			.max_samples = smpl->saturates ? smpl->nr_entries ?: DEFAULT_ENTRIES : 0,
			.blocks = smpl->blocks,
		},
	};
	int status;

	for (size_t i = 0; i < config.sample.nr_periods; i++) {
		periods[i].events = smpl_period(smpl, i);
		periods[i].random_mask = smpl->random_masks.of[i];
	}
	if (recorder_open(&sampling->recorder, &config))
		return STATUS_FAILED;
	status = run_with_outputs(sampling);
	recorder_close(sampling->recorder);
	return status;
}

static int sample(const struct request *request)
{
	struct sampling sampling = { .request = request, .fd = open_unnamed_file() };
	int status;

	if (sampling.fd < 0)
		return STATUS_FAILED;
	status = run_with_recorder(&sampling);
	result_free(&sampling.result);
	close(sampling.fd);
	return status;
}

int verb_smpl(int argc, char **argv)
{
	return cmd_count_or_sample(argc, argv, sample);
}
