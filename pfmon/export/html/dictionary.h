/* SPDX-License-Identifier: MIT */
/* Numbers for the texts of a timeline, so that each is written once. */
#ifndef PFMON_EXPORT_HTML_DICTIONARY_H
#define PFMON_EXPORT_HTML_DICTIONARY_H

#include "format/json_writer.h"
#include "model/recording.h"

struct dictionary *dictionary_new(void);
void dictionary_free(struct dictionary *dictionary);

/* From 0.  Both texts must outlive @dictionary. */
guint dictionary_label(struct dictionary *dictionary, const char *kind, const char *name);

/* From 1, and 0 for NULL.  It copies @text. */
guint dictionary_text(struct dictionary *dictionary, const char *text);

/* The members "labels", "texts" and "events". */
void dictionary_put(struct json *json, const struct dictionary *dictionary,
		    const struct recording *recording);

#endif /* PFMON_EXPORT_HTML_DICTIONARY_H */
