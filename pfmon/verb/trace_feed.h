/* SPDX-License-Identifier: MIT */
/* Prints a recording as a trace while it is being made. */
#ifndef PFMON_VERB_TRACE_FEED_H
#define PFMON_VERB_TRACE_FEED_H

#include "format/output.h"
#include "view/view.h"

struct feed {
	struct output *output;
	const struct view_options *options;
	int fds[2]; /* the recorder writes to the second */

	GThread *printer;
	GThread *flusher;
	GAsyncQueue *done;
};

int feed_open(struct feed *feed, struct output *output, const struct view_options *options);

/* It makes threads, so the command must have been forked. */
void feed_start(struct feed *feed);

/* After the recorder's end.  Waits until all has been printed. */
void feed_close(struct feed *feed);

#endif /* PFMON_VERB_TRACE_FEED_H */
