/* SPDX-License-Identifier: MIT */
/* Loads trace.so, which serves calls, the heap and memory accesses, into the command. */
#ifndef PFMON_RECORD_TRACER_H
#define PFMON_RECORD_TRACER_H

#include "record/config.h"

/* For either source's prepare().  Reports a command that cannot take it. */
int tracer_preload(const struct record_config *config);

/* The same, but such a command just goes without.  @more_flags are of enum plan_setting. */
int tracer_offer(const struct record_config *config, uint32_t more_flags);

#endif /* PFMON_RECORD_TRACER_H */
