// SPDX-License-Identifier: MIT
/* Why the ranks of a job wait. */
#include <inttypes.h>

#include "view/findings/inquiry.h"

#define LEAST_MPI_PERCENT 30

/* Summed over the ranks. */
struct job_times {
	uint64_t outside_ns;
	uint64_t all_ns;
	uint64_t wait_ns;
};

static struct cursor longest_wait_for(struct cursor lateness, int64_t sender)
{
	for_each_row(row, lateness)
		if (cursor_id(row, "sender") == sender)
			return row;
	return (struct cursor){ 0 };
}

/* Lateness is passed on from rank to rank, so the cause is the one with the most work. */
static bool blame_work(struct inquiry *inquiry, struct cursor ranks, const struct job_times *times)
{
	struct cursor lateness = inquiry_read(inquiry, &view_late_senders, NULL);
	struct cursor slowest = cursor_greatest(ranks, "outside_ns");
	uint64_t own_ns = cursor_whole(slowest, "outside_ns");
	uint64_t usual_ns = (times->outside_ns - own_ns) / (table_nr_rows(ranks.table) - 1);
	double percent = percent_of(times->wait_ns, times->all_ns);
	int64_t rank = cursor_id(slowest, "rank");

	if (percent < LEAST_LOSS_PERCENT || !is_slow(own_ns, usual_ns))
		return false;
	inquiry_begin(inquiry, &(struct finding){ .kind = "slow-rank",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "rank",
						  .who = slowest,
						  .where = longest_wait_for(lateness, rank) });
	inquiry_say(inquiry, "Rank %" PRId64 " keeps the others waiting", rank);
	inquiry_say(inquiry,
		    "It works %s, the others %s on average; waiting takes %.0f%% of the time",
		    spell_time(own_ns).text, spell_time(usual_ns).text, percent);
	return true;
}

static bool blame_messages(struct inquiry *inquiry, struct cursor ranks,
			   const struct job_times *times)
{
	struct cursor worst = inquiry_read(inquiry, &view_late_senders, NULL);
	double percent = percent_of(cursor_sum(ranks, "late_sender_ns"), times->all_ns);

	if (percent < LEAST_LOSS_PERCENT || !cursor_has_row(worst))
		return false;
	inquiry_begin(inquiry, &(struct finding){ .kind = "late-sender",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "call",
						  .name = cursor_text(worst, "function"),
						  .who = worst,
						  .where = worst });
	inquiry_say(inquiry, "Late senders cost %.0f%% of the ranks' time", percent);
	inquiry_say(inquiry,
		    "The most at one site: rank %" PRId64 " waits %s in %s for rank %" PRId64,
		    cursor_id(worst, "rank"), spell_time(cursor_whole(worst, "wait_ns")).text,
		    cursor_text(worst, "function"), cursor_id(worst, "sender"));
	return true;
}

static void blame_mpi(struct inquiry *inquiry, struct cursor ranks, const struct job_times *times)
{
	double percent = percent_of(times->all_ns - times->outside_ns, times->all_ns);
	struct cursor worst = cursor_greatest(ranks, "mpi_ns");

	if (percent < LEAST_MPI_PERCENT)
		return;
	inquiry_begin(inquiry, &(struct finding){ .kind = "mpi-bound",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "rank",
						  .who = worst });
	inquiry_say(inquiry, "MPI takes %.0f%% of the ranks' time", percent);
	inquiry_say(inquiry,
		    "Rank %" PRId64 " spends the most there: %s, of which %s in collectives",
		    cursor_id(worst, "rank"), spell_time(cursor_whole(worst, "mpi_ns")).text,
		    spell_time(cursor_whole(worst, "collective_ns")).text);
}

void find_slow_rank(struct inquiry *inquiry)
{
	struct cursor ranks = inquiry_read(inquiry, &view_imbalance, NULL);
	struct job_times times = { .outside_ns = cursor_sum(ranks, "outside_ns") };

	if (!cursor_has_row(ranks) || table_nr_rows(ranks.table) < 2)
		return;
	times.all_ns = times.outside_ns + cursor_sum(ranks, "mpi_ns");
	times.wait_ns = cursor_sum(ranks, "late_sender_ns") +
			cursor_sum(ranks, "collective_wait_ns");
	if (!blame_work(inquiry, ranks, &times) && !blame_messages(inquiry, ranks, &times))
		blame_mpi(inquiry, ranks, &times);
}
