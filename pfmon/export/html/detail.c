// SPDX-License-Identifier: MIT
#include "export/html/detail.h"
#include "export/html/packing.h"
#include "tally/tally.h"

enum {
	IS_UNFINISHED = 1,
	IS_MERGED = 2,
	HAS_INSTANCE = 4,
	HAS_SITE = 8,
	IS_MPI = 16,
	IS_WAIT = 32,
};

#define STATUS_BITS 2

static void pack_call(GString *bytes, struct dictionary *dictionary, const struct mpi_call *call)
{
	pack_number(bytes, call->sent);
	pack_number(bytes, call->received);
	pack_number(bytes, dictionary_text(dictionary, call->communicator->name));
	pack_number(bytes, call->root == NO_RANK ? 0 : (uint64_t)call->root + 1);
}

/* A region was named by the programmer, so it says more than a function. */
static const char *work_of_waker(const struct wait *wait)
{
	return wait->waker_region ?:
		       (wait->waker_location ? wait->waker_location->function->name : NULL);
}

static void pack_wait(GString *bytes, struct dictionary *dictionary, const struct wait *wait)
{
	pack_number(bytes, dictionary_text(dictionary, wait->kind));
	pack_number(bytes, wait->object);
	pack_number(bytes, wait->waker ? wait->waker->index + 1 : 0);
	pack_number(bytes, (guint)wait->waker_tid);
	pack_number(bytes, dictionary_text(dictionary, work_of_waker(wait)));
	pack_number(bytes, wait->woken_ns ? wait->woken_ns - wait->begin_ns + 1 : 0);
}

static void pack_count(GString *bytes, struct dictionary *dictionary, const struct event *event,
		       const struct pmu_count *count)
{
	pack_number(bytes, event->index << STATUS_BITS | count->status);
	pack_number(bytes, count->value);
	if (count->status != PMU_STATUS_EXACT)
		pack_number(bytes, dictionary_text(dictionary,
						   *event->detail ? event->detail :
								    tally_detail(count->reason)));
}

static const struct location *site_of(const struct slice *slice)
{
	if (slice->wait)
		return slice->wait->location;
	return slice->call ? slice->call->location : NULL;
}

void detail_pack(GString *bytes, struct dictionary *dictionary, const struct slice *slice)
{
	const struct location *site = site_of(slice);
	guint nr_counts = slice->counts ? slice->track->nr_events : 0;
	guint flags = (slice->is_unfinished ? IS_UNFINISHED : 0) |
		      (slice->instance ? HAS_INSTANCE : 0) | (site ? HAS_SITE : 0) |
		      (slice->call ? IS_MPI : 0) | (slice->wait ? IS_WAIT : 0);

	if (!flags && !nr_counts)
		return;
	pack_number(bytes, flags);
	if (slice->instance)
		pack_number(bytes, dictionary_text(dictionary, slice->instance));
	if (site) {
		pack_number(bytes, dictionary_text(dictionary, site->function->name));
		pack_number(bytes, site->index);
	}
	if (slice->call)
		pack_call(bytes, dictionary, slice->call);
	if (slice->wait)
		pack_wait(bytes, dictionary, slice->wait);
	pack_number(bytes, nr_counts);
	for (guint i = 0; i < nr_counts; i++)
		pack_count(bytes, dictionary, slice->track->events[i], &slice->counts[i]);
}

void detail_pack_merged(GString *bytes, uint64_t nr_slices)
{
	pack_number(bytes, IS_MERGED);
	pack_number(bytes, nr_slices);
}
