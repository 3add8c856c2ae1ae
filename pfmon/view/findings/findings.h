/* SPDX-License-Identifier: MIT */
/* What stands out in a run.  It is read off other views' tables, so it always agrees with them. */
#ifndef PFMON_VIEW_FINDINGS_H
#define PFMON_VIEW_FINDINGS_H

#include "view/view.h"

/* The table of @view, grouped @by that or else by its default.  It may be NULL. */
typedef const struct table *table_finder(void *data, const struct view *view, const char *by);

/* The table of view_findings, for a caller that runs the other views anyway. */
struct table *findings_draw(table_finder *find, void *data);

#endif /* PFMON_VIEW_FINDINGS_H */
