// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/directory.h"
#include "base/error.h"
#include "event/pmus.h"

#define DIGITS "0123456789"

struct listing {
	struct pmui_pmus *pmus;
	const struct pmui_topology *topology;
};

static int add_unless_core(const char *dir, const char *name, void *data)
{
	const struct listing *listing = data;
	struct pmui_pmus *pmus = listing->pmus;
	struct pmui_core_type *all;
	char *path;

	for (size_t type = 0; type < listing->topology->nr_types; type++)
		if (!strcmp(listing->topology->types[type].name, name))
			return 0;
	all = reallocarray(pmus->all, pmus->nr + 1, sizeof(*all));
	if (all)
		pmus->all = all;
	if (!all || asprintf(&path, "%s/%s", dir, name) < 0)
		return pmui_fail_memory();
	all[pmus->nr++] = (struct pmui_core_type){ .dir = path, .name = strrchr(path, '/') + 1 };
	return 0;
}

int pmui_pmus_list(struct pmui_pmus *pmus, const struct pmui_topology *topology)
{
	struct listing listing = { pmus, topology };
	char dir[PATH_MAX];

	*pmus = (struct pmui_pmus){ 0 };
	if (topology->pretended)
		return 0;
	snprintf(dir, sizeof(dir), "%s/" PMUI_PMU_DIR, topology->sysfs);
	return pmui_directory_walk(dir, "list the machine's PMUs", add_unless_core, &listing);
}

void pmui_pmus_release(struct pmui_pmus *pmus)
{
	while (pmus->nr)
		free(pmus->all[--pmus->nr].dir);
	free(pmus->all);
}

bool pmui_pmus_narrow(struct pmui_pmus *pmus,
		      bool (*is_wanted)(const struct pmui_core_type *pmu, const void *key),
		      const void *key)
{
	size_t nr = 0;

	for (size_t i = 0; i < pmus->nr; i++) {
		struct pmui_core_type pmu = pmus->all[i];

		if (is_wanted(&pmu, key)) {
			pmus->all[i] = pmus->all[nr];
			pmus->all[nr++] = pmu;
		}
	}
	while (nr && pmus->nr > nr)
		free(pmus->all[--pmus->nr].dir);
	return nr;
}

/* Some Arm PMUs are told apart by an address, not a serial number. */
static bool is_number(const char *text)
{
	return strpbrk(text, DIGITS) &&
	       !text[strspn(text, strlen(text) > 3 ? DIGITS "abcdef" : DIGITS)];
}

size_t pmui_pmu_family_length(const char *name)
{
	const char *mark = strrchr(name, '_');

	return mark && is_number(mark + 1) ? (size_t)(mark - name) : strlen(name);
}

bool pmui_pmus_are_kin(const char *name, const char *other)
{
	size_t len = pmui_pmu_family_length(name);

	return len == pmui_pmu_family_length(other) && !strncmp(name, other, len);
}
