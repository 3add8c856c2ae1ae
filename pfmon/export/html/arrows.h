/* SPDX-License-Identifier: MIT */
/* The messages whose two ends are both on the timeline. */
#ifndef PFMON_EXPORT_HTML_ARROWS_H
#define PFMON_EXPORT_HTML_ARROWS_H

#include "export/html/packing.h"
#include "export/html/sieve.h"
#include "view/timeline.h"

void arrows_init(struct sieve *arrows);
void arrows_add(struct sieve *arrows, const struct message *message);

/* @lane_of_thread is by the threads' indices. */
void arrows_put(const struct packing *packing, const char *key, struct sieve *arrows,
		const guint *lane_of_thread);

#endif /* PFMON_EXPORT_HTML_ARROWS_H */
