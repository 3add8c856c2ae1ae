/* SPDX-License-Identifier: MIT */
/* What is known of CPU models: their counters, and which events may use which. */
#ifndef PMUI_EVENT_MODEL_H
#define PMUI_EVENT_MODEL_H

#include "base/topology.h"

/*
 * Makes the fresh @topology that of a machine with @model's core types, each with
 * its `implemented` counters, so that events resolve as they would there.
 * -ENOENT for an unknown model.
 */
int pmui_model_pretend(struct pmui_topology *topology, const char *model);

/*
 * Gives each core type of the loaded @topology its `model` and `implemented`,
 * unless that has been done.  Resolving a hardware event does so.
 */
void pmui_model_identify(struct pmui_topology *topology);

/* The name of libpfm4's table for a core type of the loaded @topology; NULL if we cannot say. */
const char *pmui_model_libpfm_table(const struct pmui_topology *topology, size_t type);

/* What to tell the user if no table knows the CPU of the loaded @topology; or NULL. */
const char *pmui_model_notice(const struct pmui_topology *topology);

#endif
