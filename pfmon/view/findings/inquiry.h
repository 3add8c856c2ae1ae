/* SPDX-License-Identifier: MIT */
/* What the rules share: the tables that they read, and the one that they write. */
#ifndef PFMON_VIEW_FINDINGS_INQUIRY_H
#define PFMON_VIEW_FINDINGS_INQUIRY_H

#include "base/percent.h"
#include "format/number.h"
#include "view/findings/findings.h"

/* A loss below this share of the time is not worth a reader's attention. */
#define LEAST_LOSS_PERCENT 10

/* One of a team is slow if it takes so many times as long as the others do on average. */
#define LEAST_SLOWNESS 1.25

struct inquiry {
	table_finder *find;
	void *data;
	struct table *findings;
};

/* A place in a table.  It is at none if @table is NULL or @index is past the last row. */
struct cursor {
	const struct table *table;
	guint index;
};

struct finding {
	const char *kind;
	bool is_problem; /* or else it only says where to look */
	double percent;
	const char *subject; /* what it is about: a rank, a thread, or what has @name */
	const char *name;    /* or NULL */
	struct cursor who;   /* a row with the rank and the thread, or none */
	struct cursor where; /* a row with the file and the line, or none */
};

struct table *findings_table_new(void);

/* Two sentences must follow: the summary, and then the evidence for it. */
void inquiry_begin(struct inquiry *inquiry, const struct finding *finding);
void inquiry_say(struct inquiry *inquiry, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The first row of a view's table. */
struct cursor inquiry_read(const struct inquiry *inquiry, const struct view *view, const char *by);

static inline bool cursor_has_row(struct cursor row)
{
	return row.table && row.index < table_nr_rows(row.table);
}

#define for_each_row(row, first) for (struct cursor row = first; cursor_has_row(row); row.index++)

/* For a cell that is null or missing they give NULL, 0, 0 and -1. */
const char *cursor_text(struct cursor row, const char *key);
uint64_t cursor_whole(struct cursor row, const char *key);
double cursor_real(struct cursor row, const char *key);
int64_t cursor_id(struct cursor row, const char *key);

/* Of a column of counts or times, from @first on.  The greatest is none if all are 0. */
uint64_t cursor_sum(struct cursor first, const char *key);
struct cursor cursor_greatest(struct cursor first, const char *key);

/* For a hash table.  Ranks on different machines may have the same tids. */
static inline void *thread_key(struct cursor thread, const char *tid_key)
{
	return GSIZE_TO_POINTER((uint64_t)cursor_id(thread, "rank") << 32 |
				(uint32_t)cursor_id(thread, tid_key));
}

static inline bool is_slow(uint64_t own_ns, uint64_t usual_ns)
{
	return (double)own_ns > LEAST_SLOWNESS * (double)usual_ns;
}

/* For a sentence: three digits at most, and no padding. */
struct number spell_time(uint64_t ns);

/* For the beginning of one.  The caller frees it. */
char *spell_thread(struct cursor row);

/* The rules.  Each adds at most one finding. */
void find_slow_rank(struct inquiry *inquiry);
void find_slow_thread(struct inquiry *inquiry);
void find_contention(struct inquiry *inquiry);
void find_uneven_region(struct inquiry *inquiry);
void find_remote_memory(struct inquiry *inquiry);
void find_hot_memory(struct inquiry *inquiry);
void find_leak(struct inquiry *inquiry);
void find_hot_code(struct inquiry *inquiry);

#endif /* PFMON_VIEW_FINDINGS_INQUIRY_H */
