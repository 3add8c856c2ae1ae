// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "base/message.h"
#include "count/strict.h"

static int refuse_turns(const struct pmu_plan *plan, const struct count_config *config)
{
	return fail(-EBUSY, "--strict: %zu sets would take turns, and give estimates: %s; %s",
		    pmu_plan_nr_sets(plan), pmu_plan_conflict(plan) ?: "they were given as sets",
		    config->command ? "--multi-pass counts them exactly" :
				      "with a command, --multi-pass counts them exactly");
}

int strict_check_plan(const struct pmu_session *session, const struct count_config *config)
{
	const struct pmu_plan *plan;

	for (size_t row = 0; (plan = pmu_session_plan(session, row)); row++)
		if (pmu_plan_nr_sets(plan) > 1 && !config->multi_pass)
			return refuse_turns(plan, config);
	return 0;
}

static int object_to(char **objection, const struct result_row *row, size_t nr_others)
{
	char cpu[32] = "", others[64] = "";

	if (row->where.cpu >= 0)
		snprintf(cpu, sizeof(cpu), " on CPU%d", row->where.cpu);
	if (nr_others)
		snprintf(others, sizeof(others), " (and %zu more not exact)", nr_others);
	if (asprintf(objection, "--strict: '%s'%s is %s: %s%s", row->event, cpu,
		     pmu_status_name(row->count.status), row->detail, others) >= 0)
		return 0;
	*objection = NULL;
	return fail_no_memory();
}

static void find_inexact(const struct result_row *rows, size_t nr_rows,
			 const struct result_row **first, size_t *nr)
{
	for (size_t i = 0; i < nr_rows; i++)
		if (rows[i].count.status != PMU_STATUS_EXACT && !(*nr)++)
			*first = &rows[i];
}

int strict_find_objection(char **objection, const struct result *result)
{
	const struct result_row *first = NULL;
	size_t nr = 0;

	*objection = NULL;
	find_inexact(result->rows, result->nr_rows, &first, &nr);
	for (size_t i = 0; i < result->nr_regions; i++)
		find_inexact(result->regions[i].totals, result->regions[i].nr_rows, &first, &nr);
	return first ? object_to(objection, first, nr - 1) : 0;
}
