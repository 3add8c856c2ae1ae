// SPDX-License-Identifier: MIT
#include "model/notes.h"

#define MAX_NOTES 100

void notes_add(struct notes *notes, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);

	if (!notes->texts)
		notes->texts = g_new0(char *, MAX_NOTES + 2);
	if (notes->nr > MAX_NOTES || g_strv_contains((const char *const *)notes->texts, text))
		return;
	notes->texts[notes->nr] = g_strdup(notes->nr < MAX_NOTES ? text :
								   "further notes are left out");
	notes->nr++;
}

void notes_add_all(struct notes *notes, const struct notes *more)
{
	for (size_t i = 0; i < more->nr; i++)
		notes_add(notes, "%s", more->texts[i]);
}

void notes_clear(struct notes *notes)
{
	g_strfreev(notes->texts);
	*notes = (struct notes){ 0 };
}
