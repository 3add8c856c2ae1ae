// SPDX-License-Identifier: GPL-2.0
/*
 * The mapped page, with which a thread reads its counters in user mode.
 *
 * A reader ties a page to its thread by a preempt notifier of its own, so
 * contexts without a page pay nothing.  Three rules keep it safe.
 *
 * The page is written with interrupts off, by the thread's own CPU or else by a
 * visit, and so never while the thread is in user mode.  It needs no lock and
 * no barrier.
 *
 * A reader holds no pointer to a virtual PMU.  It looks among the CPU's
 * residents each time, so loading and unloading need not know of it.
 *
 * The thread may have been interrupted just before it reads a counter, so its
 * access lasts, whatever becomes of the context, until it can have no page to
 * read.  Perf takes that access away whenever it touches the PMU, and may move
 * the counters too; see perfmon_pages_refresh().
 *
 * The notifier is unlinked by the thread's own exec or exit probe, or else by a
 * visit, and the two cannot meet.  Only perfmon_page_free() frees a reader.
 */
#include <linux/mm.h>
#include <linux/preempt.h>
#include <linux/sched/clock.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "compat.h"
#include "page.h"
#include "task.h"
#include "topology.h"

struct perfmon_reader {
	struct preempt_notifier notifier;      /* unhashed once the thread has let go */
	struct hlist_node running;	       /* on its CPU's list, while the thread runs */
	const struct perfmon_context *context; /* only compared */
	struct task_struct *task;
	struct perfmon_page *page;
	u64 readable; /* the counters that every core type has, as page numbers them */
	u64 clock_mult;
};

#define READER_FOOTPRINT (sizeof(struct perfmon_reader) + PAGE_SIZE)

/* Each interrupt and switch rewrites all of a thread's pages, with interrupts off. */
#define MAX_READERS_PER_THREAD 64

DEFINE_PER_CPU(struct hlist_head, perfmon_running_readers);

/* As of the last save, which is all there is to say while it is stopped. */
static void describe_tally(struct perfmon_page *page, const struct perfmon_vpmu *vpmu)
{
	unsigned int i, nr_counters = vpmu->program->nr_counters;

	for (i = 0; i < nr_counters; i++) {
		page->counts[i].base = perfmon_vpmu_total(vpmu, i);
		page->counts[i].start = 0;
		page->counts[i].counter = PERFMON_PAGE_STOPPED;
	}
	page->enabled_ns = perfmon_vpmu_total_ns(vpmu);
	page->clock_mult = 0;
	page->nr_counts = nr_counters;
}

static void publish(const struct perfmon_reader *reader)
{
	const struct perfmon_vpmu *vpmu = perfmon_vpmu_resident(reader->context);
	struct perfmon_page *page = reader->page;

	page->sequence++;
	page->nr_counts = 0;
	if (!vpmu || !perfmon_vpmu_is_plain(vpmu))
		return;

	describe_tally(page, vpmu);
	if (!vpmu->live)
		return;

	/* Before the driver reads its clock, so the page's time can only lag behind ours. */
	page->enabled_ns += local_clock() - vpmu->since;
	page->clock_mult = reader->clock_mult;
	/* A plain virtual PMU has a binding for each counter, in order. */
	if (!perfmon_driver.user->locate(vpmu->bindings, vpmu->bindings_end, reader->readable,
					 page))
		page->nr_counts = 0;
}

void __perfmon_pages_refresh(void)
{
	struct perfmon_reader *reader;

	lockdep_assert_irqs_disabled();

	hlist_for_each_entry(reader, this_cpu_ptr(&perfmon_running_readers), running)
		publish(reader);
	perfmon_driver.user->set_access(true);
}

static void reader_switched_in(struct preempt_notifier *notifier, int cpu)
{
	struct perfmon_reader *reader = container_of(notifier, struct perfmon_reader, notifier);
	unsigned long flags;

	local_irq_save(flags);
	hlist_add_head(&reader->running, this_cpu_ptr(&perfmon_running_readers));
	publish(reader);
	perfmon_driver.user->set_access(true);
	local_irq_restore(flags);
}

/* Perf has yet to switch in the next task, and so will grant whatever that one is due. */
static void reader_switched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
	__hlist_del(&container_of(notifier, struct perfmon_reader, notifier)->running);
	perfmon_driver.user->set_access(false);
}

static struct preempt_ops reader_ops = {
	.sched_in = reader_switched_in,
	.sched_out = reader_switched_out,
};

/* Last, since all others are added first: our virtual PMUs and KVM must have switched. */
static int visit_to_link(struct task_struct *task, void *data)
{
	struct hlist_node *last = task->preempt_notifiers.first;
	struct perfmon_reader *reader = data;

	while (last && last->next)
		last = last->next;
	if (last)
		hlist_add_behind(&reader->notifier.link, last);
	else
		hlist_add_head(&reader->notifier.link, &task->preempt_notifiers);

	hlist_add_head(&reader->running, this_cpu_ptr(&perfmon_running_readers));
	/* All of them: a lack of access may be the only sign that another page is stale. */
	__perfmon_pages_refresh();
	return 0;
}

