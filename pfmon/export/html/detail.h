/* SPDX-License-Identifier: MIT */
/* What the page keeps of a slice beside its times and label, for pfmon/web/unpack-detail.ts. */
#ifndef PFMON_EXPORT_HTML_DETAIL_H
#define PFMON_EXPORT_HTML_DETAIL_H

#include "export/html/dictionary.h"
#include "view/timeline.h"

/* Both append to @bytes.  A slice with nothing to add takes none. */
void detail_pack(GString *bytes, struct dictionary *dictionary, const struct slice *slice);
void detail_pack_merged(GString *bytes, uint64_t nr_slices);

#endif /* PFMON_EXPORT_HTML_DETAIL_H */
