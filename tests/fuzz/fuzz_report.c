// SPDX-License-Identifier: MIT
/* pfmon report, with every view and every format.  The tables of both are its own. */
#include <assert.h>

#include "base/status.h"
#include "fuzz/fuzzer.h"
#include "verb/report.h"
#include "verb/report_options.h"

#define NAME "input"

/* An input gets one of each, by its size. */
static const char *const filters[] = { "",	     "",	"", "", "--from=0.001 --to=0.01",
				       "--thread=1", "--rank=1" };
static const char *const sources[] = { "exact", "hardware", "bursts", "first-touch",
				       "working-set" };

struct question {
	const struct view *view;
	struct view_options options;
};

/* For g_strfreev(). */
static char **command_line(const char *filter, const char *options)
{
	g_autofree char *line = g_strdup_printf("report " NAME " %s %s", filter, options);
	char **words = NULL;

	g_shell_parse_argv(line, NULL, &words, NULL);
	g_free(words[1]);
	words[1] = g_build_filename(scratch_directory(), NAME, NULL);
	return words;
}

static void report(const char *filter, const char *options)
{
	g_auto(GStrv) words = command_line(filter, options);
	int status = verb_report((int)g_strv_length(words), words);

	assert(!status || status == STATUS_FAILED);
}

static void report_as(const struct exporter *exporter, const char *filter)
{
	g_autofree char *path = g_build_filename(scratch_directory(), exporter->name, NULL);
	g_autofree char *quoted = g_shell_quote(exporter->save ? path : "-");
	g_autofree char *options = g_strdup_printf("--format=%s -o %s", exporter->name, quoted);

	report(filter, options);
}

static void ask(GArray *questions, const struct view *view, struct view_options options)
{
	options.screen = screen_of(stdout);
	g_array_append_vals(questions, &(struct question){ view, options }, 1);
}

static GArray *list_questions(const char *source)
{
	GArray *questions = g_array_new(false, false, sizeof(struct question));

	for (const struct view *const *view = views; *view; view++) {
		ask(questions, *view, (struct view_options){ 0 });
		for (size_t i = 1; (*view)->groupings && (*view)->groupings[i]; i++)
			ask(questions, *view, (struct view_options){ .by = (*view)->groupings[i] });
		if ((*view)->takes_function)
			ask(questions, *view, (struct view_options){ .function = "main" });
		if ((*view)->takes_source)
			ask(questions, *view, (struct view_options){ .source = source });
	}
	return questions;
}

static bool can_print(const struct exporter *exporter, const struct view *view)
{
	if (!exporter->view)
		return !exporter->reads_recording;
	return view == exporter->view || view == exporter->other_view ||
	       view == exporter->named_view;
}

static void answer(const struct question *question, void *state, struct recording *recording)
{
	struct table *table = view_finish(question->view, state, recording, &question->options);

	for (const struct exporter *const *exporter = exporters; *exporter; exporter++) {
		struct report report = { recording, &question->options, question->view, table,
					 .top = 0 };

		notes_add_all(&report.notes, &table->notes);
		if (can_print(*exporter, question->view))
			(*exporter)->print(stdout, &report);
		notes_clear(&report.notes);
	}
	table_free(table);
}

/* To open a recording costs more than a view does, so they all hear it at once. */
static void answer_all(struct recording *recording, const char *source)
{
	g_autoptr(GArray) list = list_questions(source);
	g_autofree struct listener *listeners = g_new(struct listener, list->len);
	const struct question *questions = (const struct question *)list->data;

	for (guint i = 0; i < list->len; i++) {
		const struct view *view = questions[i].view;

		listeners[i] = (struct listener){ view->hear,
						  view->open(recording, &questions[i].options),
						  view->hears_all };
	}
	recording_read(recording, listeners, list->len);
	for (guint i = 0; i < list->len; i++)
		answer(&questions[i], listeners[i].data, recording);
}

static void report_every_view(const char *filter, const char *source)
{
	g_auto(GStrv) words = command_line(filter, "");
	struct report_request request;
	struct recording *recording;

	if (report_options_parse(&request, (int)g_strv_length(words), words))
		abort();
	if (!recording_open(&recording, (const char *const *)request.paths->pdata, 1)) {
		recording->filter = request.filter;
		answer_all(recording, source);
		recording_close(recording);
	}
	report_request_release(&request);
}

/* Several recordings are the ranks of one job. */
static void store(const uint8_t *data, size_t size)
{
	bool is_job = first_recording_size(data, size) < size;

	scratch_clear();
	if (!is_job)
		scratch_put(NAME, data, size);
	for (unsigned int rank = 0; is_job && size; rank++) {
		g_autofree char *name = g_strdup_printf(NAME ".rank%u", rank);
		size_t first = first_recording_size(data, size);

		scratch_put(name, data, first);
		data += first;
		size -= first;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *filter = filters[size % G_N_ELEMENTS(filters)];

	store(data, size);
	report_every_view(filter, sources[size % G_N_ELEMENTS(sources)]);
	for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
		if ((*exporter)->reads_recording)
			report_as(*exporter, filter);
	report(filter, size % 2 ? "--view=trace -v -m -l --ptrs" : "--view=trace -l --by=site");
	return 0;
}
