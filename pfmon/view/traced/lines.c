// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio_ext.h>

#include "base/utf8.h"
#include "view/traced/lines.h"

#define INDENT 4

/* Deeper lines give their depth as a number, or the output would grow as its square. */
#define MAX_INDENTS 128

struct process {
	guint number;
	guint nr_threads;
};

struct lines {
	FILE *out;
	GString *line;
	bool names_ranks;
	GHashTable *prefixes;	 /* by thread */
	const struct part *part; /* whose processes these are */
	GHashTable *processes;	 /* by pid */
};

struct lines *lines_new(FILE *out, const struct recording *recording)
{
	const GArray *ranks = recording->filter.ranks;
	struct lines *lines = g_new(struct lines, 1);

	*lines = (struct lines){ .out = out,
				 .line = g_string_new(NULL),
				 .names_ranks = !ranks || ranks->len > 1,
				 .prefixes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
				 .processes = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
	return lines;
}

void lines_free(struct lines *lines)
{
	g_string_free(lines->line, true);
	g_hash_table_unref(lines->prefixes);
	g_hash_table_unref(lines->processes);
	g_free(lines);
}

static struct process *process_of(struct lines *lines, const struct thread *thread)
{
	struct process *process;

	if (thread->part != lines->part)
		g_hash_table_remove_all(lines->processes);
	lines->part = thread->part;
	process = g_hash_table_lookup(lines->processes, GINT_TO_POINTER(thread->pid));
	if (!process) {
		process = g_new0(struct process, 1);
		process->number = g_hash_table_size(lines->processes) + 1;
		g_hash_table_insert(lines->processes, GINT_TO_POINTER(thread->pid), process);
	}
	return process;
}

/* Numbers go by the first line, since pids and tids differ from run to run. */
static char *make_prefix(struct lines *lines, const struct thread *thread)
{
	struct process *process = process_of(lines, thread);
	g_autoptr(GString) words = g_string_new(NULL);

	if (lines->names_ranks && thread->part->rank != NO_RANK)
		g_string_append_printf(words, " rank %d", thread->part->rank);
	if (process->number > 1)
		g_string_append_printf(words, " process %u", process->number);
	if (++process->nr_threads > 1)
		g_string_append_printf(words, " thread %u", process->nr_threads);
	return words->len ? g_strdup_printf("[%s] ", words->str + 1) : g_strdup("");
}

GString *lines_begin(struct lines *lines, const struct thread *thread, guint depth)
{
	char *prefix = g_hash_table_lookup(lines->prefixes, thread);
	size_t blanks = (size_t)MIN(depth, MAX_INDENTS) * INDENT;
	GString *line = lines->line;

	if (!prefix) {
		prefix = make_prefix(lines, thread);
		g_hash_table_insert(lines->prefixes, (void *)thread, prefix);
	}
	g_string_assign(line, prefix);
	g_string_set_size(line, line->len + blanks);
	memset(line->str + line->len - blanks, ' ', blanks);
	if (depth > MAX_INDENTS)
		g_string_append_printf(line, "[depth %u] ", depth);
	return line;
}

static bool is_plain(const GString *line)
{
	bool is_plain = true;

	for (size_t i = 0; i < line->len; i++)
		is_plain &= g_ascii_isprint(line->str[i]);
	return is_plain;
}

/* The program and other ranks may write to the same place, and a pipe keeps so much together. */
void lines_end(struct lines *lines)
{
	const GString *line = lines->line;

	flockfile(lines->out);
	if (__fpending(lines->out) + line->len >= PIPE_BUF)
		fflush(lines->out);
	if (is_plain(line))
		fwrite_unlocked(line->str, 1, line->len, lines->out);
	else
		utf8_print_safely(lines->out, line->str);
	fputc_unlocked('\n', lines->out);
	funlockfile(lines->out);
}

void lines_comment(struct lines *lines, const char *format, ...)
{
	va_list args;

	g_string_assign(lines->line, "# ");
	va_start(args, format);
	g_string_append_vprintf(lines->line, format, args);
	va_end(args);
	lines_end(lines);
}
