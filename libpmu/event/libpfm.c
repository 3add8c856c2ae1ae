// SPDX-License-Identifier: MIT
/* The names in libpfm4's tables. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "event/libpfm_library.h"
#include "event/list.h"
#include "event/model.h"
#include "event/source.h"

/* A name, as libpfm4 understood it. */
struct answer {
	struct perf_event_attr attr;
	const struct pmui_libpfm_event *event;
	pfm_pmu_info_t pmu;
};

/* The "default" table is that of the architecture, which libpfm4 has beside a model's own. */
static bool is_of_one_model(const struct answer *answer)
{
	return answer->pmu.type == PFM_PMU_TYPE_CORE && !answer->pmu.is_dfl;
}

/* Arm's first numbers, Intel's architectural events and raw ones suit every core type. */
static bool is_meant_for(const struct answer *answer, const struct pmui_topology *topology,
			 size_t type)
{
	const struct pmui_core_type *core = &topology->types[type];

	if (topology->nr_types == 1 || !is_of_one_model(answer))
		return true;
	if (!core->is_pmuv3)
		return core->perf_type == answer->attr.type;
	/* libpfm4 goes by the first CPU in /proc/cpuinfo. */
	return answer->attr.config < PMUI_PMUV3_NR_COMMON ||
	       pmui_cpus_has(&core->cpus, pmui_cpus_next(&topology->online, 0));
}

static void encode_type(struct pmui_event *event, const struct perf_event_attr *attr,
			const struct pmui_topology *topology, size_t type)
{
	const uint64_t config[PMUI_NR_CONFIGS] = { attr->config, attr->config1, attr->config2 };

	event->traits |= PMUI_TRAIT_HARDWARE;
	pmui_raw_encode_checked(event, topology, type, config);
}

static int encode(struct pmui_event *event, const struct answer *answer,
		  struct pmui_topology *topology)
{
	const struct perf_event_attr *attr = &answer->attr;

	if (answer->pmu.type == PFM_PMU_TYPE_CORE || attr->type == PERF_TYPE_RAW) {
		event->traits = PMUI_TRAIT_HARDWARE;
		for (size_t type = 0; type < topology->nr_types; type++)
			if (is_meant_for(answer, topology, type))
				encode_type(event, attr, topology, type);
		return 0;
	}
	if (attr->type == PERF_TYPE_HW_CACHE)
		return pmui_cache_encode(event, attr->config, topology);
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_SOFTWARE)
		return pmui_generic_resolve_config(event, attr->type, attr->config, topology);
	if (attr->type != PERF_TYPE_TRACEPOINT)
		return pmui_fail(-EOPNOTSUPP, "libpfm4 gives it a type that no PMU here has");
	pmui_tracepoint_encode(event, attr->config);
	return 0;
}

/* libpfm4 has a table for each box, and takes the first if none is named.  We take all. */
static int encode_uncore(struct pmui_event *event, const char *name,
			 const struct perf_event_attr *attr, struct pmui_topology *topology)
{
	const uint64_t config[PMUI_NR_CONFIGS] = { attr->config, attr->config1, attr->config2 };

	return pmui_device_resolve_config(event, attr->type, config, !strstr(name, "::"), topology);
}

static int get_encoding(const struct pmui_libpfm *pfm, const char *name, int default_levels,
			struct perf_event_attr *attr, int *index)
{
	pfm_perf_encode_arg_t arg = { .attr = attr, .size = sizeof(arg) };
	int ret;

	*attr = (struct perf_event_attr){ .size = sizeof(*attr) };
	ret = pmui_libpfm_call(
		pfm->get_os_event_encoding(name, default_levels, PFM_OS_PERF_EVENT, &arg));
	*index = arg.idx;
	return ret;
}

/* Levels in libpfm4's own spelling, as in "EVENT:k=1:c=2": those that no default can change. */
static uint32_t own_levels(const struct pmui_libpfm *pfm, const char *name,
			   const struct perf_event_attr *as_user)
{
	struct perf_event_attr as_kernel;
	int index;

	if (get_encoding(pfm, name, PFM_PLM0, &as_kernel, &index) != PFM_SUCCESS ||
	    as_kernel.exclude_user != as_user->exclude_user)
		return 0;
	return (as_user->exclude_user ? 0 : PMU_LEVEL_USER) |
	       (as_user->exclude_kernel ? 0 : PMU_LEVEL_KERNEL);
}

static int fail_encoding(const struct pmui_libpfm *pfm, struct pmui_event *event, const char *name,
			 int ret)
{
	if (ret == PFM_ERR_NOTFOUND || ret == PFM_ERR_ATTR)
		return PMUI_NOT_MINE;
	if (ret == PFM_ERR_NOMEM)
		return pmui_fail_memory();
	if (ret != PFM_ERR_NOTSUPP)
		return pmui_fail(-EINVAL, "libpfm4 cannot encode '%s': %s", name,
				 pfm->strerror(ret));
	event->info.source = "libpfm4";
	return pmui_fail(-EOPNOTSUPP, "the kernel has no driver for its PMU");
}

