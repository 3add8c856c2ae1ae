// SPDX-License-Identifier: MIT
/* What perf's formats have in common. */
#include <string.h>

#include "base/utf8.h"
#include "format/perf/perf.h"

struct perf_label perf_label_of(const struct perf_table *table, const struct perf_line *line)
{
	const struct place *where = line->where;
	struct perf_label label = { "" };
	size_t size = sizeof(label.text);

	if (where->tid >= 0 && table->layout == PERF_BY_THREAD)
		snprintf(label.text, size, "%.100s-%d", where->command ?: "", where->tid);
	else if (where->cpu >= 0)
		snprintf(label.text, size, "CPU%d", where->cpu);
	else if (where->core >= 0)
		snprintf(label.text, size, "S%d-D%d-C%d", where->socket, where->die, where->core);
	else if (where->socket >= 0)
		snprintf(label.text, size, "S%d", where->socket);
	return label;
}

struct perf_label perf_ratio_title(const struct perf_ratio *ratio)
{
	const char *unit = ratio->metric ? ratio->metric->unit : NULL;
	struct perf_label title;

	snprintf(title.text, sizeof(title.text), "%s%s%s", unit ?: "", unit ? "  " : "",
		 ratio->name ?: "");
	return title;
}

void perf_print_status(FILE *out, enum pmu_status status, const char *detail)
{
	fprintf(out, "%s%s", pmu_status_name(status), detail ? ": " : "");
	utf8_print_safely(out, detail ?: "");
}
