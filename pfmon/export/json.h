/* SPDX-License-Identifier: MIT */
/* What the formats that are JSON share. */
#ifndef PFMON_EXPORT_JSON_H
#define PFMON_EXPORT_JSON_H

#include "export/export.h"
#include "format/json_writer.h"

/* The members that say how far the report can be trusted. */
void json_put_caveats(struct json *json, const struct report *report);

/* The members "notes" and "rows". */
void json_put_notes(struct json *json, const struct notes *notes);
void json_put_rows(struct json *json, const struct report *report);

#endif /* PFMON_EXPORT_JSON_H */
