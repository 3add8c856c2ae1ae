// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "verb/report.h"
#include "verb/report_options.h"

static bool is_recording(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct pmu_reader *reader = NULL;
	int err;

	if (fd < 0)
		return false;
	err = pmu_reader_open(&reader, fd);
	pmu_reader_close(reader);
	close(fd);
	return !err || err == -EPROTO;
}

/* @output is open, and still holds what it did. */
static int check_output(const struct output *output, const struct recording *recording,
			bool is_named)
{
	struct stat file;

	if (fstat(fileno(output->stream), &file))
		return fail_errno(output->name);
	if (recording_includes_file(recording, &file) ||
	    (is_named && output_has_content(output) && is_recording(output->name)))
		return fail(-EEXIST, "%s is a recording; write the report elsewhere", output->name);
	return 0;
}

/* Those that the output cannot hold, and faults wherever the output goes. */
static void tell_notes(const struct report *report, const struct exporter *exporter,
		       bool is_on_screen)
{
	const struct notes *notes = exporter->omits_notes ? &report->notes :
							    &report->recording->faults;

	if (exporter == &export_text && is_on_screen)
		return;
	for (size_t i = 0; i < notes->nr; i++)
		message("%s", notes->texts[i]);
}

/* Keeps the preferred or the first table that has rows, or else the first. */
static struct table *run_views(struct report *report, const GPtrArray *candidates)
{
	g_autofree struct table **tables = g_new(struct table *, candidates->len);
	guint best = 0;

	views_run(report->recording, report->options, (const struct view *const *)candidates->pdata,
		  tables, candidates->len);
	for (guint i = 0; i < candidates->len; i++) {
		const struct view *view = candidates->pdata[i];

		if (table_nr_rows(tables[i]) &&
		    (view->is_preferred || !table_nr_rows(tables[best])))
			best = i;
	}
	for (guint i = 0; i < candidates->len; i++)
		if (i != best)
			table_free(tables[i]);
	report->view = candidates->pdata[best];
	report->table = tables[best];
	notes_add_all(&report->notes, &report->recording->notes);
	notes_add_all(&report->notes, &tables[best]->notes);
	return tables[best];
}

static int check_event(const struct recording *recording, const struct view_options *options)
{
	g_autoptr(GString) sampled = g_string_new(NULL);

	for (guint i = 0; options->event && i < recording->events->len; i++) {
		const struct event *event = recording->events->pdata[i];

		if (!event->period)
			continue;
		if (view_wants_event(options, event))
			return 0;
		g_string_append_printf(sampled, "%s%s", sampled->len ? ", " : "", event->name);
	}
	if (!options->event)
		return 0;
	return fail(-ENOENT, "'%s' was not sampled; the recording has %s", options->event,
		    sampled->len ? sampled->str : "no sampled event");
}

static int print_report(struct report *report, const struct exporter *exporter,
			struct output *output, bool is_named)
{
	if (is_named && output_has_content(output) && ftruncate(fileno(output->stream), 0))
		return fail_errno(output->name);
	__fsetlocking(output->stream, FSETLOCKING_BYCALLER);
	if (report->view && !report->table)
		report->view->print(output->stream, report->recording, report->options);
	else
		exporter->print(output->stream, report);
	output_flush(output);
	tell_notes(report, exporter, output_shares_standard_error(output));
	return exporter->reads_recording ? check_event(report->recording, report->options) : 0;
}

static int make_report(const struct report_request *request, struct recording *recording,
		       struct output *output)
{
	struct view_options options = request->options;
	struct report report = { recording, &options, .top = request->top };
	bool is_named = request->common.outfile && !g_str_equal(request->common.outfile, "-");
	int err = check_output(output, recording, is_named);
	const struct view *view = request->views->len ? request->views->pdata[0] : NULL;
	struct table *table = NULL;

	options.screen = screen_of(output->stream);
	if (view && view->print && request->exporter == &export_text) {
		report.view = view;
	} else if (!err && view) {
		table = run_views(&report, request->views);
		err = check_event(recording, &request->options);
	}
	if (!err)
		err = print_report(&report, request->exporter, output, is_named);
	g_clear_pointer(&table, table_free);
	notes_clear(&report.notes);
	return err;
}

static int exit_status(const struct recording *recording, bool is_strict)
{
	const struct losses *losses = &recording->losses;

	if (recording->integrity == INTEGRITY_DAMAGED)
		return STATUS_FAILED;
	if (is_strict && (recording->integrity || losses->samples || losses->throttles ||
			  losses->records || losses->tracks))
		return fail(STATUS_INEXACT, "--strict: the recording lacks part of the run");
	return 0;
}

static int report_on(const struct report_request *request, struct recording *recording)
{
	struct output output;
	int err = output_open_to_append(&output, request->common.outfile, STDOUT_FILENO);

	if (err)
		return STATUS_FAILED;
	err = make_report(request, recording, &output);
	if (output_close(&output) || err)
		return STATUS_FAILED;
	return exit_status(recording, request->is_strict);
}

static int save_report(const struct report_request *request, struct recording *recording)
{
	struct report report = { recording, &request->options, .top = 0 };
	const char *pattern = request->common.outfile;
	g_autofree char *path = NULL;
	int err = pattern ? output_expand_name(&path, pattern) : 0;

	if (!err)
		err = request->exporter->save(path, &report);
	tell_notes(&report, request->exporter, false);
	notes_clear(&report.notes);
	return err ? STATUS_FAILED : exit_status(recording, request->is_strict);
}

static int print_help(void)
{
	struct output output;

	if (output_open(&output, NULL, STDOUT_FILENO))
		return STATUS_FAILED;
	report_options_print_help(output.stream);
	return output_close(&output) ? STATUS_FAILED : 0;
}

static int serve(const struct report_request *request)
{
	struct recording *recording;
	int status;

	if (request->common.query)
		return print_help();
	if (recording_open(&recording, (const char *const *)request->paths->pdata,
			   request->paths->len))
		return STATUS_FAILED;
	recording->filter = request->filter;
	status = request->exporter->save ? save_report(request, recording) :
					   report_on(request, recording);
	recording_close(recording);
	return status;
}

int verb_report(int argc, char **argv)
{
	struct report_request request;
	int status = report_options_parse(&request, argc, argv) ? STATUS_FAILED : serve(&request);

	report_request_release(&request);
	return status;
}
