// SPDX-License-Identifier: MIT
/* Events of the PMUs outside the cores: "power/energy-pkg/", or just "energy-pkg". */
#include <stdio.h>
#include <string.h>

#include <linux/perf_event.h>

#include "base/file.h"
#include "event/list.h"
#include "event/pmus.h"
#include "event/source.h"
#include "event/suggest.h"

#define UNCORE "uncore_"

static int read_device(struct pmui_device *device, const struct pmui_core_type *pmu,
		       const struct pmui_topology *topology)
{
	char list[PMUI_FILE_SIZE];
	int perf_type, err;

	err = pmui_file_read_int(pmu->dir, "type", &perf_type);
	if (err)
		return pmui_fail_system(err, "read a PMU's type from sysfs");
	device->perf_type = perf_type;
	err = pmui_file_read(pmu->dir, "cpumask", list, sizeof(list));
	if (err)
		return err == -ENOENT ? 0 : pmui_fail_system(err, "read a PMU's CPUs from sysfs");

	device->is_shared = true;
	err = pmui_cpus_parse(&device->cpus, list);
	pmui_cpus_intersect(&device->cpus, &topology->online);
	if (!err && !pmui_cpus_count(&device->cpus))
		return pmui_fail(-EOPNOTSUPP, "no CPU that can read PMU %s is online", pmu->name);
	return err;
}

/* Makes @event the sum of @config over @pmus. */
static int encode(struct pmui_event *event, const struct pmui_pmus *pmus, const uint64_t *config,
		  struct pmui_topology *topology)
{
	const char *name = pmus->all->name;
	size_t len = pmus->nr > 1 ? pmui_pmu_family_length(name) : strlen(name);
	struct pmui_device *devices = pmui_topology_alloc(topology, pmus->nr * sizeof(*devices));
	const char *source = pmui_topology_keep(topology, name, len);
	int err = 0;

	if (!devices || !source)
		return pmui_fail_memory();
	event->info.source = source;
	event->traits = PMUI_TRAIT_NO_LEVELS;
	for (size_t i = 0; !err && i < pmus->nr; i++)
		err = read_device(&devices[i], &pmus->all[i], topology);
	if (err)
		return err;

	event->devices = devices;
	event->nr_devices = pmus->nr;
	event->encodings[0] = (struct pmui_encoding){
		.valid = true,
		.perf_type = devices->perf_type,
		.config = { config[0], config[1], config[2] },
	};
	return 0;
}

static int check_alike(const struct pmui_pmus *pmus, const char *terms, const uint64_t *config)
{
	for (size_t i = 1; i < pmus->nr; i++) {
		uint64_t other[PMUI_NR_CONFIGS] = { 0 };
		int err = pmui_terms_encode(&pmus->all[i], terms, other);

		if (err)
			return err;
		if (memcmp(config, other, sizeof(other)) != 0)
			return pmui_fail(-EINVAL, "'%s' differs between %s and %s; name each PMU",
					 terms, pmus->all->name, pmus->all[i].name);
	}
	return 0;
}

static int encode_terms(struct pmui_event *event, const struct pmui_pmus *pmus, const char *terms,
			struct pmui_topology *topology)
{
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };
	int err = pmui_terms_encode(pmus->all, terms, config);

	if (!err)
		err = check_alike(pmus, terms, config);
	if (err)
		return err;

	/* The kernel's own PMUs have levels, and names of their own. */
	if (!strcmp(pmus->all->name, "tracepoint")) {
		pmui_tracepoint_encode(event, config[0]);
		return 0;
	}
	if (!strcmp(pmus->all->name, "software") &&
	    !pmui_generic_resolve_config(event, PERF_TYPE_SOFTWARE, config[0], topology))
		return 0;
	err = encode(event, pmus, config, topology);
	return err ? err : pmui_terms_describe(event, pmus->all, terms, topology);
}

static bool is_called(const struct pmui_core_type *pmu, const void *name)
{
	return !strcasecmp(pmu->name, name);
}

static bool is_or_has_family(const char *known, const char *name)
{
	size_t len = pmui_pmu_family_length(known);

	return !strcasecmp(known, name) || (strlen(name) == len && !strncasecmp(known, name, len));
}

/* As in perf, "uncore_" may be left out. */
static bool answers_to(const struct pmui_core_type *pmu, const void *name)
{
	return is_or_has_family(pmu->name, name) ||
	       (!strncmp(pmu->name, UNCORE, strlen(UNCORE)) &&
		is_or_has_family(pmu->name + strlen(UNCORE), name));
}

static bool has_event(const struct pmui_core_type *pmu, const void *name)
{
	return pmui_sysfs_has_name(pmu, name);
}

static bool starts_a_family(const struct pmui_pmus *pmus, size_t i)
{
	return !i || !pmui_pmus_are_kin(pmus->all[i - 1].name, pmus->all[i].name);
}

