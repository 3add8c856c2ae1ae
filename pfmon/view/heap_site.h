/* SPDX-License-Identifier: MIT */
/* Whom to charge with an allocation, given its stack. */
#ifndef PFMON_VIEW_HEAP_SITE_H
#define PFMON_VIEW_HEAP_SITE_H

#include "model/objects.h"

/* Whether the C or C++ library, or the loader, took it for itself, as for stdout's buffer. */
bool heap_is_runtimes(const struct stack *stack);

/* The call that asked for it: that of strdup() or operator new, say, and not theirs of malloc(). */
const struct location *heap_site(const struct stack *stack);

#endif /* PFMON_VIEW_HEAP_SITE_H */
