/* SPDX-License-Identifier: MIT */
/* What has a time and no duration: the marks, or the samples, of all threads. */
#ifndef PFMON_EXPORT_HTML_DOTS_H
#define PFMON_EXPORT_HTML_DOTS_H

#include "export/html/packing.h"
#include "export/html/sieve.h"
#include "view/timeline.h"

struct dots {
	struct sieve sieve;
	GArray *nr_seen; /* by label, so that thinning keeps the rare ones */
};

void dots_init(struct dots *dots);
void dots_release(struct dots *dots);
void dots_add(struct dots *dots, const struct instant *instant, guint label);

/* Comes between the last addition and the first writing. */
void dots_sort(struct dots *dots);
void dots_put(const struct packing *packing, const char *key, const struct dots *dots,
	      const struct thread *thread);

#endif /* PFMON_EXPORT_HTML_DOTS_H */