static int fail_unknown_pmu(const struct pmui_event *event, const struct pmui_pmus *pmus,
			    const char *name, const struct pmui_topology *topology)
{
	struct pmui_nearest nearest = pmui_nearest_to(name);
	char family[PMUI_MAX_NAME + 1];

	for (size_t type = 0; type < topology->nr_types; type++)
		pmui_nearest_consider(topology->types[type].name, &nearest);
	for (size_t i = 0; i < pmus->nr; i++) {
		const char *known = pmus->all[i].name;

		snprintf(family, sizeof(family), "%.*s", (int)pmui_pmu_family_length(known), known);
		if (starts_a_family(pmus, i))
			pmui_nearest_consider(family, &nearest);
	}
	if (nearest.nr)
		return pmui_fail(-ENOENT, "unknown PMU '%s' in '%s'; did you mean %s?", name,
				 event->info.name, nearest.names);
	return pmui_fail(-ENOENT, "unknown PMU '%s' in '%s'; this machine's are in %s/%s", name,
			 event->info.name, topology->sysfs, PMUI_PMU_DIR);
}

int pmui_device_resolve_terms(struct pmui_event *event, const char *pmu, const char *terms,
			      struct pmui_topology *topology)
{
	struct pmui_pmus pmus;
	int err = pmui_pmus_list(&pmus, topology);

	if (!err && !pmui_pmus_narrow(&pmus, is_called, pmu) &&
	    !pmui_pmus_narrow(&pmus, answers_to, pmu))
		err = fail_unknown_pmu(event, &pmus, pmu, topology);
	if (!err) {
		/* Not every member of a family need have every event. */
		pmui_pmus_narrow(&pmus, has_event, terms);
		err = encode_terms(event, &pmus, terms, topology);
	}
	pmui_pmus_release(&pmus);
	return err;
}

static bool has_type(const struct pmui_core_type *pmu, const void *perf_type)
{
	int type;

	return !pmui_file_read_int(pmu->dir, "type", &type) &&
	       (uint32_t)type == *(const uint32_t *)perf_type;
}

static bool is_kin_of(const struct pmui_core_type *pmu, const void *name)
{
	return pmui_pmus_are_kin(pmu->name, name);
}

static bool narrow_to_family(struct pmui_pmus *pmus, uint32_t perf_type)
{
	for (size_t i = 0; i < pmus->nr; i++)
		if (has_type(&pmus->all[i], &perf_type))
			return pmui_pmus_narrow(pmus, is_kin_of, pmus->all[i].name);
	return false;
}

int pmui_device_resolve_config(struct pmui_event *event, uint32_t perf_type, const uint64_t *config,
			       bool whole_family, struct pmui_topology *topology)
{
	struct pmui_pmus pmus;
	int err = pmui_pmus_list(&pmus, topology);

	if (!err && !(whole_family ? narrow_to_family(&pmus, perf_type) :
				     pmui_pmus_narrow(&pmus, has_type, &perf_type)))
		err = pmui_fail(-EOPNOTSUPP, "the kernel has no driver for its PMU");
	if (!err)
		err = encode(event, &pmus, config, topology);
	/* Energy means nothing without its scale, whereas other raw counts are what was asked for. */
	if (!err && !strcmp(pmus.all->name, "power"))
		err = pmui_sysfs_describe_number(event, pmus.all, config[0], topology);
	pmui_pmus_release(&pmus);
	return err;
}

static int check_one_family(const struct pmui_pmus *pmus, const char *name)
{
	const char *first = pmus->all->name, *last = pmus->all[pmus->nr - 1].name;

	if (pmui_pmus_are_kin(first, last))
		return 0;
	return pmui_fail(-EINVAL, "several PMUs have '%s'; name one, as in %.*s/%s/ or %.*s/%s/",
			 name, (int)pmui_pmu_family_length(first), first, name,
			 (int)pmui_pmu_family_length(last), last, name);
}

static int device_resolve(struct pmui_event *event, const char *name,
			  struct pmui_topology *topology)
{
	struct pmui_pmus pmus;
	int err;

	if (strpbrk(name, ":."))
		return PMUI_NOT_MINE;
	err = pmui_pmus_list(&pmus, topology);
	if (!err && !pmui_pmus_narrow(&pmus, has_event, name))
		err = PMUI_NOT_MINE;
	if (!err)
		err = check_one_family(&pmus, name) ?: encode_terms(event, &pmus, name, topology);
	pmui_pmus_release(&pmus);
	return err;
}

struct walk {
	const char *pmu;
	const struct pmui_name_visitor *visitor;
};

static int visit_event(const char *event, void *data)
{
	const struct walk *walk = data;
	const struct pmui_name_visitor *visitor = walk->visitor;
	char name[PMUI_MAX_NAME + 1];
	int ret;

	snprintf(name, sizeof(name), "%.*s/%s/", (int)pmui_pmu_family_length(walk->pmu), walk->pmu,
		 event);
	ret = visitor->visit(name, visitor->data);
	return ret || !visitor->aliases ? ret : visitor->visit(event, visitor->data);
}

static int device_walk(const struct pmui_topology *topology,
		       const struct pmui_name_visitor *visitor)
{
	struct pmui_pmus pmus;
	int ret = pmui_pmus_list(&pmus, topology);

	for (size_t i = 0; !ret && i < pmus.nr; i++) {
		struct walk walk = { pmus.all[i].name, visitor };

		if (starts_a_family(&pmus, i))
			ret = pmui_files_walk_events(&pmus.all[i], visit_event, &walk);
	}
	pmui_pmus_release(&pmus);
	return ret;
}

const struct pmui_source pmui_device_source = {
	.resolve = device_resolve,
	.walk = device_walk,
};
