// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/resource.h>

#include "checkup/access.h"
#include "checkup/counts.h"
#include "checkup/hardware.h"
#include "checkup/resources.h"
#include "cmd/self_test.h"

/* As counting does, or a low soft limit would look like an obstacle. */
static void allow_all_descriptors(void)
{
	struct rlimit files;

	if (!getrlimit(RLIMIT_NOFILE, &files))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

static void check_backend(struct findings *findings, const struct count_config *config,
			  enum pmu_backend backend)
{
	const struct pmu_options options = {
		.size = sizeof(options),
		.backend = backend,
		.unavailable = config->unavailable,
	};

	if (config->backend == PMU_BACKEND_AUTO || config->backend == backend)
		checkup_counts(findings, &options);
}

static int conclude(const struct findings *findings)
{
	FILE *out = findings->out;

	if (findings->nr_wrong)
		fprintf(out, "\nFailed: %u of %u known counts came out wrong.\n",
			findings->nr_wrong, findings->nr_counts);
	else if (!findings->nr_counts)
		fputs("\nFailed: nothing can be counted.\n", out);
	else
		fputs("\nPassed: every count that can be made here is right.\n", out);
	return findings->nr_wrong || !findings->nr_counts ? EXIT_FAILURE : EXIT_SUCCESS;
}

int self_test(FILE *out, const struct count_config *config)
{
	struct findings findings = { .out = out };

	allow_all_descriptors();
	checkup_hardware(&findings);
	checkup_access(&findings);
	checkup_resources(&findings);
	check_backend(&findings, config, PMU_BACKEND_PERFMON);
	check_backend(&findings, config, PMU_BACKEND_PERF_EVENT);
	return conclude(&findings);
}
