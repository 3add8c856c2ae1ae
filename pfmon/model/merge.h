/* SPDX-License-Identifier: MIT */
/* Puts a recording's parts on one timeline. */
#ifndef PFMON_MODEL_MERGE_H
#define PFMON_MODEL_MERGE_H

#include "model/recording.h"

/* Gives the parts their order and their indices, with each job's ranks together. */
void merge_sort_parts(struct recording *recording);

/* Reads the ranks' files once, to match their messages.  Gives every part its map of time. */
void merge_parts(struct recording *recording);

#endif /* PFMON_MODEL_MERGE_H */
