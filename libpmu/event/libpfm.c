// SPDX-License-Identifier: MIT
/* The names in libpfm4's tables. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "event/libpfm_library.h"
#include "event/list.h"
#include "event/source.h"

/* A name, as libpfm4 understood it. */
struct answer {
	struct perf_event_attr attr;
	const struct pmui_libpfm_event *event;
	pfm_pmu_info_t pmu;
};

static const struct pmui_libpfm *library_for(const struct pmui_topology *topology)
{
	return topology->pretended ? pmui_libpfm_with_every_model() :
				     pmui_libpfm_for_this_machine();
}

static bool find_table(const struct pmui_libpfm *pfm, const struct pmui_core_type *type,
		       pfm_pmu_info_t *pmu)
{
	return type->libpfm_name && pmui_libpfm_find_core(pfm, type->libpfm_name, pmu);
}

bool pmui_libpfm_has_names(const struct pmui_topology *topology)
{
	const struct pmui_libpfm *pfm = library_for(topology);
	pfm_pmu_info_t pmu;

	return pfm && (!topology->pretended || find_table(pfm, &topology->types[0], &pmu));
}

/* libpfm4 sees one model: the P-cores on x86, and the first CPU's on Arm. */
static bool is_meant_for(const struct pmui_topology *topology, size_t type, uint64_t config)
{
	const struct pmui_core_type *core = &topology->types[type];

	if (topology->nr_types == 1 || core->perf_type == PERF_TYPE_RAW)
		return true;
	return core->is_pmuv3 && (config < PMUI_PMUV3_NR_COMMON ||
				  pmui_cpus_has(&core->cpus, pmui_cpus_next(&topology->online, 0)));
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
			if (is_meant_for(topology, type, attr->config))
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

static bool has_attribute(const char *name, const char *attribute)
{
	size_t len = strlen(attribute);

	while ((name = strpbrk(name, ":.")))
		if (!strncasecmp(++name, attribute, len) && strchr(":.=", name[len]))
			return true;
	return false;
}

/* Encoding is most of what planning costs, so it is repeated only for a name that needs it. */
static bool may_name_levels(const char *name)
{
	return has_attribute(name, "u") || has_attribute(name, "k");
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

/* Of libpfm4's filters only the levels are passed on, so a name must not rely on the rest. */
static int check_filters(const char *name, const struct perf_event_attr *attr)
{
	if (attr->exclude_user && attr->exclude_kernel)
		return pmui_fail(-EINVAL,
				 "'%s' counts at neither user nor kernel level; use ':u' or ':k'",
				 name);
	if ((attr->exclude_host || attr->exclude_guest) &&
	    (has_attribute(name, "mg") || has_attribute(name, "mh")))
		return pmui_fail(-EINVAL,
				 "'mg' or 'mh' in '%s' is not supported: a host and its guests are "
				 "counted together; drop it",
				 name);
	return 0;
}

static int ask(const struct pmui_libpfm *pfm, const char *name, struct answer *answer)
{
	int index, ret = get_encoding(pfm, name, PFM_PLM3, &answer->attr, &index);

	if (ret == PFM_ERR_NOTFOUND || ret == PFM_ERR_ATTR)
		return PMUI_NOT_MINE;
	if (ret != PFM_SUCCESS)
		return pmui_fail(-EINVAL, "libpfm4 cannot encode '%s': %s", name,
				 pfm->strerror(ret));
	ret = pmui_libpfm_get_event(pfm, index, &answer->event);
	if (ret == -ENOMEM)
		return ret;
	if (ret || !pmui_libpfm_get_pmu(pfm, answer->event->info.pmu, &answer->pmu))
		return PMUI_NOT_MINE;
	answer->attr.config = pmui_libpfm_correct(answer->pmu.name, answer->event->info.name, name,
						  answer->attr.config);
	return check_filters(name, &answer->attr);
}

static void describe(struct pmui_event *event, const struct pmui_libpfm *pfm, const char *name,
		     const struct answer *answer)
{
	event->info.source = answer->pmu.name;
	event->info.description = answer->event->info.desc;
	event->info.unit_masks = answer->event->masks;
	event->info.nr_unit_masks = answer->event->nr_masks;
	event->info.unit_mask = pmui_libpfm_named_mask(&event->info, name);
	if (may_name_levels(name))
		event->levels |= own_levels(pfm, name, &answer->attr);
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
static int ask_table(struct pmui_event *event, const char *name, const char *table,
		     const char *model, struct answer *answer)
{
	const struct pmui_libpfm *pfm = pmui_libpfm_with_every_model();
	char full[2 * PMUI_MAX_NAME];
	int err;

	name = after_prefix(name, table) ?: after_prefix(name, model) ?: name;
	if (strstr(name, "::"))
		return PMUI_NOT_MINE;
	snprintf(full, sizeof(full), "%s::%s", table, name);
	err = ask(pfm, full, answer);
	if (!err)
		describe(event, pfm, full, answer);
	return err;
}

static int resolve_pretended(struct pmui_event *event, const char *name,
			     struct pmui_topology *topology)
{
	struct answer answer;
	int err;

	for (size_t type = 0; type < topology->nr_types; type++) {
		const char *table = topology->types[type].libpfm_name;

		if (!table)
			continue;
		err = ask_table(event, name, table, topology->pretended, &answer);
		if (err < 0)
			return err;
		if (!err)
			encode_type(event, &answer.attr, topology, type);
	}
	if (pmui_event_is_hardware(event))
		return 0;
	return ask_table(event, name, "perf", "perf", &answer) ?: encode(event, &answer, topology);
}

static int libpfm_resolve(struct pmui_event *event, const char *name,
			  struct pmui_topology *topology)
{
	const struct pmui_libpfm *pfm = *name ? library_for(topology) : NULL;
	struct answer answer;
	int err;

	if (!pfm)
		return PMUI_NOT_MINE;
	if (topology->pretended)
		return resolve_pretended(event, name, topology);

	err = ask(pfm, name, &answer);
	if (err)
		return err;
	/* The user's environment can have libpfm4 encode another CPU's events. */
	if (!answer.pmu.is_present)
		return pmui_fail(-ENOENT, "'%s' is an event of %s, which this machine is not", name,
				 answer.pmu.name);
	describe(event, pfm, name, &answer);
	err = pmui_topology_load(topology);
	if (!err && answer.pmu.type == PFM_PMU_TYPE_UNCORE)
		return encode_uncore(event, name, &answer.attr, topology);
	return err ? err : encode(event, &answer, topology);
}

/* An event that has unit masks is visited once with each. */
static int walk_event(const struct pmui_libpfm_event *event,
		      const struct pmui_name_visitor *visitor)
{
	char name[PMUI_MAX_NAME + 1];
	int ret = 0;

	for (size_t i = 0; !ret && i < event->nr_masks; i++) {
		snprintf(name, sizeof(name), "%s:%s", event->info.name, event->masks[i].name);
		ret = visitor->visit(name, visitor->data);
	}
	if (!ret && (!event->nr_masks || visitor->aliases))
		ret = visitor->visit(event->info.name, visitor->data);
	return ret;
}

static bool is_new(const pfm_event_info_t *info, const struct pmui_topology *topology)
{
	for (size_t type = 0; type < topology->nr_types; type++)
		if (pmui_sysfs_has_name(&topology->types[type], info->name))
			return false;
	return !pmui_generic_has(info->name);
}

static int walk_pmu(const struct pmui_libpfm *pfm, const pfm_pmu_info_t *pmu,
		    const struct pmui_topology *topology, const struct pmui_name_visitor *visitor)
{
	int ret = 0;

	for (int i = pmu->first_event; !ret && i != -1;
	     i = pmui_libpfm_call(pfm->get_event_next(i))) {
		const struct pmui_libpfm_event *event;
		int err = pmui_libpfm_get_event(pfm, i, &event);

		if (err == -ENOMEM)
			return err;
		if (!err && is_new(&event->info, topology))
			ret = walk_event(event, visitor);
	}
	return ret;
}

struct later_table {
	const struct pmui_topology *topology;
	const struct pmui_name_visitor *visitor;
	size_t type;
};

/* The tables of a hybrid's core types share many names. */
static int visit_if_new(const char *name, void *data)
{
	const struct later_table *later = data;
	struct pmui_event event = { 0 };
	struct answer answer;

	for (size_t type = 0; type < later->type; type++) {
		const char *table = later->topology->types[type].libpfm_name;

		if (table && !ask_table(&event, name, table, table, &answer))
			return 0;
	}
	return later->visitor->visit(name, later->visitor->data);
}

static int walk_pretended(const struct pmui_libpfm *pfm, const struct pmui_topology *topology,
			  const struct pmui_name_visitor *visitor)
{
	struct later_table later = { topology, visitor, 0 };
	const struct pmui_name_visitor filter = { visit_if_new, &later, visitor->aliases };
	pfm_pmu_info_t pmu;
	int ret = 0;

	for (; !ret && later.type < topology->nr_types; later.type++)
		if (find_table(pfm, &topology->types[later.type], &pmu))
			ret = walk_pmu(pfm, &pmu, topology, &filter);
	return ret;
}

/* An uncore table's name ends in its box's number, and the first box stands for all. */
static bool is_listed(const pfm_pmu_info_t *pmu)
{
	const char *number = pmu->name + strlen(pmu->name);

	if (pmu->type != PFM_PMU_TYPE_UNCORE)
		return pmu->type == PFM_PMU_TYPE_CORE && pmu->is_dfl;
	while (number > pmu->name && strchr("0123456789", number[-1]))
		number--;
	return !*number || !strcmp(number, "0");
}

static int libpfm_walk(const struct pmui_topology *topology,
		       const struct pmui_name_visitor *visitor)
{
	const struct pmui_libpfm *pfm = library_for(topology);
	pfm_pmu_info_t pmu;
	int ret = 0;

	if (!pfm)
		return 0;
	if (topology->pretended)
		return walk_pretended(pfm, topology, visitor);
	for (pfm_pmu_t id = PFM_PMU_NONE; !ret && id < PMUI_LIBPFM_MAX_PMUS; id++)
		if (pmui_libpfm_get_pmu(pfm, id, &pmu) && pmu.is_present && is_listed(&pmu))
			ret = walk_pmu(pfm, &pmu, topology, visitor);
	return ret;
}

const struct pmui_source pmui_libpfm_source = {
	.resolve = libpfm_resolve,
	.walk = libpfm_walk,
};