static void describe(struct pmui_event *event, const char *name, const struct answer *answer)
{
	event->info.source = answer->pmu.name;
	event->info.description = answer->event->info.desc;
	/* pfm_terminate() frees these names. */
	if (answer->attr.type == PERF_TYPE_TRACEPOINT)
		return;
	event->info.unit_masks = answer->event->masks;
	event->info.nr_unit_masks = answer->event->nr_masks;
	event->info.unit_mask = pmui_libpfm_named_mask(&event->info, name);
}

/* Also gives @event its description and its levels. */
static int ask(const struct pmui_libpfm *pfm, struct pmui_event *event, const char *name,
	       struct answer *answer)
{
	int index, ret = get_encoding(pfm, name, PFM_PLM3, &answer->attr, &index);

	if (ret != PFM_SUCCESS)
		return fail_encoding(pfm, event, name, ret);
	ret = pmui_libpfm_get_event(pfm, index, &answer->event);
	if (ret == -ENOMEM)
		return ret;
	if (ret || !pmui_libpfm_get_pmu(pfm, answer->event->info.pmu, &answer->pmu))
		return PMUI_NOT_MINE;
	pmui_libpfm_correct(&answer->attr, answer->pmu.name, answer->event->info.name, name);
	describe(event, name, answer);
	ret = pmui_libpfm_check_filters(name, &answer->attr, event->levels);
	/* Encoding is most of what planning costs, so it is repeated only for a name that needs it. */
	if (!ret && pmui_libpfm_names_levels(name))
		event->levels |= own_levels(pfm, name, &answer->attr);
	return ret;
}

/* What follows "@prefix::"; or NULL. */
static const char *after_prefix(const char *name, const char *prefix)
{
	size_t len = strlen(prefix);

	if (strncasecmp(name, prefix, len) != 0 || strncmp(name + len, "::", 2) != 0)
		return NULL;
	return name + len + 2;
}

/* Asks only @table.  @name may have no prefix, or that table's, or the @model's. */
static int ask_table(const struct pmui_libpfm *pfm, struct pmui_event *event, const char *name,
		     const char *table, const char *model, struct answer *answer)
{
	char full[2 * PMUI_MAX_NAME];

	name = after_prefix(name, table) ?: after_prefix(name, model ?: table) ?: name;
	if (strstr(name, "::"))
		return PMUI_NOT_MINE;
	snprintf(full, sizeof(full), "%s::%s", table, name);
	return ask(pfm, event, full, answer);
}

static int resolve_by_core_type(const struct pmui_libpfm *pfm, struct pmui_event *event,
				const char *name, struct pmui_topology *topology)
{
	struct answer answer;
	int err;

	for (size_t type = 0; type < topology->nr_types; type++) {
		const char *table = pmui_model_libpfm_table(topology, type);

		if (!table)
			continue;
		err = ask_table(pfm, event, name, table, topology->pretended, &answer);
		if (err < 0)
			return err;
		if (!err)
			encode_type(event, &answer.attr, topology, type);
	}
	if (pmui_event_is_hardware(event))
		return 0;
	if (!topology->pretended)
		return PMUI_NOT_MINE;
	err = ask_table(pfm, event, name, "perf", NULL, &answer);
	return err ?: encode(event, &answer, topology);
}

static int resolve_present(struct pmui_event *event, const char *name,
			   struct pmui_topology *topology, bool cores_were_asked)
{
	const struct pmui_libpfm *pfm = pmui_libpfm_for_this_machine();
	struct answer answer;
	int err = pfm ? ask(pfm, event, name, &answer) : PMUI_NOT_MINE;

	if (err)
		return err;
	/* The user's environment can have libpfm4 encode another CPU's events. */
	if (!answer.pmu.is_present || (cores_were_asked && is_of_one_model(&answer)))
		return pmui_fail(-ENOENT, "'%s' is an event of %s, which this machine is not", name,
				 answer.pmu.name);
	if (answer.pmu.type == PFM_PMU_TYPE_UNCORE)
		return encode_uncore(event, name, &answer.attr, topology);
	return encode(event, &answer, topology);
}

static int libpfm_resolve(struct pmui_event *event, const char *name,
			  struct pmui_topology *topology)
{
	const struct pmui_libpfm *by_type;
	int err;

	if (!*name || !pmui_libpfm_can_parse(name))
		return PMUI_NOT_MINE;
	err = pmui_topology_load(topology);
	if (err)
		return err;
	by_type = pmui_libpfm_by_core_type(topology);
	err = by_type ? resolve_by_core_type(by_type, event, name, topology) : PMUI_NOT_MINE;
	if (err != PMUI_NOT_MINE || topology->pretended)
		return err;
	return resolve_present(event, name, topology, by_type);
}

const struct pmui_source pmui_libpfm_source = {
	.resolve = libpfm_resolve,
	.walk = pmui_libpfm_walk,
};
