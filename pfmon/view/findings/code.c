// SPDX-License-Identifier: MIT
/* The function or region that takes the time, and one that takes it unevenly. */
#include <inttypes.h>

#include "view/findings/inquiry.h"

#define LEAST_HOT_PERCENT 20
#define LEAST_SAMPLES	  20

/* The threads that ran one region. */
struct team {
	guint nr;
	uint64_t self_ns;
	uint64_t wait_ns; /* in the whole run, and so is the next */
	uint64_t slowest_wait_ns;
	struct cursor slowest;
};

static uint64_t slowest_ns(const struct team *team)
{
	return cursor_whole(team->slowest, "self_ns");
}

static uint64_t usual_ns(const struct team *team)
{
	return (team->self_ns - slowest_ns(team)) / (team->nr - 1);
}

/* A region's time includes the waits in it.  So much of the slowest's lead may be no work. */
static uint64_t extra_wait_ns(const struct team *team)
{
	uint64_t usual_wait_ns = (team->wait_ns - team->slowest_wait_ns) / (team->nr - 1);

	return team->slowest_wait_ns - MIN(team->slowest_wait_ns, usual_wait_ns);
}

/* How long the others would wait for the slowest, in all.  0 if they are about even. */
static uint64_t loss_ns(const struct team *team)
{
	if (team->nr < 2 || !is_slow(slowest_ns(team), usual_ns(team) + extra_wait_ns(team)))
		return 0;
	return slowest_ns(team) * team->nr - team->self_ns;
}

/* That of a thread 0, which no rank has. */
static void *rank_key(struct cursor row)
{
	return GSIZE_TO_POINTER((uint64_t)cursor_id(row, "rank") << 32);
}

/* Each thread's waiting, and each rank's time in MPI. */
static GHashTable *list_waits(const struct inquiry *inquiry)
{
	GHashTable *waits = g_hash_table_new(NULL, NULL);

	for_each_row(row, inquiry_read(inquiry, &view_sync, NULL))
		g_hash_table_insert(waits, thread_key(row, "tid"),
				    GSIZE_TO_POINTER(cursor_whole(row, "wait_ns")));
	for_each_row(row, inquiry_read(inquiry, &view_imbalance, NULL))
		g_hash_table_insert(waits, rank_key(row),
				    GSIZE_TO_POINTER(cursor_whole(row, "mpi_ns")));
	return waits;
}

static uint64_t wait_ns_of(GHashTable *waits, struct cursor row)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(waits, thread_key(row, "tid"))) +
	       GPOINTER_TO_SIZE(g_hash_table_lookup(waits, rank_key(row)));
}

static void join_team(GHashTable *teams, struct cursor row, uint64_t wait_ns)
{
	const char *name = cursor_text(row, "region");
	struct team *team = g_hash_table_lookup(teams, name);

	if (!team) {
		team = g_new0(struct team, 1);
		g_hash_table_insert(teams, (char *)name, team);
	}
	team->nr++;
	team->self_ns += cursor_whole(row, "self_ns");
	team->wait_ns += wait_ns;
	if (cursor_whole(row, "self_ns") > slowest_ns(team)) {
		team->slowest = row;
		team->slowest_wait_ns = wait_ns;
	}
}

static void add_uneven_region(struct inquiry *inquiry, const struct team *team, double percent)
{
	const char *name = cursor_text(team->slowest, "region");
	g_autofree char *member = spell_thread(team->slowest);

	inquiry_begin(inquiry, &(struct finding){ .kind = "uneven-region",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "region",
						  .name = name,
						  .who = team->slowest });
	inquiry_say(inquiry, "Region %s is shared out unevenly", name);
	inquiry_say(inquiry, "%s spends %s in it, the others %s on average", member,
		    spell_time(slowest_ns(team)).text, spell_time(usual_ns(team)).text);
}

/* By its own time, so that a region is not blamed for one inside it. */
void find_uneven_region(struct inquiry *inquiry)
{
	g_autoptr(GHashTable) teams = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GHashTable) waits = list_waits(inquiry);
	struct cursor first = inquiry_read(inquiry, &view_regions, "thread");
	const struct team *worst = &(struct team){ 0 };
	double percent;

	for_each_row(row, first)
		join_team(teams, row, wait_ns_of(waits, row));
	for_each_row(row, first) {
		const struct team *team = g_hash_table_lookup(teams, cursor_text(row, "region"));

		if (loss_ns(team) > loss_ns(worst))
			worst = team;
	}
	percent = percent_of(loss_ns(worst), cursor_sum(first, "self_ns") + loss_ns(worst));
	if (percent >= LEAST_LOSS_PERCENT)
		add_uneven_region(inquiry, worst, percent);
}

/* @key is both what the rows are and their names' column.  A lone one takes all, which is no news. */
static bool find_longest(struct inquiry *inquiry, const struct view *view, const char *key,
			 const char *kind)
{
	struct cursor first = inquiry_read(inquiry, view, NULL);
	struct cursor row = cursor_greatest(first, "self_ns");
	uint64_t self_ns = cursor_whole(row, "self_ns"), calls = cursor_whole(row, "calls");
	double percent = percent_of(self_ns, cursor_sum(first, "self_ns"));
	const char *name = cursor_text(row, key);

	if (percent < LEAST_HOT_PERCENT || table_nr_rows(first.table) < 2)
		return false;
	inquiry_begin(inquiry,
		      &(struct finding){
			      .kind = kind, .percent = percent, .subject = key, .name = name });
	inquiry_say(inquiry, "%s takes %.0f%% of the time in %s", name, percent, view->name);
	inquiry_say(inquiry, "%s of its own, in %" PRIu64 " call%s", spell_time(self_ns).text,
		    calls, calls == 1 ? "" : "s");
	return true;
}

static bool find_most_sampled(struct inquiry *inquiry)
{
	struct cursor row = inquiry_read(inquiry, &view_profile, NULL);
	const char *name = cursor_text(row, "function");
	uint64_t samples = cursor_whole(row, "samples");
	double percent = cursor_real(row, "percent");

	if (percent < LEAST_HOT_PERCENT || samples < LEAST_SAMPLES ||
	    g_str_equal(name, UNKNOWN_NAME))
		return false;
	inquiry_begin(inquiry, &(struct finding){ .kind = "hot-samples",
						  .percent = percent,
						  .subject = "function",
						  .name = name });
	inquiry_say(inquiry, "%s takes %.0f%% of %s", name, percent, cursor_text(row, "event"));
	inquiry_say(inquiry, "%" PRIu64 " samples fell in its own code, in %s", samples,
		    cursor_text(row, "library"));
	return true;
}

void find_hot_code(struct inquiry *inquiry)
{
	if (!find_most_sampled(inquiry) &&
	    !find_longest(inquiry, &view_functions, "function", "hot-function"))
		find_longest(inquiry, &view_regions, "region", "hot-region");
}
