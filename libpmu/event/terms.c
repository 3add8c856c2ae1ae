// SPDX-License-Identifier: MIT
/* Events of one named PMU: "cpu_atom/instructions/" or "cpu/event=0xc0,umask=1/". */
#include <string.h>

#include "base/error.h"
#include "event/list.h"
#include "event/source.h"

#define SEPARATORS ", \t"

/* Named events go first, so that the user's own values win wherever they stand. */
int pmui_terms_encode(const struct pmui_core_type *pmu, const char *terms, uint64_t *config)
{
	char *rest = strdupa(terms), *term;
	int err = 0;

	while ((term = strtok_r(NULL, SEPARATORS, &rest))) {
		if (err || !pmui_sysfs_has_name(pmu, term))
			continue;
		err = pmui_sysfs_lookup(pmu, term, config);
		if (!err)
			err = pmui_sysfs_check_parameters(pmu, term, terms);
	}
	rest = strdupa(terms);
	while ((term = strtok_r(NULL, SEPARATORS, &rest)))
		if (!err && !pmui_sysfs_has_name(pmu, term))
			err = pmui_format_apply(pmu, term, config);
	return err;
}

int pmui_terms_describe(struct pmui_event *event, const struct pmui_core_type *pmu,
			const char *terms, struct pmui_topology *topology)
{
	char *rest = strdupa(terms), *term;

	while ((term = strtok_r(NULL, SEPARATORS, &rest)))
		if (pmui_sysfs_has_name(pmu, term))
			return pmui_sysfs_describe(event, pmu, term, topology);
	return 0;
}

/* "cpu_core/cycles/" is that generic event, on one core type alone. */
static int encode_generic(struct pmui_event *event, struct pmui_topology *topology, size_t type,
			  const char *name)
{
	int err = pmui_generic_source.resolve(event, name, topology);

	if (err == PMUI_NOT_MINE)
		err = pmui_cache_source.resolve(event, name, topology);
	if (!err && !pmui_event_is_hardware(event))
		return pmui_fail(-EINVAL, "'%s' is a software event; name it without a PMU", name);
	for (size_t other = 0; !err && other < topology->nr_types; other++)
		event->encodings[other].valid &= other == type;
	return err;
}

static int encode_terms(struct pmui_event *event, struct pmui_topology *topology, size_t type,
			const char *terms)
{
	const struct pmui_core_type *core = &topology->types[type];
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };
	int err;

	err = pmui_sysfs_has_name(core, terms) ? PMUI_NOT_MINE :
						 encode_generic(event, topology, type, terms);
	if (err != PMUI_NOT_MINE)
		return err;
	err = pmui_terms_encode(core, terms, config);
	if (err)
		return err;
	event->traits = PMUI_TRAIT_HARDWARE;
	event->info.source = core->name;
	pmui_raw_encode_checked(event, topology, type, config);
	return pmui_terms_describe(event, core, terms, topology);
}

static int resolve_other_pmu(struct pmui_event *event, struct pmui_topology *topology,
			     const char *pmu, const char *terms)
{
	if (topology->pretended)
		return pmui_fail(-ENOENT, "unknown PMU '%s' in '%s'; model %s has %s%s%s", pmu,
				 event->info.name, topology->pretended, topology->types[0].name,
				 topology->nr_types > 1 ? " and " : "",
				 topology->nr_types > 1 ? topology->types[1].name : "");
	event->info.source = "sysfs";
	if (!topology->nr_types && !strcmp(pmu, "cpu")) {
		event->traits = PMUI_TRAIT_HARDWARE;
		return pmui_topology_require_pmu(topology);
	}
	return pmui_device_resolve_terms(event, pmu, terms, topology);
}

static int terms_resolve(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	char text[PMUI_MAX_NAME + 1] = "", *rest = text, *pmu, *terms;
	int err;

	if (!strchr(name, '/'))
		return PMUI_NOT_MINE;
	for (size_t i = 0; name[i] && i < PMUI_MAX_NAME; i++)
		text[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] + 'a' - 'A' : name[i]);
	pmu = strsep(&rest, "/");
	terms = strsep(&rest, "/");
	if (!rest || *rest || !*pmu || !terms[strspn(terms, SEPARATORS)])
		return pmui_fail(-EINVAL, "malformed event '%s'; write PMU/TERM=VALUE,.../",
				 event->info.name);

	err = pmui_topology_load(topology);
	if (err)
		return err;
	for (size_t type = 0; type < topology->nr_types; type++)
		if (!strcmp(topology->types[type].name, pmu))
			return encode_terms(event, topology, type, terms);
	return resolve_other_pmu(event, topology, pmu, terms);
}

const struct pmui_source pmui_terms_source = {
	.resolve = terms_resolve,
};
