// SPDX-License-Identifier: MIT
/*
 * Replays the job's messages.  Each rank runs until it needs a message that has not
 * been sent yet, and has its clock put forward if one would arrive too early.
 */
#include <inttypes.h>

#include "model/endpoint.h"
#include "model/job.h"

/* How far to follow a chain of waiting ranks, in search of the cycle that holds them up. */
#define MAX_CHAIN 64

struct step {
	uint64_t aligned_ns;
	struct endpoint *endpoint;
};

struct lane {
	struct part *part;
	GArray *steps;
	guint next;
};

struct replay {
	const struct job *job;
	struct lane *lanes;
	GPtrArray *ready; /* of struct lane */
};

/* When the message leaves, or has arrived. */
static uint64_t moment_of(const struct endpoint *endpoint)
{
	return endpoint_sends(endpoint) ? endpoint->end.begin_ns : endpoint->end.end_ns;
}

static uint64_t corrected_moment_of(const struct endpoint *endpoint)
{
	return timemap_apply(&endpoint->end.thread->part->timemap, moment_of(endpoint));
}

/* A receive shifts the sends of the same instant too, so it goes first. */
static int compare_steps(const void *one, const void *other)
{
	const struct step *a = one, *b = other;

	if (a->aligned_ns != b->aligned_ns)
		return a->aligned_ns < b->aligned_ns ? -1 : 1;
	return endpoint_sends(a->endpoint) - endpoint_sends(b->endpoint);
}

static struct lane lane_new(struct part *part)
{
	GArray *steps = g_array_sized_new(false, false, sizeof(struct step), part->endpoints->len);

	for (guint i = 0; i < part->endpoints->len; i++) {
		struct endpoint *endpoint = part_endpoint(part, i);
		struct step step = { timemap_align(&part->timemap, moment_of(endpoint)), endpoint };

		if (endpoint->partner)
			g_array_append_val(steps, step);
	}
	g_array_sort(steps, compare_steps);
	return (struct lane){ .part = part, .steps = steps };
}

static struct lane *lane_of(const struct replay *replay, const struct endpoint *endpoint)
{
	return &replay->lanes[endpoint->end.thread->part->index - replay->job->parts[0]->index];
}

static const struct step *next_step(const struct lane *lane)
{
	return lane->next < lane->steps->len ?
		       &g_array_index(lane->steps, struct step, lane->next) :
		       NULL;
}

/* False if it has to wait. */
static bool take_step(struct replay *replay, struct lane *lane, const struct step *step)
{
	const struct endpoint *partner = step->endpoint->partner;
	uint64_t sent_ns;

	step->endpoint->is_reached = true;
	if (endpoint_sends(step->endpoint)) {
		if (partner->is_reached)
			g_ptr_array_add(replay->ready, lane_of(replay, partner));
		return true;
	}
	if (!partner->is_reached)
		return false;
	sent_ns = corrected_moment_of(partner);
	if (sent_ns > step->aligned_ns)
		timemap_shift(&lane->part->timemap, step->aligned_ns, sent_ns - step->aligned_ns);
	return true;
}

static void run_ready(struct replay *replay)
{
	while (replay->ready->len) {
		struct lane *lane = g_ptr_array_steal_index(replay->ready, replay->ready->len - 1);

		while (next_step(lane) && take_step(replay, lane, next_step(lane)))
			lane->next++;
	}
}

/* Only a recording that contradicts itself has one.  Every unfinished lane is waiting. */
static void break_cycle(struct replay *replay, struct lane *lane)
{
	for (int i = 0; i < MAX_CHAIN; i++)
		lane = lane_of(replay, next_step(lane)->endpoint->partner);
	lane->next++;
	g_ptr_array_add(replay->ready, lane);
	run_ready(replay);
}

static void unpair(struct endpoint *endpoint)
{
	endpoint->state = MESSAGE_UNMATCHED;
	endpoint->partner = NULL;
	endpoint->id = 0;
}

static uint64_t unpair_impossible(const struct part *part)
{
	uint64_t nr = 0;

	for (guint i = 0; i < part->endpoints->len; i++) {
		struct endpoint *send = part_endpoint(part, i);

		if (!send->partner || !endpoint_sends(send) ||
		    corrected_moment_of(send) <= corrected_moment_of(send->partner))
			continue;
		unpair(send->partner);
		unpair(send);
		nr++;
	}
	return nr;
}

void job_order(const struct job *job)
{
	g_autofree struct lane *lanes = g_new(struct lane, job->nr_parts);
	g_autoptr(GPtrArray) ready = g_ptr_array_new();
	struct replay replay = { job, lanes, ready };
	uint64_t nr_impossible = 0;

	for (guint i = 0; i < job->nr_parts; i++) {
		lanes[i] = lane_new(job->parts[i]);
		g_ptr_array_add(ready, &lanes[i]);
	}
	run_ready(&replay);
	for (guint i = 0; i < job->nr_parts; i++)
		while (next_step(&lanes[i]))
			break_cycle(&replay, &lanes[i]);
	for (guint i = 0; i < job->nr_parts; i++) {
		nr_impossible += unpair_impossible(job->parts[i]);
		g_array_unref(lanes[i].steps);
	}
	if (nr_impossible)
		notes_add(job->notes,
			  "messages left unmatched, as no clock puts their send first: %" PRIu64,
			  nr_impossible);
}
