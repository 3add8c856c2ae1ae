/* SPDX-License-Identifier: MIT */
/* Why a count is not exact, as a sentence. */
#ifndef PMUI_SESSION_DETAIL_H
#define PMUI_SESSION_DETAIL_H

#include "session/session.h"

/* @evidence covers all core types.  Returns NULL for an exact count, and otherwise @text. */
const char *pmui_detail(const struct pmui_evidence *evidence, const struct pmui_member *member,
			const struct pmui_topology *topology, char *text, size_t size);

#endif
