// SPDX-License-Identifier: MIT
/* Splits a group into lines, and keeps each metric's definitions together. */
#include <iconv.h>
#include <stdlib.h>
#include <wchar.h>

#include "metric/definition.h"
#include "metric/group.h"

struct reader {
	struct pmui_metrics *metrics;
	const struct pmui_group *group;
	const struct pmui_selection *selection;
	size_t first; /* metrics before this one are from other groups */
	size_t nr_definitions;
	struct pmui_line line;
};

/* The index after the last definition of @name; 0 if there is none. */
static size_t find_end(const struct pmui_metrics *metrics, const char *name)
{
	size_t end = metrics->nr;

	while (end && strcasecmp(metrics->all[end - 1].info.name, name) != 0)
		end--;
	return end;
}

static int insert(struct pmui_metrics *metrics, size_t index, const struct pmui_metric *metric)
{
	struct pmui_metric *all = reallocarray(metrics->all, metrics->nr + 1, sizeof(*all));

	if (!all)
		return pmui_fail_memory();
	memmove(&all[index + 1], &all[index], (metrics->nr++ - index) * sizeof(*all));
	all[index] = *metric;
	metrics->all = all;
	return 0;
}

/* Takes over @metric, or releases it. */
static int keep(struct reader *reader, struct pmui_metric *metric)
{
	size_t end = find_end(reader->metrics, metric->info.name);
	bool takes_alternatives = !reader->selection || !reader->selection->skips_alternatives;
	int err = 0;

	metric->is_alternative = end != 0;
	if (!end || (end > reader->first && takes_alternatives)) {
		err = insert(reader->metrics, end ? end : reader->metrics->nr, metric);
		if (!err)
			return 0;
	}
	pmui_definition_release(metric);
	return err;
}

static bool is_selected(const struct pmui_selection *selection, const char *definition)
{
	size_t len = strcspn(definition, " [=");

	for (const char *const *name = selection->names; *name; name++)
		if (!strncasecmp(*name, definition, len) && !(*name)[len])
			return true;
	return false;
}

/* Units and descriptions are printed as they are, in JSON too. */
static int check_utf8(struct pmui_line *line, const char *text)
{
	wchar_t wide[PMUI_MAX_LINE];
	char *in = (char *)text, *out = (char *)wide;
	size_t in_left = strlen(text), out_left = sizeof(wide);
	iconv_t converter = iconv_open("WCHAR_T", "UTF-8");

	if ((intptr_t)converter == -1)
		return pmui_fail_system(-errno, "read UTF-8");
	iconv(converter, &in, &in_left, &out, &out_left);
	iconv_close(converter);
	if (!in_left)
		return 0;
	line->at = in;
	return pmui_line_fail(line, "this character is not UTF-8; save the file as UTF-8");
}

static int check_characters(struct pmui_line *line)
{
	bool is_ascii = true;

	for (const char *at = line->at; *at; at++) {
		if ((unsigned char)*at < ' ' || *at == '\x7f') {
			line->at = at;
			return pmui_line_fail(line, "stray control character 0x%02x", *at);
		}
		is_ascii &= !(*at & 0x80);
	}
	return is_ascii ? 0 : check_utf8(line, line->at);
}

static int add_definition(struct reader *reader, char *text)
{
	struct pmui_metric metric = { 0 };
	char *comment = strchr(text, '#');
	int err = check_characters(&reader->line);

	if (err)
		return err;
	if (++reader->nr_definitions > PMUI_MAX_DEFINITIONS)
		return pmui_line_fail(&reader->line, "a file has at most %d definitions",
				      PMUI_MAX_DEFINITIONS);
	if (comment)
		*comment++ = '\0';
	err = pmui_definition_parse(&metric, &reader->line, comment, reader->group->name);
	if (!err)
		return keep(reader, &metric);
	pmui_definition_release(&metric);
	return err;
}

static int read_line(struct reader *reader, const char *start, size_t len, char *text)
{
	struct pmui_line *line = &reader->line;

	line->number++;
	line->text = line->at = text;
	if (len > PMUI_MAX_LINE)
		return pmui_line_fail(line, "a line has at most %d bytes", PMUI_MAX_LINE);
	memcpy(text, start, len);
	text[len] = '\0';
	for (char *tab = text; (tab = strchr(tab, '\t'));)
		*tab = ' ';

	if (!pmui_line_peek(line) || *line->at == '#')
		return 0;
	if (reader->selection && !is_selected(reader->selection, line->at))
		return 0;
	return add_definition(reader, text);
}

int pmui_group_add(struct pmui_metrics *metrics, const struct pmui_group *group,
		   const struct pmui_selection *selection)
{
	struct reader reader = { metrics, group, selection, metrics->nr, .line.file = group->file };
	char text[PMUI_MAX_LINE + 1];

	for (const char *at = group->text; *at;) {
		size_t len = strcspn(at, "\r\n");
		int err = read_line(&reader, at, len, text);

		if (err)
			return err;
		at += len;
		at += *at == '\r';
		at += *at == '\n';
	}
	if (!selection && !reader.nr_definitions)
		return pmui_fail(-EINVAL,
				 "%s:1: the file has no metrics; write one a line, as in "
				 "'ipc = instructions / cycles'",
				 group->file);
	return 0;
}

void pmui_metrics_release(struct pmui_metrics *metrics)
{
	for (size_t i = 0; i < metrics->nr; i++)
		pmui_definition_release(&metrics->all[i]);
	free(metrics->all);
	*metrics = (struct pmui_metrics){ 0 };
}
