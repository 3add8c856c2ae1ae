// SPDX-License-Identifier: MIT
/* Events of one named PMU: "cpu_atom/instructions/" or "cpu/event=0xc0,umask=1/". */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "event/list.h"
#include "event/source.h"

#define SEPARATORS ", \t"

static int encode_terms(struct pmui_event *event, const struct pmui_topology *topology, size_t type,
			char *terms)
{
	const struct pmui_core_type *core = &topology->types[type];
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };
	char *term;

	while ((term = strtok_r(NULL, SEPARATORS, &terms))) {
		int err = pmui_sysfs_lookup(core, term, config);

		if (err == PMUI_NOT_MINE)
			err = pmui_format_apply(core, term, config);
		if (err)
			return err;
	}
	event->traits = PMUI_TRAIT_HARDWARE;
	event->info.source = core->name;
	pmui_raw_encode_checked(event, topology, type, config);
	return 0;
}

static int fail_other_pmu(struct pmui_event *event, const struct pmui_topology *topology,
			  const char *pmu)
{
	char dir[PATH_MAX];

	if (topology->pretended)
		return pmui_fail(-ENOENT, "unknown PMU '%s' in '%s'; model %s has %s%s%s", pmu,
				 event->info.name, topology->pretended, topology->types[0].name,
				 topology->nr_types > 1 ? " and " : "",
				 topology->nr_types > 1 ? topology->types[1].name : "");
	snprintf(dir, sizeof(dir), "%s/" PMUI_PMU_DIR, topology->sysfs);
	event->info.source = "sysfs";
	if (!topology->nr_types && !strcmp(pmu, "cpu")) {
		event->traits = PMUI_TRAIT_HARDWARE;
		return pmui_topology_require_pmu(topology);
	}
	if (pmui_file_exists(dir, pmu))
		return pmui_fail(-EOPNOTSUPP, "%s is not a core PMU, and only those take terms",
				 pmu);
	return pmui_fail(-ENOENT, "unknown PMU '%s' in '%s'; this machine's are in %s", pmu,
			 event->info.name, dir);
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
	return fail_other_pmu(event, topology, pmu);
}

const struct pmui_source pmui_terms_source = {
	.resolve = terms_resolve,
};
