// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "event/pmus.h"

#define DIGITS "0123456789"

static bool is_outside_the_cores(const struct pmui_topology *topology, const char *name)
{
	for (size_t type = 0; type < topology->nr_types; type++)
		if (!strcmp(topology->types[type].name, name))
			return false;
	return name[0] != '.';
}

static int add(struct pmui_pmus *pmus, const char *dir, const char *name)
{
	struct pmui_core_type *pmu = &pmus->all[pmus->nr];

	if (asprintf(&pmu->dir, "%s/%s", dir, name) < 0)
		return pmui_fail_memory();
	pmu->name = strrchr(pmu->dir, '/') + 1;
	pmus->nr++;
	return 0;
}

int pmui_pmus_list(struct pmui_pmus *pmus, const struct pmui_topology *topology)
{
	struct dirent **entries;
	char dir[PATH_MAX];
	int nr, err;

	*pmus = (struct pmui_pmus){ 0 };
	if (topology->pretended)
		return 0;
	snprintf(dir, sizeof(dir), "%s/" PMUI_PMU_DIR, topology->sysfs);
	nr = scandir(dir, &entries, NULL, versionsort);
	if (nr < 0)
		return errno == ENOENT ? 0 : pmui_fail_system(-errno, "list the machine's PMUs");
	pmus->all = calloc(nr + 1, sizeof(*pmus->all));
	err = pmus->all ? 0 : pmui_fail_memory();
	for (int i = 0; i < nr; i++) {
		if (!err && is_outside_the_cores(topology, entries[i]->d_name))
			err = add(pmus, dir, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return err;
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
