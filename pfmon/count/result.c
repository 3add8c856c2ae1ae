// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "count/result.h"
#include "count/session.h"

int result_describe_host(struct result *result)
{
	struct pmu_machine *machine;
	int err;

	identity_get(&result->identity);
	err = session_check(pmu_machine_open(&machine, result->backend));
	if (err)
		return err;
	result->cpu_model = strdup(pmu_machine_cpu_model(machine));
	pmu_machine_close(machine);
	return result->cpu_model ? 0 : fail_no_memory();
}

static void free_row(struct result_row *row)
{
	for (size_t i = 0; i < row->nr_shares; i++)
		free(row->shares[i].core_type);
	free(row->shares);
	free(row->detail);
}

void result_free(struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		free_row(&result->rows[i]);
	free(result->rows);
	free(result->note);
	free(result->cpu_model);
}
