/* SPDX-License-Identifier: MIT */
/* Merges rings by the stamps of their records. */
#ifndef PFMON_COLLECT_ORDER_H
#define PFMON_COLLECT_ORDER_H

#include "collect/ring.h"

/* Reads all that is due in the list of rings from @first, and whatever was stamped before it. */
int order_read(struct ring *first, const struct ring_reader *reader);

#endif /* PFMON_COLLECT_ORDER_H */
