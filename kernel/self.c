// SPDX-License-Identifier: GPL-2.0
/*
 * Short cuts for a thread that counts itself: no mutex, no walk and no IPI.
 *
 * They find the context's only member among this CPU's residents, with
 * interrupts off.  That keeps the member, and so the program: an unload must
 * first visit the thread, and no visit catches one that runs in the kernel.
 */
#include <linux/uaccess.h>

#include "compat.h"
#include "page.h"
#include "self.h"

/*
 * If another thread starts or stops the context meanwhile, the later write of
 * `started` wins, and each writer's own sync acts on whatever it then finds.
 */
long perfmon_self_set_started(const struct perfmon_context *context, bool started)
{
	struct perfmon_vpmu *vpmu;
	long err = -EREMOTE;

	local_irq_disable();
	vpmu = perfmon_vpmu_resident(context);
	if (likely(vpmu && vpmu->alone)) {
		WRITE_ONCE(vpmu->start_on_exec, false);
		WRITE_ONCE(vpmu->started, started);
		perfmon_vpmu_update(vpmu);
		perfmon_pages_refresh();
		err = 0;
	}
	local_irq_enable();

	return err;
}

static __always_inline long take_totals(struct perfmon_vpmu *vpmu, u64 *totals, size_t size)
{
	unsigned int i, nr_counters;

	if (unlikely(!vpmu))
		return -EREMOTE;

	/* First, since this is what notices a loss. */
	perfmon_vpmu_update(vpmu);
	if (unlikely(!perfmon_vpmu_is_plain(vpmu)))
		return -EREMOTE;

	/* A plain program has one set, so its counters fit in @totals. */
	nr_counters = vpmu->program->nr_counters;
	if (unlikely(size != (1 + nr_counters) * sizeof(u64)))
		return -EINVAL;

	totals[0] = perfmon_vpmu_total_ns(vpmu);
	for (i = 0; i < nr_counters; i++)
		totals[1 + i] = perfmon_vpmu_total(vpmu, i);
	return 0;
}

long perfmon_self_read(const struct perfmon_context *context, u64 __user *result, size_t size)
{
	u64 totals[1 + PERFMON_NR_REGS] __uninitialized;
	unsigned int i;
	long err;

	local_irq_disable();
	err = take_totals(perfmon_vpmu_resident(context), totals, size);
	perfmon_pages_refresh();
	local_irq_enable();
	if (err)
		return err;

	/* For so few words, copy_to_user()'s checks would cost more than all the rest. */
	if (!user_write_access_begin(result, size))
		return -EFAULT;
	for (i = 0; i < size / sizeof(u64); i++)
		unsafe_put_user(totals[i], &result[i], fault);
	user_write_access_end();
	return 0;

fault:
	user_write_access_end();
	return -EFAULT;
}
