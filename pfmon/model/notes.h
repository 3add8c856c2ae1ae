/* SPDX-License-Identifier: MIT */
/* Sentences for whoever reads a report, each said once. */
#ifndef PFMON_MODEL_NOTES_H
#define PFMON_MODEL_NOTES_H

#include <glib.h>

/* Starts as all zeroes. */
struct notes {
	char **texts;
	size_t nr;
};

/* Past a hundred, one last note says that there were more. */
void notes_add(struct notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
void notes_add_all(struct notes *notes, const struct notes *more);
void notes_clear(struct notes *notes);

#endif /* PFMON_MODEL_NOTES_H */
