/* SPDX-License-Identifier: MIT */
/* Messages to the collector.  No descriptor stays open between them. */
#ifndef PMUI_RING_LINK_H
#define PMUI_RING_LINK_H

#include "ring/layout.h"

struct pmui_link {
	unsigned long long socket_number;
	unsigned long long key;
};

/* Sends @fd along, unless it is -1.  Returns 0 or -errno: -ECONNREFUSED if nobody listens. */
int pmui_link_send(const struct pmui_link *link, enum pmui_message_kind kind, int fd);

/* Asks a collector that this process started for its results, and waits until they are out. */
void pmui_link_hang_up(const struct pmui_link *link);

#endif
