/* SPDX-License-Identifier: MIT */
/* What view_mem can do beyond other views. */
#ifndef PFMON_VIEW_MEM_MEM_H
#define PFMON_VIEW_MEM_MEM_H

#include "view/view.h"

/* One of a series: all that @state has heard, with the column time_ns.  @state lives on. */
struct table *mem_table_at(void *state, uint64_t time_ns, bool is_last);

/* Instead of view_mem.finish(). */
void mem_free(void *state);

#endif /* PFMON_VIEW_MEM_MEM_H */
