// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "format/ranked.h"

void ranked_put_as_comment(FILE *out, const char *line, const struct style *style)
{
	if (*line)
		fprintf(out, "%s%s rank %d\n", line, strchr(line, '#') ? ";" : "  #", style->rank);
}

void ranked_put_as_field(FILE *out, const char *line, const struct style *style)
{
	if (!*line || *line == '#')
		ranked_put_as_comment(out, line, style);
	else if (*line == '{')
		fprintf(out, "{\"rank\" : %d, %s\n", style->rank, line + 1);
	else
		fprintf(out, "rank%d%s%s\n", style->rank, style->separator, line);
}

static int print_by_line(FILE *out, const struct format *format, const struct result *result,
			 const struct style *style)
{
	char *text;
	size_t size;
	FILE *draft = open_memstream(&text, &size);

	if (!draft)
		return fail_no_memory();
	format->print(draft, result, style);
	if (fclose(draft))
		return fail_no_memory();
	for (char *rest = text; rest;)
		format->put_rank(out, strsep(&rest, "\n"), style);
	free(text);
	return 0;
}

int ranked_print(const struct output *output, const struct format *format,
		 const struct result *result, struct style style)
{
	style.shows_rank = output->rank >= 0;
	style.rank = output->rank;
	if (style.shows_rank && format->put_rank)
		return print_by_line(output->stream, format, result, &style);
	format->print(output->stream, result, &style);
	return 0;
}
