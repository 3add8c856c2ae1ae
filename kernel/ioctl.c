// SPDX-License-Identifier: GPL-2.0
/* The ioctls: moves their arguments across the boundary, as include/uapi/perfmon.h describes. */
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "ioctl.h"
#include "page.h"
#include "percpu.h"
#include "pmd.h"
#include "self.h"
#include "selftest.h"
#include "thread.h"
#include "topology.h"

/* The sizes of the first release, which every later one accepts. */
#define INFO_SIZE_V1	 offsetofend(struct perfmon_info, obstacle)
#define PMU_SIZE_V1	 offsetofend(struct perfmon_pmu, model)
#define LOAD_SIZE_V1	 offsetofend(struct perfmon_load, switch_ns)
#define VECTOR_SIZE_V1	 offsetofend(struct perfmon_vector, nr_entries)
#define PMC_SIZE_V1	 offsetofend(struct perfmon_pmc, reserved)
#define PMD_SIZE_V1	 offsetofend(struct perfmon_pmd, losses)
#define SAMPLING_SIZE_V1 offsetofend(struct perfmon_sampling, reserved)
#define PERIOD_SIZE_V1	 offsetofend(struct perfmon_period, events)

static int check_size(u32 size, size_t min_size)
{
	if (size < min_size)
		return -EINVAL;

	return size > PAGE_SIZE ? -E2BIG : 0;
}

/* For a structure that opens with its size.  Returns that size. */
static int copy_sized_in(void *to, size_t size, size_t min_size, const void __user *from)
{
	u32 user_size;
	int err;

	if (get_user(user_size, (const u32 __user *)from))
		return -EFAULT;

	err = check_size(user_size, min_size) ?: copy_struct_from_user(to, size, from, user_size);
	return err ?: (int)user_size;
}

static int copy_in(void *to, const void __user *from, size_t size)
{
	return copy_from_user(to, from, size) ? -EFAULT : 0;
}

static int copy_out(void __user *to, size_t user_size, const void *from, size_t size)
{
	return copy_to_user(to, from, min(size, user_size)) ? -EFAULT : 0;
}

static const struct perfmon_target_ops *find_target(u32 kind)
{
	switch (kind) {
	case PERFMON_TARGET_THREAD:
		return &perfmon_thread_target;
	case PERFMON_TARGET_CPU:
		return &perfmon_cpu_target;
	default:
		return NULL;
	}
}

static int ioctl_get_info(void __user *arg)
{
	struct perfmon_info info;
	int size = copy_sized_in(&info, sizeof(info), INFO_SIZE_V1, arg);

	if (size < 0)
		return size;
	if (info.flags)
		return -EINVAL;

	info = (struct perfmon_info){
		.size = size,
		.abi_version = PERFMON_ABI_VERSION,
		.nr_core_types = perfmon_nr_core_types(),
		.max_sets = PERFMON_MAX_SETS,
		.max_entries = PERFMON_MAX_ENTRIES,
	};
	strscpy(info.driver, perfmon_driver.name, sizeof(info.driver));
	perfmon_selftest_retry();
	perfmon_obstacle(info.obstacle, sizeof(info.obstacle));
	return copy_out(arg, size, &info, sizeof(info));
}

static int ioctl_get_pmu(const struct perfmon_context *context, void __user *arg)
{
	struct perfmon_pmu pmu;
	int size = copy_sized_in(&pmu, sizeof(pmu), PMU_SIZE_V1, arg);

	if (size < 0)
		return size;
	if (pmu.flags || !find_target(pmu.target_kind))
		return -EINVAL;

	pmu = (struct perfmon_pmu){
		.size = size,
		.target_kind = pmu.target_kind,
		.target = pmu.target,
	};
	return find_target(pmu.target_kind)->describe(&context->access, &pmu) ?:
		       copy_out(arg, size, &pmu, sizeof(pmu));
}

/* A vector's entries, copied whole before any of them takes effect. */
struct entries {
	struct perfmon_vector vector;
	size_t entry_size; /* ours */
	void *data;
	struct perfmon_pmd few[8]; /* spares the usual read an allocation */
};

static void __user *user_entry(const struct entries *entries, size_t index)
{
	return u64_to_user_ptr(entries->vector.entries + index * entries->vector.entry_size);
}

static int copy_entries_in(struct entries *entries)
{
	size_t i, size = entries->entry_size, count = entries->vector.nr_entries;
	int err = 0;

	if (likely(entries->vector.entry_size == size))
		return copy_in(entries->data, user_entry(entries, 0), count * size);

	for (i = 0; i < count && !err; i++)
		err = copy_struct_from_user(entries->data + i * size, size, user_entry(entries, i),
					    entries->vector.entry_size);
	return err;
}

static int copy_entries_out(const struct entries *entries)
{
	size_t i, size = entries->entry_size, count = entries->vector.nr_entries;
	int err = 0;

	if (likely(entries->vector.entry_size == size))
		return copy_out(user_entry(entries, 0), count * size, entries->data, count * size);

	for (i = 0; i < count && !err; i++)
		err = copy_out(user_entry(entries, i), entries->vector.entry_size,
			       entries->data + i * size, size);
	return err;
}

/* Those of entries->vector.  Call put_entries() whether or not this succeeds. */
static __always_inline int fetch_entries(struct entries *entries, size_t size, size_t min_size)
{
	const struct perfmon_vector *vector = &entries->vector;
	int err;

	entries->entry_size = size;
	entries->data = entries->few;
	if (vector->flags || !vector->nr_entries)
		return -EINVAL;
	if (vector->nr_entries > PERFMON_MAX_ENTRIES)
		return -E2BIG;

	err = check_size(vector->entry_size, min_size);
	if (err)
		return err;

	if (vector->nr_entries * size > sizeof(entries->few))
		entries->data = kvmalloc_array(vector->nr_entries, size, GFP_KERNEL_ACCOUNT);

	return entries->data ? copy_entries_in(entries) : -ENOMEM;
}

