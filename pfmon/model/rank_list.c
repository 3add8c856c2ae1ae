// SPDX-License-Identifier: MIT
#include <stdbool.h>

#include "model/rank_list.h"

void rank_list_add_range(struct rank_list *list, int first, int last)
{
	guint nr = list->nr_ranges;

	if (last < first)
		return;
	if (nr && first <= list->ranges[nr - 1].last + 1) {
		list->ranges[nr - 1].last = last;
	} else if (nr < MAX_LISTED_RANGES) {
		list->ranges[nr].first = first;
		list->ranges[nr].last = last;
		list->nr_ranges++;
	} else {
		list->nr_further += last - first + 1;
	}
}

void rank_list_note(const struct rank_list *list, struct notes *notes, const char *what)
{
	bool is_one = list->nr_ranges == 1 && list->ranges[0].first == list->ranges[0].last;
	g_autoptr(GString) text = g_string_new(is_one ? "rank" : "ranks");

	for (guint i = 0; i < list->nr_ranges; i++) {
		g_string_append_printf(text, "%s %d", i ? "," : "", list->ranges[i].first);
		if (list->ranges[i].last > list->ranges[i].first)
			g_string_append_printf(text, "-%d", list->ranges[i].last);
	}
	if (list->nr_further)
		g_string_append_printf(text, " and %u more", list->nr_further);
	if (list->nr_ranges)
		notes_add(notes, "%s: %s", text->str, what);
}
