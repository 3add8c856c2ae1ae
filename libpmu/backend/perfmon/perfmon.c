// SPDX-License-Identifier: MIT
/* Counting through perfmon.ko.  An instance is one context, read with one ioctl. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "backend/page.h"
#include "backend/perfmon/device.h"
#include "backend/perfmon/ring.h"
#include "backend/register.h"
#include "backend/syscall.h"
#include "base/error.h"

/* Every release of the module takes a vector this long. */
#define MAX_VECTOR 1024

#define X86_INSTRUCTIONS 0xc0

struct destination {
	struct pmui_reading *reading;
	bool counted; /* otherwise its PMD is another's, and only tells the time */
};

struct context {
	struct pmui_instance instance;
	int fd;
	bool suits_taps;
	struct pmui_page page;
	struct pmui_rings *rings; /* NULL unless it samples */
	/* A PMD for each event on each core type, and where its reading goes. */
	size_t nr_pmds;
	size_t pmds_per_event;
	struct perfmon_pmd *pmds;
	struct destination *destinations;
	/* Each of our core types as a mask of the module's, which has its own numbers. */
	uint32_t type_masks[PMUI_MAX_CORE_TYPES];
};

static struct context *to_context(struct pmui_instance *instance)
{
	return (struct context *)instance;
}

static bool is_plain(const struct pmui_encoding *encoding)
{
	const uint64_t counters = PMUI_FIXED_COUNTER(3) - 1;

	return encoding->is_number && !encoding->demand.pair && !encoding->demand.extra_regs &&
	       encoding->demand.counters & counters;
}

static bool perfmon_takes(const struct pmui_event *event)
{
	for (size_t type = 0; type < PMUI_MAX_CORE_TYPES; type++)
		if (event->encodings[type].valid && !is_plain(&event->encodings[type]))
			return false;
	return pmui_event_is_hardware(event);
}

static int vector_ioctl(int fd, unsigned long command, void *entries, size_t size, size_t nr)
{
	struct perfmon_vector vector = {
		.size = sizeof(vector),
		.entries = (uintptr_t)entries,
		.entry_size = size,
		.nr_entries = nr,
	};

	return ioctl(fd, command, &vector) ? -errno : 0;
}

static int map_core_type(struct context *context, const struct pmui_topology *topology, size_t type)
{
	struct perfmon_pmu pmu;

	pmui_cpus_for_each(cpu, &topology->types[type].cpus) {
		int err = pmui_perfmon_get_pmu(context->fd, &(struct pmui_target){ .cpu = cpu },
					       &pmu);

		if (!err)
			context->type_masks[type] |= 1U << pmu.core_type;
		else if (err != -ENXIO)
			return err;
	}
	return 0;
}

/* A lone core type keeps the mask 0, which means all of the module's. */
static int map_core_types(struct context *context, const struct pmui_topology *topology)
{
	int err = 0;

	for (size_t type = 0; !err && topology->nr_types > 1 && type < topology->nr_types; type++)
		err = map_core_type(context, topology, type);
	return err;
}

/* A type that has no CPU online cannot be programmed, yet may come back. */
static bool is_mapped(const struct context *context, const struct pmui_request *request,
		      size_t type)
{
	return context->type_masks[type] || request->topology->nr_types == 1;
}

static int write_pmc(struct context *context, const struct pmui_item *item, size_t type)
{
	const struct pmui_event *event = item->event;
	struct perfmon_pmc pmc = {
		.set = item->placement.set,
		.reg = item->placement.counter[type],
		.core_types = context->type_masks[type],
		.levels = (event->levels & PMU_LEVEL_USER ? PERFMON_LEVEL_USER : 0) |
			  (event->levels & PMU_LEVEL_KERNEL ? PERFMON_LEVEL_KERNEL : 0),
		.event = event->encodings[type].config[0],
	};

	if (pmc.reg == PMUI_NO_COUNTER)
		return -EOPNOTSUPP;
	return vector_ioctl(context->fd, PERFMON_IOC_WRITE_PMCS, &pmc, sizeof(pmc), 1);
}

static int add_pmd(struct context *context, const struct pmui_request *request,
		   const struct pmui_item *item, size_t type)
{
	int err = is_mapped(context, request, type) ? write_pmc(context, item, type) : -EOPNOTSUPP;

	/* Only Arm's PMU says which events it lacks.  Elsewhere a refusal is the module's own. */
	if ((err == -EOPNOTSUPP || err == -EINVAL) && item->event->encodings[type].valid &&
	    !request->topology->types[type].is_pmuv3)
		return pmui_fail(PMUI_NOT_TAKEN, "the module does not take this event");
	if (err && err != -EOPNOTSUPP)
		return pmui_perfmon_fail(err, &request->target);

	context->destinations[context->nr_pmds] = (struct destination){ &item->readings[type],
									!err };
	context->pmds[context->nr_pmds++] = (struct perfmon_pmd){
		.set = item->placement.set,
		.reg = item->placement.counter[type],
		.core_types = context->type_masks[type],
	};
	return 0;
}

