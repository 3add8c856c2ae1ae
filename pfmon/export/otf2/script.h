/* SPDX-License-Identifier: MIT */
/* One thread's timeline, kept until it is whole, since OTF2 wants it nested and in order. */
#ifndef PFMON_EXPORT_OTF2_SCRIPT_H
#define PFMON_EXPORT_OTF2_SCRIPT_H

#include "export/otf2/definitions.h"

struct script {
	const struct thread *thread;
	struct definitions *definitions;
	struct notes *notes;
	GArray *scenes;		/* what has a beginning and an end */
	GArray *details;	/* of the scenes */
	uint64_t first_call_ns; /* UINT64_MAX if it never called MPI */
	guint latest_call;
};

struct script *script_new(const struct thread *thread, struct definitions *definitions,
			  struct notes *notes);
void script_free(struct script *script);

void script_add_slice(struct script *script, const struct slice *slice);
void script_add_mark(struct script *script, const struct instant *mark);
void script_add_flow(struct script *script, const struct flow *flow);

void script_write(const struct script *script, OTF2_EvtWriter *out);

#endif /* PFMON_EXPORT_OTF2_SCRIPT_H */
