/* SPDX-License-Identifier: MIT */
/* What a view computes and a format prints. */
#ifndef PFMON_VIEW_TABLE_H
#define PFMON_VIEW_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/notes.h"

enum column_type {
	COLUMN_TEXT,
	COLUMN_COUNT,
	COLUMN_ID, /* signed, and never punctuated */
	COLUMN_NS,
	COLUMN_PERCENT,
	COLUMN_REAL
};

struct column {
	const char *key;     /* in CSV and JSON */
	const char *heading; /* for people; NULL if only programs need the column */
	enum column_type type;
};

struct cell {
	bool is_set; /* or else it is null */
	union {
		const char *text;
		uint64_t whole; /* a count or a time */
		int64_t id;
		double real;
	};
};

/* Rows that people read under one title.  Programs find the same in a column. */
struct section {
	const char *title;
	guint first_row;
};

struct table {
	GArray *columns;
	GArray *cells; /* row by row */
	GArray *sections;
	struct notes notes;
	GStringChunk *texts;
	struct table *readable;	 /* the same in a shape that suits people better, or NULL */
	bool explains_emptiness; /* in its notes */

	/* For people only. */
	const char *bar_key;	/* the column of percentages that gets a bar chart, or NULL */
	unsigned int usual_top; /* the most rows to show unless told otherwise, or 0 */
	struct table *appendix; /* follows it, or NULL */
};

/* A table copies every text that it is given. */
struct table *table_new(void);
void table_free(struct table *table);

/* Columns come before any cell. */
void table_add_column(struct table *table, const char *key, const char *heading,
		      enum column_type type);
void table_add_columns(struct table *table, const struct column *columns, size_t nr);

/* Its key is a user's @name and then @suffix.  It gains underscores if another column has it. */
void table_add_named_column(struct table *table, const char *name, const char *suffix,
			    const char *heading, enum column_type type);

/* Every row belongs to the section that was added last before it. */
void table_add_section(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each fills the next cell, from left to right and row by row.  A NULL @text is null. */
void table_put_null(struct table *table);
void table_put_text(struct table *table, const char *text);
void table_put_whole(struct table *table, uint64_t whole);
void table_put_id(struct table *table, int64_t id);
void table_put_real(struct table *table, double real);

/* Null if it is negative, as that of a file outside MPI is. */
void table_put_rank(struct table *table, int64_t rank);

/* Null if @whole is 0. */
void table_put_percent(struct table *table, uint64_t part, uint64_t whole);

static inline guint table_nr_rows(const struct table *table)
{
	return table->columns->len ? table->cells->len / table->columns->len : 0;
}

static inline const struct column *table_column(const struct table *table, guint column)
{
	return &g_array_index(table->columns, struct column, column);
}

static inline const struct cell *table_cell(const struct table *table, guint row, guint column)
{
	return &g_array_index(table->cells, struct cell, row * table->columns->len + column);
}

/* By its column's key; NULL if there is no such column. */
const struct cell *table_find_cell(const struct table *table, guint row, const char *key);

static inline const struct section *table_section(const struct table *table, guint section)
{
	return &g_array_index(table->sections, struct section, section);
}

/* The row after the last of a section. */
guint table_section_end(const struct table *table, guint section);

#endif /* PFMON_VIEW_TABLE_H */
