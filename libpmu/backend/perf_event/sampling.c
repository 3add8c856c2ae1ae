// SPDX-License-Identifier: MIT
#include "backend/perf_event/error.h"
#include "backend/perf_event/ring.h"
#include "backend/perf_event/sampling.h"
#include "base/error.h"

#define MODULE_FIX "only the perfmon module can, for hardware events"

static bool can_read_companions(const struct pmui_request *request)
{
	const struct pmui_target self = { .cpu = -1, .flags = PMU_SESSION_INHERIT };
	struct perf_event_attr attr = pmui_perf_dummy;

	attr.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID;
	if (!(request->target.flags & PMU_SESSION_INHERIT) ||
	    pmui_perf_try_alone(&attr, &self) != -EINVAL)
		return true;
	pmui_sampler_note(request->sampler,
			  "samples carry no counts of the other events: before Linux 6.12, "
			  "perf_event cannot read them while it follows new threads");
	return false;
}

int pmui_perf_sampling_prepare(struct perf_event_attr *common, const struct pmui_request *request,
			       bool has_companions)
{
	struct pmu_sampling *settings = &request->sampler->settings;

	pmui_perf_ring_prepare(common);
	if (has_companions && can_read_companions(request))
		common->sample_type |= PERF_SAMPLE_READ;
	if (settings->flags & PMU_SAMPLING_CHAINS)
		common->sample_type |= PERF_SAMPLE_CALLCHAIN;
	if (settings->flags & PMU_SAMPLING_STACKS && PMUI_PERF_REGISTERS) {
		common->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		common->sample_regs_user = PMUI_PERF_REGISTERS;
		common->sample_stack_user = settings->stack_size;
	}
	if (!(settings->flags & PMU_SAMPLING_BLOCK))
		return 0;
	settings->flags &= ~PMU_SAMPLING_BLOCK;
	return pmui_sampler_lacks(
		request->sampler,
		"perf_event cannot make a thread wait for room in a ring; " MODULE_FIX);
}

/* With PERF_SAMPLE_PERIOD, a software event would be sampled each time that it happens. */
int pmui_perf_sampling_set_period(struct perf_event_attr *attr, const struct pmui_request *request,
				  const struct pmui_event *event)
{
	attr->sample_period = event->period;
	attr->exclude_callchain_kernel = attr->exclude_kernel;
	if (!event->random_mask)
		return 0;
	return pmui_sampler_lacks(request->sampler,
				  "perf_event cannot vary a period at random; " MODULE_FIX);
}

int pmui_perf_sampling_fail(int err, const struct perf_event_attr *attr,
			    const struct pmui_target *target)
{
	struct perf_event_attr other = *attr;

	if (!attr->sample_period || !pmui_perf_is_unsupported(err))
		return pmui_perf_fail(err, attr, target);
	other.sample_period = INT32_MAX & ~0xff;
	if (!pmui_perf_try_alone(&other, target))
		return pmui_fail(-EDOM, "the PMU refuses a period of %llu; choose a longer one",
				 attr->sample_period);
	other.sample_period = other.sample_type = 0;
	if (!pmui_perf_try_alone(&other, target))
		return pmui_fail(-EOPNOTSUPP, "its PMU can count it but not sample it; "
					      "sample another event, such as cpu-clock");
	return pmui_perf_fail(err, attr, target);
}
