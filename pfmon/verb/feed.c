// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/message.h"
#include "verb/feed.h"

#define FLUSH_US 50000

int feed_open(struct feed *feed, struct output *output, feed_printer *print, void *data)
{
	*feed = (struct feed){ output, print, .data = data };
	return pipe2(feed->fds, O_CLOEXEC) ? fail_errno("cannot make a pipe for the recording") : 0;
}

/* Nothing comes if the recorder fails at once, and that has been reported. */
static bool has_recording(int fd)
{
	struct pollfd readable = { fd, .events = POLLIN };

	return TEMP_FAILURE_RETRY(poll(&readable, 1, -1)) > 0 && readable.revents & POLLIN;
}

static void *consume(void *data)
{
	struct feed *feed = data;
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", feed->fds[0]);
	struct recording *recording;

	if (has_recording(feed->fds[0]) &&
	    !recording_open(&recording, (const char *[]){ path }, 1)) {
		struct part *part = recording->parts->pdata[0];

		recording->is_live = true;
		part->rank = feed->output->rank;
		feed->print(feed->output, recording, feed->data);
		recording_close(recording);
	}
	close(feed->fds[0]);
	return NULL;
}

/* The printer sleeps while the program does, with the last calls still in its buffer. */
static void *flush(void *data)
{
	struct feed *feed = data;

	while (!g_async_queue_timeout_pop(feed->done, FLUSH_US))
		output_flush(feed->output);
	return NULL;
}

/* Signals are for the recorder, which reads them from a descriptor. */
void feed_start(struct feed *feed)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	feed->done = g_async_queue_new();
	feed->printer = g_thread_new("printer", consume, feed);
	feed->flusher = g_thread_new("flusher", flush, feed);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void feed_close(struct feed *feed)
{
	close(feed->fds[1]);
	if (!feed->printer) {
		close(feed->fds[0]);
		return;
	}
	g_thread_join(feed->printer);
	g_async_queue_push(feed->done, feed);
	g_thread_join(feed->flusher);
	g_async_queue_unref(feed->done);
}
