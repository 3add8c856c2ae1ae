// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/message.h"
#include "record/mem/probes.h"

/* The best comes first. */
const struct probe_row probes[NR_PROBES] = {
	[PMU_PROBE_EXACT] = { "exact", "accesses", &exact_probe },
	[PMU_PROBE_HARDWARE] = { "hardware", "sampled accesses", &hardware_probe },
	[PMU_PROBE_BURSTS] = { "bursts", "sampled accesses", &bursts_probe },
	[PMU_PROBE_FIRST_TOUCH] = { "first-touch", "touches", &first_touch_probe, true },
	[PMU_PROBE_WORKING_SET] = { "working-set", "pages seen in use", &working_set_probe, true },
};

int probes_find(const char *name)
{
	g_autoptr(GString) names = g_string_new("");

	for (int kind = 0; kind < NR_PROBES; kind++) {
		if (g_str_equal(name, probes[kind].name))
			return kind;
		g_string_append_printf(names, "%s%s", kind ? ", " : "", probes[kind].name);
	}
	return fail(-EINVAL, "'%s' is not a source of memory histograms; there are: %s", name,
		    names->str);
}

char *probes_excuse(enum pmu_probe_kind kind, const struct capture *capture)
{
	const struct probe *probe = probes[kind].probe;

	if (!probe)
		return g_strdup("this pfmon was built without it");
	return probe->excuse ? probe->excuse(capture) : NULL;
}

static bool can_watch(enum pmu_probe_kind kind, const struct capture *capture)
{
	g_autofree char *excuse = probes_excuse(kind, capture);

	return !excuse;
}

static int refuse(enum pmu_probe_kind kind, const char *excuse, const struct capture *capture)
{
	g_autoptr(GString) others = g_string_new("");

	for (int other = 0; other < NR_PROBES; other++)
		if (can_watch(other, capture))
			g_string_append_printf(others, "%s%s", others->len ? ", " : "",
					       probes[other].name);
	message("cannot watch memory with the source '%s': %s", probes[kind].name, excuse);
	if (others->len)
		message("these sources work here: %s", others->str);
	return -EOPNOTSUPP;
}

static int choose_by_name(const char *name, const struct capture *capture)
{
	int kind = probes_find(name);
	g_autofree char *excuse = kind < 0 ? NULL : probes_excuse(kind, capture);

	return excuse ? refuse(kind, excuse, capture) : kind;
}

static int choose_best(const struct capture *capture, char **apology)
{
	g_autoptr(GString) excuses = g_string_new("");

	for (int kind = 0; kind < NR_PROBES; kind++) {
		g_autofree char *excuse = probes_excuse(kind, capture);

		if (!excuse && probes[kind].counts_pages)
			*apology = g_strdup_printf("no source of accesses works here, so this is "
						   "%s, which counts pages%s",
						   probes[kind].name, excuses->str);
		if (!excuse)
			return kind;
		g_string_append_printf(excuses, "\n%s: %s", probes[kind].name, excuse);
	}
	g_string_prepend(excuses, "cannot watch memory with any source");
	message_lines(excuses->str);
	return -EOPNOTSUPP;
}

int probes_choose(const struct capture *capture, char **apology)
{
	const char *name = capture->config->mem.probe;

	return name ? choose_by_name(name, capture) : choose_best(capture, apology);
}
