/* SPDX-License-Identifier: MIT */
/* What the page's header says of the whole run. */
#ifndef PFMON_EXPORT_HTML_RUN_H
#define PFMON_EXPORT_HTML_RUN_H

#include "export/json.h"

/* Writes the Run of pfmon/web/data.ts. */
void run_put(struct json *json, const char *key, const struct report *report);

#endif /* PFMON_EXPORT_HTML_RUN_H */
