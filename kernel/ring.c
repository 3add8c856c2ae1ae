// SPDX-License-Identifier: GPL-2.0
/* The mapped rings that samples go into. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "ring.h"

static size_t area_size(unsigned int nr_rings, u32 size)
{
	return nr_rings * (PAGE_SIZE + size);
}

size_t perfmon_rings_footprint(unsigned int nr_rings, u32 size)
{
	return sizeof(struct perfmon_rings) + nr_rings * sizeof(struct perfmon_writer) +
	       area_size(nr_rings, size);
}

static void wake_pollers(struct irq_work *work)
{
	wake_up_all(&container_of(work, struct perfmon_rings, wake_work)->pollers);
}

struct perfmon_rings *perfmon_rings_create(unsigned int nr_rings, u32 size, u32 watermark)
{
	gfp_t gfp = GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN | __GFP_RETRY_MAYFAIL;
	struct perfmon_rings *rings = kvmalloc(struct_size(rings, writers, nr_rings), gfp);
	unsigned int i;

	if (!rings)
		return NULL;

	rings->area_size = area_size(nr_rings, size);
	if (rings->area_size >> PAGE_SHIFT < totalram_pages() / 2)
		rings->area = __vmalloc(rings->area_size, gfp);
	if (!rings->area) {
		kvfree(rings);
		return NULL;
	}
	init_waitqueue_head(&rings->pollers);
	init_irq_work(&rings->wake_work, wake_pollers);
	rings->nr_writers = nr_rings;
	for (i = 0; i < nr_rings; i++) {
		void *start = rings->area + area_size(i, size);

		rings->writers[i] = (struct perfmon_writer){
			.shared = start,
			.data = start + PAGE_SIZE,
			.size = size,
			.watermark = watermark,
			.rings = rings,
		};
	}
	return rings;
}

void perfmon_rings_free(struct perfmon_rings *rings)
{
	irq_work_sync(&rings->wake_work);
	vfree(rings->area);
	kvfree(rings);
}

/* The mapping holds the file, and so the rings.  It cannot grow, and so stays within them. */
static vm_fault_t rings_fault_in(struct vm_fault *fault)
{
	const struct perfmon_rings *rings = fault->vma->vm_private_data;

	fault->page =
		vmalloc_to_page(rings->area + ((fault->pgoff << PAGE_SHIFT) - PERFMON_MMAP_RINGS));
	get_page(fault->page);
	return 0;
}

static const struct vm_operations_struct rings_vm_ops = {
	.fault = rings_fault_in,
};

int perfmon_rings_map(struct perfmon_rings *rings, struct vm_area_struct *vma)
{
	if (vma->vm_end - vma->vm_start != rings->area_size || !(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (vma->vm_flags & VM_EXEC)
		return -EACCES;

	vm_flags_mod(vma, VM_DONTEXPAND | VM_DONTDUMP, VM_MAYEXEC);
	vma->vm_ops = &rings_vm_ops;
	vma->vm_private_data = rings;
	return 0;
}

__poll_t perfmon_rings_poll(struct perfmon_rings *rings, struct file *file, poll_table *table)
{
	struct perfmon_writer *writer;
	__poll_t events = 0;

	poll_wait(file, &rings->pollers, table);
	for (writer = rings->writers; writer < rings->writers + rings->nr_writers; writer++) {
		/* Pairs with perfmon_ring_commit(): we see its head, or it sees this. */
		smp_store_mb(writer->polled, true);
		if (perfmon_ring_used(writer) >= writer->watermark)
			events = EPOLLIN | EPOLLRDNORM;
	}
	return events;
}

void *perfmon_ring_reserve(struct perfmon_writer *writer, u32 size)
{
	u32 offset = writer->head & (writer->size - 1);
	u32 padding = offset + size > writer->size ? writer->size - offset : 0;
	struct perfmon_sample *record = writer->data + offset;

	if (unlikely(perfmon_ring_used(writer) > writer->size - size - padding)) {
		WRITE_ONCE(writer->shared->lost, ++writer->lost);
		return NULL;
	}
	if (likely(!padding))
		return record;

	record->size = padding;
	record->kind = PERFMON_RECORD_PADDING;
	WRITE_ONCE(writer->head, writer->head + padding);
	return writer->data;
}

void perfmon_ring_commit(struct perfmon_writer *writer, u32 size)
{
	WRITE_ONCE(writer->head, writer->head + size);
	/* Pairs with the reader's acquire: the record is whole. */
	smp_store_release(&writer->shared->head, writer->head);
	if (perfmon_ring_used(writer) < writer->watermark)
		return;

	/* Pairs with the barrier in perfmon_rings_poll(). */
	smp_mb();
	if (READ_ONCE(writer->polled)) {
		WRITE_ONCE(writer->polled, false);
		irq_work_queue(&writer->rings->wake_work);
	}
}
