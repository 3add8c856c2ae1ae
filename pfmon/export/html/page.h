/* SPDX-License-Identifier: MIT */
/* The document around the data.  Nothing of the recording is in it but as base64. */
#ifndef PFMON_EXPORT_HTML_PAGE_H
#define PFMON_EXPORT_HTML_PAGE_H

#include <stdio.h>

#include <glib.h>

void page_write(FILE *out, GBytes *json, GBytes *columns);

#endif /* PFMON_EXPORT_HTML_PAGE_H */
