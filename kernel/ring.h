/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_RING_H
#define PERFMON_RING_H

#include <linux/cache.h>
#include <linux/irq_work.h>
#include <linux/mm_types.h>
#include <linux/poll.h>

#include "core.h"

/*
 * The kernel's side of one ring.  It has one writer at a time, which may be an
 * NMI.  The reader can change all that is mapped, so only the tail is ever read
 * back, and that decides only whether there is room.
 */
struct perfmon_writer {
	struct perfmon_ring *shared;
	void *data;
	u64 head;
	u64 lost;
	u64 throttles;
	u64 missed;
	u32 size;
	u32 watermark;
	bool polled; /* someone wants waking at the watermark */
	struct perfmon_rings *rings;

	/* The throttle: how many more samples may be taken before @window_end. */
	u32 budget;
	u64 window_end;
} ____cacheline_aligned;

struct perfmon_rings {
	void *area;
	size_t area_size;
	wait_queue_head_t pollers;
	struct irq_work wake_work;
	unsigned int nr_writers;
	struct perfmon_writer writers[];
};

/* The memory that such rings take. */
size_t perfmon_rings_footprint(unsigned int nr_rings, u32 size);
struct perfmon_rings *perfmon_rings_create(unsigned int nr_rings, u32 size, u32 watermark);
/* Once nothing writes to them, and they are unmapped. */
void perfmon_rings_free(struct perfmon_rings *rings);

int perfmon_rings_map(struct perfmon_rings *rings, struct vm_area_struct *vma);
__poll_t perfmon_rings_poll(struct perfmon_rings *rings, struct file *file, poll_table *table);

/* Room for a record of up to @size bytes, in one piece; or NULL, and the record is lost. */
void *perfmon_ring_reserve(struct perfmon_writer *writer, u32 size);
void perfmon_ring_commit(struct perfmon_writer *writer, u32 size);

static inline u64 perfmon_ring_used(const struct perfmon_writer *writer)
{
	/* Pairs with the reader's release: it has finished with what we overwrite. */
	return READ_ONCE(writer->head) - smp_load_acquire(&writer->shared->tail);
}

static inline bool perfmon_ring_is_crowded(const struct perfmon_writer *writer)
{
	return perfmon_ring_used(writer) > writer->size / 2;
}

#endif
