/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PMD_H
#define PERFMON_PMD_H

#include "context.h"

/* Under context->mutex. */
int perfmon_read_pmds(struct perfmon_context *context, struct perfmon_pmd *pmds,
		      unsigned int nr_pmds);
int perfmon_write_pmds(struct perfmon_context *context, const struct perfmon_pmd *pmds,
		       unsigned int nr_pmds);

#endif
