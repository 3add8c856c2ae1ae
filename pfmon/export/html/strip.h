/* SPDX-License-Identifier: MIT */
/* The slices of one track, kept until they can be put into rows, and thinned if need be. */
#ifndef PFMON_EXPORT_HTML_STRIP_H
#define PFMON_EXPORT_HTML_STRIP_H

#include <stdint.h>

#include <glib.h>

/*
 * A slice, or several that thinning merged.  Those begin with the first and last as
 * long as all together, so that a thread looks no busier than it was.
 */
struct bar {
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t lead_ns; /* by which @label outweighs the others, if any does */
	uint64_t nr_slices;
	guint label;
	guint depth;
	guint detail; /* its first byte in the strip's details; they end where the next bar's begin */
};

struct strip {
	GArray *bars; /* in the order of their ends */
	GString *details;
};

struct strip *strip_new(void);
void strip_free(void *data);

/*
 * The caller has just appended the details of @bar.  It merges with the bars
 * before it and inside it, as far as they span less than @grain_ns together.
 */
void strip_add(struct strip *strip, struct bar bar, uint64_t grain_ns);

/* Merges as if every bar had been added with @grain_ns. */
void strip_thin(struct strip *strip, uint64_t grain_ns);

static inline struct bar *strip_bar(const struct strip *strip, guint nth)
{
	return &g_array_index(strip->bars, struct bar, nth);
}

static inline size_t strip_detail_size(const struct strip *strip, const struct bar *bar)
{
	return (bar == strip_bar(strip, strip->bars->len - 1) ? strip->details->len :
								bar[1].detail) -
	       bar->detail;
}

#endif /* PFMON_EXPORT_HTML_STRIP_H */
