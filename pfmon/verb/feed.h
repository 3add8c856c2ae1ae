/* SPDX-License-Identifier: MIT */
/* Prints a recording while it is being made. */
#ifndef PFMON_VERB_FEED_H
#define PFMON_VERB_FEED_H

#include "format/output.h"
#include "model/recording.h"

/* Reads @recording to its end, in a thread of its own. */
typedef void feed_printer(struct output *output, struct recording *recording, void *data);

struct feed {
	struct output *output;
	feed_printer *print;
	void *data;
	int fds[2]; /* the recorder writes to the second */

	GThread *printer;
	GThread *flusher;
	GAsyncQueue *done;
};

int feed_open(struct feed *feed, struct output *output, feed_printer *print, void *data);

/* It makes threads, so the command must have been forked. */
void feed_start(struct feed *feed);

/* After the recorder's end.  Waits until all has been printed. */
void feed_close(struct feed *feed);

#endif /* PFMON_VERB_FEED_H */
