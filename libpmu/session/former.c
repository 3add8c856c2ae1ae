// SPDX-License-Identifier: MIT
/* Calls that have been renamed, for the programs that were linked with their former names. */
#include <errno.h>

#include <pmu/pmu.h>

int pmu_cpu_model(char *name, size_t size)
{
	int err = pmu_cpu_name(name, size);

	return err == -ENOSPC && size ? 0 : err;
}

const char *pmu_snapshot_detail(struct pmu_snapshot *snapshot, size_t row, size_t event)
{
	return pmu_snapshot_count_detail(snapshot, row, event);
}
