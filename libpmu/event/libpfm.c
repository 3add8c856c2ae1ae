// SPDX-License-Identifier: MIT
/*
 * The only file that talks to libpfm4.  Loading it takes longer than counting a
 * short program, so that waits until a name needs it.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <perfmon/pfmlib_perf_event.h>

#include "base/error.h"
#include "event/list.h"
#include "event/source.h"

static struct {
	bool loaded;
	typeof(pfm_initialize) *initialize;
	typeof(pfm_strerror) *strerror;
	typeof(pfm_get_os_event_encoding) *get_os_event_encoding;
	typeof(pfm_get_pmu_info) *get_pmu_info;
	typeof(pfm_get_event_info) *get_event_info;
	typeof(pfm_get_event_attr_info) *get_event_attr_info;
	typeof(pfm_get_event_next) *get_event_next;
} pfm;

#define BIND(library, name) (pfm.name = dlsym(library, "pfm_" #name))

/* It stays loaded, because events point to its strings. */
static void load(void)
{
	void *library = dlopen("libpfm.so.4", RTLD_NOW | RTLD_LOCAL);

	pfm.loaded = library && BIND(library, initialize) && BIND(library, strerror) &&
		     BIND(library, get_os_event_encoding) && BIND(library, get_pmu_info) &&
		     BIND(library, get_event_info) && BIND(library, get_event_attr_info) &&
		     BIND(library, get_event_next) && pfm.initialize() == PFM_SUCCESS;
}

bool pmui_libpfm_is_loaded(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return pfm.loaded;
}

static bool get_event(int index, pfm_event_info_t *info)
{
	*info = (pfm_event_info_t){ .size = sizeof(*info) };
	return pfm.get_event_info(index, PFM_OS_PERF_EVENT, info) == PFM_SUCCESS;
}

static bool get_pmu(pfm_pmu_t id, pfm_pmu_info_t *info)
{
	*info = (pfm_pmu_info_t){ .size = sizeof(*info) };
	return pfm.get_pmu_info(id, info) == PFM_SUCCESS;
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

static void encode_core(struct pmui_event *event, const struct perf_event_attr *attr,
			const struct pmui_topology *topology)
{
	const uint64_t config[PMUI_NR_CONFIGS] = { attr->config, attr->config1, attr->config2 };

	event->traits = PMUI_TRAIT_HARDWARE;
	for (size_t type = 0; type < topology->nr_types; type++) {
		if (attr->type == PERF_TYPE_HW_CACHE)
			pmui_generic_encode(event, topology, type, attr->type, attr->config);
		else if (is_meant_for(topology, type, attr->config))
			pmui_raw_encode_checked(event, topology, type, config);
	}
}

static int encode(struct pmui_event *event, const struct perf_event_attr *attr,
		  const pfm_pmu_info_t *pmu, struct pmui_topology *topology)
{
	if (pmu->type == PFM_PMU_TYPE_CORE || attr->type == PERF_TYPE_RAW ||
	    attr->type == PERF_TYPE_HW_CACHE) {
		encode_core(event, attr, topology);
		return 0;
	}
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_SOFTWARE)
		return pmui_generic_resolve_config(event, attr->type, attr->config, topology);
	return pmui_fail(-EOPNOTSUPP, "it is neither a core PMU's event nor a software event");
}

static int get_encoding(const char *name, int default_levels, struct perf_event_attr *attr,
			int *index)
{
	pfm_perf_encode_arg_t arg = { .attr = attr, .size = sizeof(arg) };
	int ret;

	*attr = (struct perf_event_attr){ .size = sizeof(*attr) };
	ret = pfm.get_os_event_encoding(name, default_levels, PFM_OS_PERF_EVENT, &arg);
	*index = arg.idx;
	return ret;
}

