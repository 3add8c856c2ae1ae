// SPDX-License-Identifier: MIT
#include "record/source.h"

static const struct record_source *const sources[NR_SOURCES] = {
	[SOURCE_SAMPLE] = &sample_source,     [SOURCE_MPI] = &mpi_source,
	[SOURCE_CALLS] = &calls_source,	      [SOURCE_HEAP] = &heap_source,
	[SOURCE_AREAS] = &areas_source,	      [SOURCE_MEM] = &mem_source,
	[SOURCE_REGIONS] = &regions_source,   [SOURCE_SYNC] = &sync_source,
	[SOURCE_SWITCHES] = &switches_source, [SOURCE_CENSUS] = &census_source,
};

const struct record_source *source_get(const struct record_config *config, enum source_id id)
{
	unsigned int chosen = config->sources ?: SOURCE_BIT(SOURCE_SAMPLE);

	if (chosen & sources[id]->serves)
		return sources[id];
	return sources[id]->is_always_on || chosen & SOURCE_BIT(id) ? sources[id] : NULL;
}