/*
 * Where an event does not count, any register tells the time on that core type.
 * A CPU that lacks every event counts one that all have, for that purpose.
 */
static int lend_registers(struct context *context, const struct pmui_request *request)
{
	struct perfmon_pmc lender = {
		.levels = PERFMON_LEVEL_USER,
		.event = request->topology->types->is_pmuv3 ? PMUI_PMUV3_CPU_CYCLES :
							      X86_INSTRUCTIONS,
	};
	bool found = false;

	for (size_t i = 0; !found && i < context->nr_pmds; i++) {
		found = context->destinations[i].counted;
		lender.set = found ? context->pmds[i].set : 0;
		lender.reg = found ? context->pmds[i].reg : 0;
	}
	for (size_t i = 0; i < context->nr_pmds; i++) {
		if (!context->destinations[i].counted) {
			context->pmds[i].set = lender.set;
			context->pmds[i].reg = lender.reg;
		}
	}
	if (!found && vector_ioctl(context->fd, PERFMON_IOC_WRITE_PMCS, &lender, sizeof(lender), 1))
		return pmui_fail_system(-errno, "program a counter");
	return 0;
}

/* One core type that takes the event is enough: the readings will show which do not. */
static int add_item(struct context *context, const struct pmui_request *request,
		    const struct pmui_item *item)
{
	bool expected = false, counted = false;

	for (size_t type = 0; type < request->topology->nr_types; type++) {
		int err;

		if (!pmui_target_meets(&request->target, &request->topology->types[type]))
			continue;
		err = add_pmd(context, request, item, type);
		if (err)
			return err;
		expected |= item->event->encodings[type].valid;
		counted |= context->destinations[context->nr_pmds - 1].counted;
	}
	if (expected && !counted && (request->target.cpu < 0 || request->topology->nr_types == 1))
		return pmui_fail(-EOPNOTSUPP,
				 "this machine's PMU lacks it; 'pfmon -l' lists its events");
	return 0;
}

/* A period belongs to a register, which must therefore mean one event on every core type. */
static int sample(struct context *context, const struct pmui_request *request)
{
	const struct pmui_item *items[PMUI_NR_PMCS] = { 0 };

	for (size_t i = 0; i < context->nr_pmds; i++) {
		const struct pmui_item *item =
			&request->items[i * request->nr_items / context->nr_pmds];
		size_t reg = context->pmds[i].reg;

		if (!context->destinations[i].counted)
			continue;
		if (items[reg] && items[reg] != item)
			return pmui_fail(PMUI_NOT_TAKEN, "the core types need different counters");
		items[reg] = item;
	}
	return pmui_rings_open(&context->rings, context->fd, request, items);
}

static int set_up(struct context *context, const struct pmui_request *request, size_t *culprit)
{
	size_t max_pmds = request->nr_items * request->topology->nr_types;
	int err;

	context->fd = pmui_perfmon_open_device();
	if (context->fd < 0)
		return context->fd;
	context->pmds = calloc(max_pmds, sizeof(*context->pmds));
	context->destinations = calloc(max_pmds, sizeof(*context->destinations));
	if (!context->pmds || !context->destinations)
		return pmui_fail_memory();

	err = map_core_types(context, request->topology);
	for (size_t item = 0; !err && item < request->nr_items; item++) {
		err = add_item(context, request, &request->items[item]);
		if (err)
			*culprit = item;
	}
	context->pmds_per_event = context->nr_pmds / request->nr_items;
	if (!err)
		err = lend_registers(context, request);
	if (!err && request->sampler)
		err = sample(context, request);
	return err ? err : pmui_perfmon_load(context->fd, &request->target, request->switch_ns);
}

static void perfmon_close(struct pmui_instance *instance)
{
	struct context *context = to_context(instance);

	pmui_page_unmap(&context->page);
	pmui_rings_close(context->rings);
	if (context->fd >= 0)
		close(context->fd);
	free(context->destinations);
	free(context->pmds);
	free(context);
}

static int perfmon_open(struct pmui_instance **instance, const struct pmui_request *request,
			size_t *culprit)
{
	struct context *context = calloc(1, sizeof(*context));
	int err;

	if (!context)
		return pmui_fail_memory();
	context->instance.backend = &pmui_perfmon_backend;
	context->suits_taps = pmui_request_suits_registers(request);
	err = set_up(context, request, culprit);
	if (err)
		perfmon_close(&context->instance);
	else
		*instance = &context->instance;
	return err;
}

