/* SPDX-License-Identifier: MIT */
/* Options that list threads or ranks. */
#ifndef PFMON_VERB_ID_LIST_H
#define PFMON_VERB_ID_LIST_H

#include <glib.h>

/* These append to an array of unsigned int, made if NULL.  @complaint is for an empty @list. */
int id_list_add_threads(GArray **tids, const char *list, const char *complaint);
int id_list_add_ranks(GArray **ranks, const char *list, const char *complaint);

#endif /* PFMON_VERB_ID_LIST_H */