/* Likewise, for the vector at @arg. */
static int get_entries(struct entries *entries, size_t size, size_t min_size, void __user *arg)
{
	int err = copy_sized_in(&entries->vector, sizeof(entries->vector), VECTOR_SIZE_V1, arg);

	entries->data = entries->few;
	return err < 0 ? err : fetch_entries(entries, size, min_size);
}

static void put_entries(struct entries *entries)
{
	if (entries->data != entries->few)
		kvfree(entries->data);
}

static int ioctl_write_pmcs(struct perfmon_context *context, void __user *arg)
{
	struct entries pmcs;
	int err = get_entries(&pmcs, sizeof(struct perfmon_pmc), PMC_SIZE_V1, arg);

	if (!err)
		err = perfmon_context_write_pmcs(context, pmcs.data, pmcs.vector.nr_entries);
	put_entries(&pmcs);
	return err;
}

static int ioctl_write_pmds(struct perfmon_context *context, void __user *arg)
{
	struct entries pmds;
	int err = get_entries(&pmds, sizeof(struct perfmon_pmd), PMD_SIZE_V1, arg);

	if (!err)
		err = perfmon_write_pmds(context, pmds.data, pmds.vector.nr_entries);
	put_entries(&pmds);
	return err;
}

static int ioctl_read_pmds(struct perfmon_context *context, void __user *arg)
{
	struct entries pmds;
	int err = get_entries(&pmds, sizeof(struct perfmon_pmd), PMD_SIZE_V1, arg);

	if (!err)
		err = perfmon_read_pmds(context, pmds.data, pmds.vector.nr_entries);
	if (!err)
		err = copy_entries_out(&pmds);
	put_entries(&pmds);
	return err;
}

static noinline int ioctl_sample(struct perfmon_context *context,
				 struct perfmon_sampling __user *arg)
{
	struct perfmon_sampling request;
	int err = copy_sized_in(&request, sizeof(request), SAMPLING_SIZE_V1, arg);
	struct entries periods;

	if (err < 0)
		return err;

	periods.vector = (struct perfmon_vector){
		.entries = request.periods,
		.entry_size = request.period_size,
		.nr_entries = request.nr_periods,
	};
	err = fetch_entries(&periods, sizeof(struct perfmon_period), PERIOD_SIZE_V1);
	/* First, since what follows cannot be undone. */
	if (!err)
		err = put_user(perfmon_sampling_nr_rings(&request), &arg->nr_rings);
	if (!err)
		err = perfmon_context_sample(context, &request, periods.data);
	put_entries(&periods);
	return err;
}

static int ioctl_load(struct perfmon_context *context, void __user *arg)
{
	struct perfmon_load request;
	int size = copy_sized_in(&request, sizeof(request), LOAD_SIZE_V1, arg);

	if (size < 0)
		return size;
	if (!find_target(request.target_kind))
		return -EINVAL;

	perfmon_selftest_retry();
	return perfmon_obstacle(NULL, 0) ?:
		       perfmon_context_load(context, find_target(request.target_kind), &request);
}

static int dispatch(struct perfmon_context *context, unsigned int command, void __user *arg)
{
	switch (command) {
	case PERFMON_IOC_GET_INFO:
		return ioctl_get_info(arg);
	case PERFMON_IOC_GET_PMU:
		return ioctl_get_pmu(context, arg);
	case PERFMON_IOC_WRITE_PMCS:
		return ioctl_write_pmcs(context, arg);
	case PERFMON_IOC_WRITE_PMDS:
		return ioctl_write_pmds(context, arg);
	case PERFMON_IOC_READ_PMDS:
		return ioctl_read_pmds(context, arg);
	case PERFMON_IOC_SAMPLE:
		return ioctl_sample(context, arg);
	case PERFMON_IOC_LOAD:
		return ioctl_load(context, arg);
	case PERFMON_IOC_UNLOAD:
		return arg ? -EINVAL : perfmon_context_unload(context);
	case PERFMON_IOC_START:
		return arg ? -EINVAL : perfmon_context_set_started(context, true);
	case PERFMON_IOC_STOP:
		return arg ? -EINVAL : perfmon_context_set_started(context, false);
	default:
		return -ENOTTY;
	}
}

/* Not inlined, so that the short cuts are spared its stack frame. */
static noinline long locked_ioctl(struct perfmon_context *context, unsigned int command,
				  unsigned long arg)
{
	int err = mutex_lock_killable(&context->mutex);

	if (err)
		return err;

	err = dispatch(context, command, (void __user *)arg);
	mutex_unlock(&context->mutex);
	perfmon_pages_refresh_own();
	return err;
}

static bool is_read_self(unsigned int command)
{
	return (command & ~IOCSIZE_MASK) == (PERFMON_IOC_READ_SELF(0) & ~IOCSIZE_MASK);
}

long perfmon_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct perfmon_context *context = file->private_data;

	if (is_read_self(command))
		return perfmon_self_read(context, (u64 __user *)arg, _IOC_SIZE(command));

	if ((command == PERFMON_IOC_START || command == PERFMON_IOC_STOP) && !arg &&
	    !perfmon_self_set_started(context, command == PERFMON_IOC_START))
		return 0;

	return locked_ioctl(context, command, arg);
}