/* The thread may be reading events of perf's too, so let perf decide what access is left. */
static void return_access_to_perf(void)
{
	struct pmu *pmu;
	unsigned int i;

	perfmon_driver.user->set_access(false);
	/* Each PMU ignores the call on a CPU that is not its own. */
	for (i = 0; i < perfmon_nr_core_types(); i++) {
		pmu = perfmon_core_type(i)->pmu;
		pmu->pmu_disable(pmu);
		pmu->pmu_enable(pmu);
	}
}

static void unlink_reader(struct perfmon_reader *reader)
{
	hlist_del_init(&reader->notifier.link);
	reader->page->sequence++;
	reader->page->nr_counts = 0;
	if (reader->task == current)
		__hlist_del(&reader->running);
}

static int visit_to_unlink(struct task_struct *task, void *data)
{
	struct perfmon_reader *reader = data;

	if (hlist_unhashed(&reader->notifier.link))
		return 0;

	unlink_reader(reader);
	if (task == current) {
		return_access_to_perf();
		perfmon_pages_refresh();
	}
	return 0;
}

void perfmon_pages_abandon(void)
{
	struct hlist_head *readers = this_cpu_ptr(&perfmon_running_readers);
	unsigned long flags;

	if (hlist_empty(readers))
		return;

	local_irq_save(flags);
	while (!hlist_empty(readers))
		unlink_reader(hlist_entry(readers->first, struct perfmon_reader, running));
	return_access_to_perf();
	local_irq_restore(flags);
}

/* The thread may move between finding a counter's number and reading it. */
static u64 readable_counters(void)
{
	u64 common = PERFMON_GENERAL_REGS;
	unsigned int i;

	for (i = 0; i < perfmon_nr_core_types(); i++)
		common &= perfmon_core_type(i)->implemented;

	return common | BIT_ULL(PERFMON_PAGE_CYCLES);
}

static void free_reader(struct perfmon_context *context, struct perfmon_reader *reader)
{
	if (reader) {
		put_task_struct(reader->task);
		free_page((unsigned long)reader->page);
		kfree(reader);
	}
	perfmon_access_uncharge(&context->access, READER_FOOTPRINT);
}

static struct perfmon_reader *alloc_reader(struct perfmon_context *context)
{
	int err = perfmon_access_charge(&context->access, READER_FOOTPRINT);
	struct perfmon_reader *reader;

	if (err)
		return ERR_PTR(err);

	reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);
	if (reader) {
		reader->task = get_task_struct(current);
		reader->page = (void *)get_zeroed_page(GFP_KERNEL_ACCOUNT);
	}
	if (!reader || !reader->page) {
		free_reader(context, reader);
		return ERR_PTR(-ENOMEM);
	}
	preempt_notifier_init(&reader->notifier, &reader_ops);
	reader->context = context;
	reader->readable = readable_counters();
	reader->clock_mult = perfmon_driver.user->clock_mult();
	return reader;
}

/* The mapping holds the file, and so the reader. */
static vm_fault_t page_fault_in(struct vm_fault *fault)
{
	const struct perfmon_reader *reader = fault->vma->vm_private_data;

	fault->page = virt_to_page(reader->page);
	get_page(fault->page);
	return 0;
}

static const struct vm_operations_struct page_vm_ops = {
	.fault = page_fault_in,
};

/* Only current adds to its own, so the number cannot grow behind its back. */
static unsigned int nr_own_readers(void)
{
	struct perfmon_reader *reader;
	unsigned int count = 0;

	local_irq_disable();
	hlist_for_each_entry(reader, this_cpu_ptr(&perfmon_running_readers), running)
		count++;
	local_irq_enable();

	return count;
}

static int check_mapping(struct vm_area_struct *vma)
{
	if (vma_pages(vma) != 1 || !(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EACCES;
	if (!perfmon_access_user_reads())
		return -EPERM;
	if (!perfmon_driver.user || !perfmon_driver.user->is_possible())
		return -EOPNOTSUPP;
	if (nr_own_readers() >= MAX_READERS_PER_THREAD)
		return -EMFILE;

	return perfmon_common_counters() ? 0 : -ENODEV;
}

int perfmon_page_map(struct perfmon_context *context, struct vm_area_struct *vma)
{
	struct perfmon_reader *reader;
	int err = check_mapping(vma);

	if (err)
		return err;

	reader = alloc_reader(context);
	if (IS_ERR(reader))
		return PTR_ERR(reader);

	/* Processes that share the descriptor do not share an mmap_lock. */
	if (cmpxchg(&context->reader, NULL, reader)) {
		free_reader(context, reader);
		return -EBUSY;
	}
	vm_flags_mod(vma, VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE | VM_MAYEXEC);
	vma->vm_ops = &page_vm_ops;
	vma->vm_private_data = reader;
	return perfmon_task_visit(current, visit_to_link, reader);
}

void perfmon_page_free(struct perfmon_context *context)
{
	struct perfmon_reader *reader = context->reader;

	if (!reader)
		return;

	perfmon_task_visit(reader->task, visit_to_unlink, reader);
	free_reader(context, reader);
}
