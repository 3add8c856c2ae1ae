/* SPDX-License-Identifier: MIT */
/*
 * perf_event's rings.  Each belongs to an idle event of its own, so it outlives the
 * rows that write into it, and all the threads on one CPU can share it.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_RING_H
#define PMUI_BACKEND_PERF_EVENT_RING_H

#include "backend/perf_event/group.h"
#include "backend/sampler.h"

#define PMUI_NO_EVENT UINT32_MAX

struct pmui_perf_member {
	uint64_t id;	   /* the kernel's */
	uint64_t period;   /* 0 for a companion */
	uint64_t previous; /* its value in the latest sample, unless it is inherited */
	uint32_t event;	   /* its place in the session's list, or PMUI_NO_EVENT */
};

/* What one group writes into a ring.  It lasts as long as the ring. */
struct pmui_perf_stream {
	struct pmui_perf_ring *ring;
	uint64_t sample_type;
	bool tells_losses;
	bool is_inherited;
	uint64_t lost;
	uint64_t throttled_at_ns;
	uint64_t throttled_ns;
	size_t nr_members;
	struct pmui_perf_member members[];
};

struct pmui_perf_ring {
	struct pmui_feed feed;
	struct pmui_area area;
	bool is_of_tasks; /* it holds task and mapping records, instead of samples */
	struct pmui_perf_stream **streams; /* in the order of their ids */
	size_t nr_streams;
	uint64_t lost_in_records;
	uint64_t scanned; /* throttling before this position is accounted for */
};

static inline struct pmu_loss pmui_perf_ring_loss(const struct pmui_perf_ring *ring, uint64_t lost)
{
	return ring->is_of_tasks ? (struct pmu_loss){ .tasks = lost } :
				   (struct pmu_loss){ .samples = lost };
}

/* Readies @attr to write into one of these rings. */
void pmui_perf_ring_prepare(struct perf_event_attr *attr);

/*
 * Sends the records of @group, whose events are @attrs, to the ring for its target.
 * @events gives each one's place in the list, or is NULL for a group that watches tasks.
 */
int pmui_perf_stream_open(struct pmui_perf_stream **stream, struct pmui_sampler *sampler,
			  const struct pmui_perf_group *group, const struct perf_event_attr *attrs,
			  const uint32_t *events);

/* After a read of its @group: brings its losses and throttling up to date. */
void pmui_perf_stream_update(struct pmui_perf_stream *stream, const struct pmui_perf_group *group);

/* record.c: the drain of struct pmui_feed_ops; the throttling in what it has yet to drain. */
int pmui_perf_ring_drain(struct pmui_feed *feed, uint64_t until_ns,
			 const struct pmui_visitor *visitor);
void pmui_perf_ring_scan(struct pmui_perf_ring *ring);

/* The registers that unwinding needs, as a sample_regs_user; 0 on an unknown architecture. */
#if defined(__x86_64__)
#define PMUI_PERF_REGISTERS UINT64_C(0xff01ff)
#elif defined(__aarch64__)
#define PMUI_PERF_REGISTERS UINT64_C(0x1ffffffff)
#else
#define PMUI_PERF_REGISTERS 0
#endif

#endif
