// SPDX-License-Identifier: MIT
/* pfmon report, with every view and every format.  The tables of both are its own. */
#include <assert.h>
#include <unistd.h>

#include "base/status.h"
#include "fuzz/fuzzer.h"
#include "verb/report.h"
#include "verb/report_options.h"

static void report(const char *format, const char *options)
{
	g_autofree char *line = g_strdup_printf("report --input=- --format=%s %s", format, options);
	g_auto(GStrv) words = g_strsplit(g_strchomp(line), " ", -1);
	int status;

	lseek(STDIN_FILENO, 0, SEEK_SET);
	status = verb_report((int)g_strv_length(words), words);
	assert(!status || status == STATUS_FAILED);
}

static void report_view(const char *format, const struct view *view, const char *grouping)
{
	g_autofree char *options = g_strdup_printf("--view=%s %s%s", view->name,
						   grouping ? "--by=" : "", grouping ?: "");

	report(format, options);
}

static void report_views(const char *format)
{
	for (const struct view *const *view = views; *view; view++) {
		report_view(format, *view, NULL);
		for (size_t i = 1; (*view)->groupings && (*view)->groupings[i]; i++)
			report_view(format, *view, (*view)->groupings[i]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	feed_stdin(data, size);
	for (const struct exporter *const *exporter = exporters; *exporter; exporter++) {
		report((*exporter)->name, "--from=0.001 --to=0.01");
		if ((*exporter)->view || (*exporter)->reads_recording)
			report((*exporter)->name, "");
		else
			report_views((*exporter)->name);
	}
	report("text", "--view=trace -v -m -l --ptrs");
	report("text", "--view=trace -l --by=site --from=0.001");
	return 0;
}
