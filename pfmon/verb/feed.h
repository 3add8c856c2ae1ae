/* SPDX-License-Identifier: MIT */
/* Prints a recording while it is being made. */
#ifndef PFMON_VERB_FEED_H
#define PFMON_VERB_FEED_H

#include "format/output.h"
#include "model/recording.h"
#include "record/recorder.h"

struct feed_reader {
	/* Not called until the command is known to be recordable.  It reports a failure. */
	int (*open)(struct output *output, void *data);
	/* Reads @recording to its end, in a thread of its own. */
	void (*print)(struct output *output, struct recording *recording, void *data);
	void *data;
};

/* As recorder_run(), and waits until all has been printed. */
int feed_run(struct record_config *config, const struct feed_reader *reader, struct result *result);

#endif /* PFMON_VERB_FEED_H */