static int perfmon_start(struct pmui_instance *instance)
{
	int err = (int)pmui_syscall(SYS_ioctl, to_context(instance)->fd, PERFMON_IOC_START, 0);

	return err ? pmui_fail_system(err, "start the counters") : 0;
}

static int perfmon_stop(struct pmui_instance *instance)
{
	int err = (int)pmui_syscall(SYS_ioctl, to_context(instance)->fd, PERFMON_IOC_STOP, 0);

	return err ? pmui_fail_system(err, "stop the counters") : 0;
}

static uint32_t reading_flags(const struct perfmon_pmd *pmd)
{
	uint32_t flags = PMUI_READING_PRESENT;

	if (!pmd->supported || (pmd->core_types & ~pmd->supported))
		flags |= PMUI_READING_LACKING;
	if (pmd->losses & PERFMON_LOSS_EVICTED)
		flags |= PMUI_READING_EVICTED;
	if (pmd->losses & PERFMON_LOSS_HOTPLUG)
		flags |= PMUI_READING_HOTPLUG;
	if (pmd->losses & PERFMON_LOSS_STALLED)
		flags |= PMUI_READING_THROTTLED;
	return flags;
}

/* The PMD of a type that is not mapped covers all types, so its own time is what the others leave. */
static uint64_t time_on_type(const struct context *context, const struct perfmon_pmd *pmd)
{
	uint64_t ns = pmd->enabled_ns;

	for (size_t i = 0; !pmd->core_types && i < context->pmds_per_event; i++)
		if (context->pmds[i].core_types)
			ns -= MIN(ns, context->pmds[i].enabled_ns);
	return ns;
}

static struct pmui_reading reading_of(const struct context *context, size_t index)
{
	const struct perfmon_pmd *pmd = &context->pmds[index];

	if (!context->destinations[index].counted)
		return (struct pmui_reading){
			.enabled_ns = time_on_type(context, pmd),
			.flags = PMUI_READING_PRESENT | PMUI_READING_LACKING,
		};

	return (struct pmui_reading){
		.value = pmd->value,
		.enabled_ns = pmd->enabled_ns,
		.running_ns = pmd->running_ns,
		.lost_ns = pmd->lost_ns,
		.lost_threads = pmd->lost_threads,
		.flags = reading_flags(pmd),
	};
}

static int perfmon_read(struct pmui_instance *instance)
{
	struct context *context = to_context(instance);

	for (size_t i = 0; i < context->nr_pmds; i += MAX_VECTOR) {
		int err = vector_ioctl(context->fd, PERFMON_IOC_READ_PMDS, &context->pmds[i],
				       sizeof(*context->pmds),
				       MIN(context->nr_pmds - i, MAX_VECTOR));

		if (err)
			return pmui_fail_system(err, "read the counters");
	}
	for (size_t i = 0; i < context->nr_pmds; i++)
		*context->destinations[i].reading = reading_of(context, i);
	return 0;
}

/* The mask of all registers; or 0 unless each event has the same one on every core type. */
static uint64_t uniform_registers(const struct context *context)
{
	uint64_t registers = 0;

	for (size_t i = 0; i < context->nr_pmds; i++) {
		if (!context->destinations[i].counted ||
		    context->pmds[i].reg != context->pmds[i - i % context->pmds_per_event].reg)
			return 0;
		registers |= UINT64_C(1) << context->pmds[i].reg;
	}
	return registers;
}

static bool perfmon_tap(struct pmui_instance *instance, struct pmui_taps *taps)
{
	struct context *context = to_context(instance);
	uint64_t registers = uniform_registers(context);
	struct pmui_tap *tap = &taps->hardware;

	tap->nr = context->nr_pmds / context->pmds_per_event;
	if (!context->suits_taps || !registers || tap->nr > PMUI_TAP_MAX_EVENTS)
		return false;

	for (size_t i = 0; i < context->nr_pmds; i += context->pmds_per_event) {
		uint64_t lower = registers & ((UINT64_C(1) << context->pmds[i].reg) - 1);

		tap->events[__builtin_popcountll(lower)].readings =
			context->destinations[i].reading;
	}
	tap->kind = PMUI_TAP_PERFMON;
	tap->fd = context->fd;
	tap->section = pmui_register_section();
	tap->page = tap->section ? pmui_page_map(&context->page, context->fd) : NULL;
	return true;
}

const struct pmui_backend pmui_perfmon_backend = {
	.id = PMU_BACKEND_PERFMON,
	.probe = pmui_perfmon_probe,
	.takes = perfmon_takes,
	.target_counters = pmui_perfmon_target_counters,
	.type_counters = pmui_perfmon_type_counters,
	.open = perfmon_open,
	.close = perfmon_close,
	.start = perfmon_start,
	.stop = perfmon_stop,
	.read = perfmon_read,
	.tap = perfmon_tap,
};
