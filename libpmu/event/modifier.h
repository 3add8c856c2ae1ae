/* SPDX-License-Identifier: MIT */
/* What perf lets any event carry, besides its levels.  Private to event/. */
#ifndef PMUI_EVENT_MODIFIER_H
#define PMUI_EVENT_MODIFIER_H

#include "base/encoding.h"

/* Moves the likes of ":ppu" from the end of @name to @letters, which is as large. */
void pmui_modifiers_cut(char *name, char *letters);

/* Refuses those that would change the count in a way that cannot be honoured. */
int pmui_modifiers_apply(struct pmui_event *event, const char *letters);

/* Takes "name=" and the like out of @name's terms, and then the slashes if nothing is left. */
int pmui_modifiers_take_terms(struct pmui_event *event, char *name, struct pmui_topology *topology);

#endif
