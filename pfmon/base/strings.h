/* SPDX-License-Identifier: MIT */
/* Strings on the heap.  These report a lack of memory. */
#ifndef PFMON_BASE_STRINGS_H
#define PFMON_BASE_STRINGS_H

/* A NULL @text is copied as NULL. */
int string_copy(char **copy, const char *text);

/* Adds @text to @list, after @separator unless @list is still NULL. */
int string_append(char **list, const char *separator, const char *text);

#endif /* PFMON_BASE_STRINGS_H */
