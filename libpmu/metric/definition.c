// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "metric/definition.h"
#include "metric/formula.h"

/* Leaves *@copy NULL if @text is blank. */
static int copy_trimmed(const char **copy, const char *text, size_t len)
{
	for (; len && *text == ' '; len--)
		text++;
	while (len && text[len - 1] == ' ')
		len--;
	if (!len)
		return 0;
	*copy = strndup(text, len);
	return *copy ? 0 : pmui_fail_memory();
}

static int parse_name(struct pmui_metric *metric, struct pmui_line *line)
{
	size_t len = strspn(line->at, PMUI_WORD_CHARS);

	if (!len)
		return pmui_line_fail_expected(line, "a metric, as in 'name = formula'");
	line->at += len;
	return copy_trimmed(&metric->info.name, line->at - len, len);
}

static int parse_unit(struct pmui_metric *metric, struct pmui_line *line)
{
	const char *unit;
	size_t len;

	if (!pmui_line_accept(line, '['))
		return 0;
	unit = line->at;
	len = strcspn(unit, "]=");
	line->at += len;
	if (!pmui_line_accept(line, ']'))
		return pmui_line_fail_expected(line, "']' after the unit");
	return copy_trimmed(&metric->info.unit, unit, len);
}

static int set_origin(struct pmui_metric *metric, const struct pmui_line *line, const char *group)
{
	char *origin;

	if (asprintf(&origin, "%s:%u", line->file, line->number) < 0)
		return pmui_fail_memory();
	metric->origin = origin;
	metric->info.group = strdup(group);
	return metric->info.group ? 0 : pmui_fail_memory();
}

int pmui_definition_parse(struct pmui_metric *metric, struct pmui_line *line, const char *comment,
			  const char *group)
{
	int err = parse_name(metric, line);

	if (!err)
		err = parse_unit(metric, line);
	if (err)
		return err;
	if (!pmui_line_accept(line, '='))
		return pmui_line_fail_expected(line, "'=' after the metric's name");
	err = pmui_formula_parse(metric, line);
	if (!err && comment)
		err = copy_trimmed(&metric->info.description, comment, strlen(comment));
	return err ? err : set_origin(metric, line, group);
}

void pmui_definition_release(struct pmui_metric *metric)
{
	free((char *)metric->info.name);
	free((char *)metric->info.group);
	free((char *)metric->info.description);
	free((char *)metric->info.unit);
	free((char *)metric->origin);
	pmui_formula_release(metric);
}
