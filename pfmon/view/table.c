// SPDX-License-Identifier: MIT
#include "view/table.h"

struct table *table_new(void)
{
	struct table *table = g_new0(struct table, 1);

	table->columns = g_array_new(false, false, sizeof(struct column));
	table->cells = g_array_new(false, false, sizeof(struct cell));
	table->sections = g_array_new(false, false, sizeof(struct section));
	table->texts = g_string_chunk_new(4096);
	return table;
}

void table_free(struct table *table)
{
	g_array_unref(table->columns);
	g_array_unref(table->cells);
	g_array_unref(table->sections);
	notes_clear(&table->notes);
	g_clear_pointer(&table->readable, table_free);
	g_clear_pointer(&table->appendix, table_free);
	g_string_chunk_free(table->texts);
	g_free(table);
}

static const char *keep(struct table *table, const char *text)
{
	return text ? g_string_chunk_insert_const(table->texts, text) : NULL;
}

/* NULL if no column has @key. */
static struct column *find_column(const struct table *table, const char *key)
{
	for (guint i = 0; i < table->columns->len; i++)
		if (g_str_equal(table_column(table, i)->key, key))
			return &g_array_index(table->columns, struct column, i);
	return NULL;
}

static const char *unused_key(struct table *table, const char *name, const char *suffix)
{
	g_autoptr(GString) key = g_string_append(g_string_new(name), suffix);

	while (find_column(table, key->str))
		g_string_append_c(key, '_');
	return keep(table, key->str);
}

/* Scripts rely on a fixed key, so a user's name makes way for it. */
void table_add_column(struct table *table, const char *key, const char *heading,
		      enum column_type type)
{
	struct column column = { keep(table, key), keep(table, heading), type };
	struct column *rival = find_column(table, key);

	if (rival)
		rival->key = unused_key(table, key, "");
	g_array_append_val(table->columns, column);
}

void table_add_named_column(struct table *table, const char *name, const char *suffix,
			    const char *heading, enum column_type type)
{
	table_add_column(table, unused_key(table, name, suffix), heading, type);
}

void table_add_columns(struct table *table, const struct column *columns, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		table_add_column(table, columns[i].key, columns[i].heading, columns[i].type);
}

void table_add_section(struct table *table, const char *format, ...)
{
	struct section section = { .first_row = table_nr_rows(table) };
	g_autofree char *title = NULL;
	va_list args;

	va_start(args, format);
	title = g_strdup_vprintf(format, args);
	va_end(args);
	section.title = keep(table, title);
	g_array_append_val(table->sections, section);
}

guint table_section_end(const struct table *table, guint section)
{
	if (section + 1 < table->sections->len)
		return table_section(table, section + 1)->first_row;
	return table_nr_rows(table);
}

static void put(struct table *table, struct cell cell)
{
	g_array_append_val(table->cells, cell);
}

void table_put_null(struct table *table)
{
	put(table, (struct cell){ 0 });
}

void table_put_text(struct table *table, const char *text)
{
	put(table, (struct cell){ text != NULL, .text = keep(table, text) });
}

void table_put_whole(struct table *table, uint64_t whole)
{
	put(table, (struct cell){ true, .whole = whole });
}

void table_put_id(struct table *table, int64_t id)
{
	put(table, (struct cell){ true, .id = id });
}

void table_put_rank(struct table *table, int64_t rank)
{
	put(table, (struct cell){ rank >= 0, .id = rank });
}

void table_put_real(struct table *table, double real)
{
	put(table, (struct cell){ true, .real = real });
}

void table_put_percent(struct table *table, uint64_t part, uint64_t whole)
{
	if (whole)
		table_put_real(table, 100 * (double)part / (double)whole);
	else
		table_put_null(table);
}

const struct cell *table_find_cell(const struct table *table, guint row, const char *key)
{
	for (guint i = 0; i < table->columns->len; i++)
		if (g_str_equal(table_column(table, i)->key, key))
			return table_cell(table, row, i);
	return NULL;
}