/* Levels in libpfm4's own spelling, as in "EVENT:k=1:c=2": those that no default can change. */
static uint32_t own_levels(const char *name, const struct perf_event_attr *as_user)
{
	struct perf_event_attr as_kernel;
	int index;

	if (get_encoding(name, PFM_PLM0, &as_kernel, &index) != PFM_SUCCESS ||
	    as_kernel.exclude_user != as_user->exclude_user)
		return 0;
	return (as_user->exclude_user ? 0 : PMU_LEVEL_USER) |
	       (as_user->exclude_kernel ? 0 : PMU_LEVEL_KERNEL);
}

static int libpfm_resolve(struct pmui_event *event, const char *name,
			  struct pmui_topology *topology)
{
	struct perf_event_attr attr;
	pfm_event_info_t info;
	pfm_pmu_info_t pmu;
	int index, ret;

	if (!*name || !pmui_libpfm_is_loaded())
		return PMUI_NOT_MINE;
	ret = get_encoding(name, PFM_PLM3, &attr, &index);
	if (ret == PFM_ERR_NOTFOUND || ret == PFM_ERR_ATTR)
		return PMUI_NOT_MINE;
	if (ret != PFM_SUCCESS)
		return pmui_fail(-EINVAL, "libpfm4 cannot encode '%s': %s", name,
				 pfm.strerror(ret));
	if (!get_event(index, &info) || !get_pmu(info.pmu, &pmu))
		return PMUI_NOT_MINE;

	event->info.source = pmu.name;
	event->info.description = info.desc;
	if (strchr(name, ':'))
		event->levels |= own_levels(name, &attr);
	ret = pmui_topology_load(topology);
	return ret ? ret : encode(event, &attr, &pmu, topology);
}

/* An event that has unit masks is visited once with each. */
static int walk_event(const pfm_event_info_t *info, const struct pmui_name_visitor *visitor)
{
	char name[PMUI_MAX_NAME + 1];
	bool has_masks = false;
	int ret = 0;

	for (int i = 0; !ret && i < info->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm.get_event_attr_info(info->idx, i, PFM_OS_PERF_EVENT, &attr) !=
			    PFM_SUCCESS ||
		    attr.type != PFM_ATTR_UMASK)
			continue;
		has_masks = true;
		snprintf(name, sizeof(name), "%s:%s", info->name, attr.name);
		ret = visitor->visit(name, visitor->data);
	}
	if (!ret && (!has_masks || visitor->aliases))
		ret = visitor->visit(info->name, visitor->data);
	return ret;
}

static bool is_new(const pfm_event_info_t *info, const struct pmui_topology *topology)
{
	/* Of its copy of the kernel's generic events, only perf's names for caches add anything. */
	if (info->pmu == PFM_PMU_PERF_EVENT && !strchr(info->name, '-'))
		return false;
	for (size_t type = 0; type < topology->nr_types; type++)
		if (pmui_sysfs_has_name(&topology->types[type], info->name))
			return false;
	return !pmui_generic_has(info->name);
}

static int walk_pmu(const pfm_pmu_info_t *pmu, const struct pmui_topology *topology,
		    const struct pmui_name_visitor *visitor)
{
	pfm_event_info_t info;
	int ret = 0;

	for (int i = pmu->first_event; !ret && i != -1; i = pfm.get_event_next(i))
		if (get_event(i, &info) && is_new(&info, topology))
			ret = walk_event(&info, visitor);
	return ret;
}

static int libpfm_walk(const struct pmui_topology *topology,
		       const struct pmui_name_visitor *visitor)
{
	pfm_pmu_info_t pmu;
	int ret = 0;

	if (!pmui_libpfm_is_loaded())
		return 0;
	for (pfm_pmu_t id = PFM_PMU_NONE; !ret && id < PFM_PMU_MAX; id++)
		if (get_pmu(id, &pmu) && pmu.is_present &&
		    (id == PFM_PMU_PERF_EVENT || (pmu.type == PFM_PMU_TYPE_CORE && pmu.is_dfl)))
			ret = walk_pmu(&pmu, topology, visitor);
	return ret;
}

const struct pmui_source pmui_libpfm_source = {
	.resolve = libpfm_resolve,
	.walk = libpfm_walk,
};
