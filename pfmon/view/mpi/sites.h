/* SPDX-License-Identifier: MIT */
/* Call sites.  A function's calls on one source line are one site, however they were compiled. */
#ifndef PFMON_VIEW_MPI_SITES_H
#define PFMON_VIEW_MPI_SITES_H

#include "model/objects.h"
#include "view/table.h"

/* Why a file has no lines goes into @notes. */
struct sites *sites_new(struct notes *notes);
void sites_free(struct sites *sites);

/* Equal sites have the same address. */
const struct site *sites_find(struct sites *sites, const struct location *location);

void table_add_site_columns(struct table *table);
void table_put_site(struct table *table, const struct site *site);

#endif /* PFMON_VIEW_MPI_SITES_H */
