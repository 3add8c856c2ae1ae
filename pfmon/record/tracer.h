/* SPDX-License-Identifier: MIT */
/* Loads trace.so, which serves both calls and the heap, into the command. */
#ifndef PFMON_RECORD_TRACER_H
#define PFMON_RECORD_TRACER_H

#include "record/config.h"

/* For either source's prepare().  Reports a command that cannot take it. */
int tracer_preload(const struct record_config *config);

#endif /* PFMON_RECORD_TRACER_H */
