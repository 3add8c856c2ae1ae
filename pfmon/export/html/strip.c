// SPDX-License-Identifier: MIT
#include "export/html/detail.h"
#include "export/html/strip.h"

struct strip *strip_new(void)
{
	struct strip *strip = g_new(struct strip, 1);

	strip->bars = g_array_new(false, false, sizeof(struct bar));
	strip->details = g_string_new(NULL);
	return strip;
}

void strip_free(void *data)
{
	struct strip *strip = data;

	if (!strip)
		return;
	g_array_unref(strip->bars);
	g_string_free(strip->details, true);
	g_free(strip);
}

static bool is_inside(const struct bar *earlier, const struct bar *bar)
{
	return earlier->depth > bar->depth && earlier->begin_ns >= bar->begin_ns &&
	       earlier->end_ns <= bar->end_ns;
}

/* Nothing ended between the two, so they have the same parent. */
static bool is_close(const struct bar *earlier, const struct bar *bar, uint64_t grain_ns)
{
	return earlier->depth == bar->depth && earlier->end_ns <= bar->begin_ns &&
	       bar->end_ns - earlier->begin_ns < grain_ns;
}

/* Boyer and Moore's vote, weighted: a label that has most of the time wins. */
static void vote(struct bar *bar, const struct bar *earlier)
{
	if (bar->label == earlier->label) {
		bar->lead_ns += earlier->lead_ns;
	} else if (bar->lead_ns >= earlier->lead_ns) {
		bar->lead_ns -= earlier->lead_ns;
	} else {
		bar->label = earlier->label;
		bar->lead_ns = earlier->lead_ns - bar->lead_ns;
	}
}

/* Gives how many of the strip's bars are left beside @bar. */
static guint absorb(const struct strip *strip, struct bar *bar, uint64_t grain_ns)
{
	guint nr = strip->bars->len;
	const struct bar *earlier;

	if (bar->end_ns - bar->begin_ns >= grain_ns)
		return nr;
	while (nr && is_inside(strip_bar(strip, nr - 1), bar))
		bar->nr_slices += strip_bar(strip, --nr)->nr_slices;
	if (!nr || !is_close(strip_bar(strip, nr - 1), bar, grain_ns))
		return nr;
	earlier = strip_bar(strip, --nr);
	vote(bar, earlier);
	bar->nr_slices += earlier->nr_slices;
	bar->end_ns = earlier->end_ns + (bar->end_ns - bar->begin_ns);
	bar->begin_ns = earlier->begin_ns;
	return nr;
}

void strip_add(struct strip *strip, struct bar bar, uint64_t grain_ns)
{
	guint nr = absorb(strip, &bar, grain_ns);

	if (nr == strip->bars->len) {
		g_array_append_val(strip->bars, bar);
		return;
	}
	bar.detail = strip_bar(strip, nr)->detail;
	g_string_truncate(strip->details, bar.detail);
	detail_pack_merged(strip->details, bar.nr_slices);
	*strip_bar(strip, nr) = bar;
	g_array_set_size(strip->bars, nr + 1);
}

void strip_thin(struct strip *strip, uint64_t grain_ns)
{
	struct strip *other = strip_new();
	struct strip whole = *strip;

	*strip = *other;
	*other = whole;
	for (guint i = 0; i < whole.bars->len; i++) {
		struct bar bar = *strip_bar(&whole, i);
		const char *detail = whole.details->str + bar.detail;

		bar.detail = strip->details->len;
		g_string_append_len(strip->details, detail,
				    (gssize)strip_detail_size(&whole, strip_bar(&whole, i)));
		strip_add(strip, bar, grain_ns);
	}
	strip_free(other);
}
