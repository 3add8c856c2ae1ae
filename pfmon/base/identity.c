// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/identity.h"

/* Slurm comes last: under mpirun its number is that of the node's daemon. */
static const char *const rank_variables[] = {
	"OMPI_COMM_WORLD_RANK",
	"PMIX_RANK",
	"PMI_RANK",
	"SLURM_PROCID",
};

static int rank_in(const char *variable)
{
	const char *text = getenv(variable);
	char *end;
	long rank;

	if (!text || !*text)
		return -1;
	rank = strtol(text, &end, 10);
	return *end || rank < 0 || rank > INT_MAX ? -1 : (int)rank;
}

void identity_get(struct identity *identity)
{
	uname(&identity->system);
	identity->rank = -1;
	for (size_t i = 0; i < ARRAY_SIZE(rank_variables) && identity->rank < 0; i++)
		identity->rank = rank_in(rank_variables[i]);
}
