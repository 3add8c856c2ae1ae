/* SPDX-License-Identifier: MIT */
/* What pfmon inherited and changes for itself, and the command must find as it was. */
#ifndef PFMON_LAUNCH_INHERITANCE_H
#define PFMON_LAUNCH_INHERITANCE_H

#include <sys/resource.h>

#include "launch/signals.h"

struct inheritance {
	struct signal_state signals;
	struct rlimit files;
};

/* Also allows pfmon all the descriptors that it may have: it needs one an event and row. */
void inheritance_save(struct inheritance *inherited);

/* In the command's process.  Also gives up whatever pfmon's own file gave it. */
int inheritance_restore(const struct inheritance *inherited);

#endif /* PFMON_LAUNCH_INHERITANCE_H */
