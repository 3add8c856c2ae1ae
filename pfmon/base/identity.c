// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/identity.h"

/* Slurm comes last: under mpirun its number is that of the node's daemon. */
static const struct convention {
	const char *rank, *nr_ranks;
} conventions[] = {
	{ "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE" },
	{ "PMIX_RANK", "SLURM_STEP_NUM_TASKS" },
	{ "PMI_RANK", "PMI_SIZE" },
	{ "PMI_ID", "PMI_SIZE" }, /* from mpiexec -pmi-port */
	{ "SLURM_PROCID", "SLURM_STEP_NUM_TASKS" },
};

static const char *const launchers[] = {
	"mpiexec", "mpirun", "srun", "orterun", "orted", "prterun", "prted", "hydra_pmi_proxy",
};

static int number_in(const char *variable)
{
	const char *text = getenv(variable);
	char *end;
	long number;

	if (!text || !*text)
		return -1;
	number = strtol(text, &end, 10);
	return *end || number < 0 || number > INT_MAX ? -1 : (int)number;
}

/* How many of them, from the first, can be believed. */
static size_t nr_conventions(void)
{
	/* With no launcher, Open MPI sets PMIX_RANK itself, which the program's children inherit. */
	if (!strcmp(getenv("OMPI_MCA_ess") ?: "", "singleton"))
		return 1;
	/* A batch script has SLURM_PROCID too, but is in no step. */
	return ARRAY_SIZE(conventions) - (getenv("SLURM_JOB_ID") && number_in("SLURM_STEP_ID") < 0);
}

void identity_get(struct identity *identity)
{
	*identity = (struct identity){ .rank = -1, .nr_ranks = -1 };
	uname(&identity->system);
	for (size_t i = 0; i < nr_conventions(); i++) {
		identity->rank = number_in(conventions[i].rank);
		if (identity->rank < 0)
			continue;
		identity->nr_ranks = number_in(conventions[i].nr_ranks);
		identity->is_slurm_task = i == ARRAY_SIZE(conventions) - 1;
		snprintf(identity->label, sizeof(identity->label), "%s:%d:%d", conventions[i].rank,
			 identity->rank, number_in("SLURM_STEP_ID"));
		return;
	}
}

/* Distributions add an ending, as in mpiexec.mpich. */
bool identity_is_launcher(const char *program)
{
	const char *name = basename(program);
	size_t length = strcspn(name, ".");

	if (!strcmp(name + length, ".sh"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(launchers); i++)
		if (!strncmp(name, launchers[i], length) && !launchers[i][length])
			return true;
	return false;
}
