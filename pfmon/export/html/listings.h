/* SPDX-License-Identifier: MIT */
/* The page's source files, and where in them each function, region and site lies. */
#ifndef PFMON_EXPORT_HTML_LISTINGS_H
#define PFMON_EXPORT_HTML_LISTINGS_H

#include "export/html/places.h"
#include "format/json_writer.h"
#include "view/view.h"

/* Writes the Listings of pfmon/web/listings.ts.  @places has heard the whole recording. */
void listings_put(struct json *json, const char *key, struct places *places,
		  const struct view_options *options);

#endif /* PFMON_EXPORT_HTML_LISTINGS_H */
