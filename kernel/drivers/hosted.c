// SPDX-License-Identifier: GPL-2.0
/*
 * The hosted driver touches no register.  The kernel's own PMU driver encodes,
 * places and reads each event, with all its constraints and errata.
 */
#include "drivers/arch.h"

/* Perf encodes it, in an event that is never enabled. */
static int hosted_encode(const struct perfmon_core_type *type, unsigned int cpu,
			 const struct perfmon_pmc *pmc, u64 *config)
{
	struct perf_event_attr attr = {
		.type = type->pmu->type,
		.config = pmc->event,
		.disabled = 1,
		.exclude_user = !(pmc->levels & PERFMON_LEVEL_USER),
		.exclude_kernel = !(pmc->levels & PERFMON_LEVEL_KERNEL),
		.exclude_hv = !(pmc->levels & PERFMON_LEVEL_KERNEL),
	};
	struct perf_event *template;

	if (cpu >= nr_cpu_ids)
		return -EOPNOTSUPP;

	template = perfmon_event_create(&attr, cpu, NULL);
	if (IS_ERR(template))
		return PTR_ERR(template) == -ENOMEM ? -ENOMEM : -EOPNOTSUPP;

	*config = perfmon_arch_config(template);
	perf_event_release_kernel(template);
	return *config == PERFMON_NO_CONFIG ? -EOPNOTSUPP : 0;
}

static __always_inline u64 hosted_read(struct perf_event *event)
{
	event->pmu->read(event);
	return local64_read(&event->count);
}

/*
 * x86 moves and starts its events only when the PMU is enabled.  The bracket
 * does not nest, but perf holds its own only with interrupts off, as we do.
 */
static noinline int hosted_retarget(struct perf_event *event, u64 config)
{
	struct pmu *pmu = event->pmu;
	int err;

	pmu->pmu_disable(pmu);
	err = perfmon_arch_replace(event, config);
	pmu->pmu_enable(pmu);

	return err;
}

static bool hosted_restore(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	return perfmon_slots_restore(first, end, hosted_read, hosted_retarget);
}

static bool hosted_save(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	return perfmon_slots_save(first, end, hosted_read);
}

const struct perfmon_driver perfmon_hosted_driver = {
	.name = "hosted",
	.is_exposed = true, /* on x86, through rdpmc */
	.encode = hosted_encode,
	.retarget = hosted_retarget,
	.restore = hosted_restore,
	.save = hosted_save,
};
