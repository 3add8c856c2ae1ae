// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "verb/feed.h"

#define FLUSH_US 50000

struct feed {
	const struct feed_reader *reader;
	struct output output;
	int fds[2]; /* the recorder writes to the second */

	GThread *printer;
	GThread *flusher;
	GAsyncQueue *done;
};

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
		part->rank = feed->output.rank;
		feed->reader->print(&feed->output, recording, feed->reader->data);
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
		output_flush(&feed->output);
	return NULL;
}

/* Signals are for the recorder, which reads them from a descriptor. */
static void start_threads(struct feed *feed)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	feed->done = g_async_queue_new();
	feed->printer = g_thread_new("printer", consume, feed);
	feed->flusher = g_thread_new("flusher", flush, feed);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void join_threads(struct feed *feed)
{
	g_thread_join(feed->printer);
	g_async_queue_push(feed->done, feed);
	g_thread_join(feed->flusher);
	g_async_queue_unref(feed->done);
}

int feed_run(struct record_config *config, const struct feed_reader *reader, struct result *result)
{
	struct feed feed = { .reader = reader };
	struct recorder *recorder = NULL;
	int status = STATUS_FAILED;

	if (pipe2(feed.fds, O_CLOEXEC))
		return fail(STATUS_FAILED, "cannot make a pipe for the recording: %m");
	config->fd = feed.fds[1];
	/* There are no threads until the command has been forked. */
	if (!recorder_open(&recorder, config) && !reader->open(&feed.output, reader->data)) {
		start_threads(&feed);
		status = recorder_run(recorder, result);
	}
	g_clear_pointer(&recorder, recorder_close);
	close(feed.fds[1]);
	if (!feed.printer) {
		close(feed.fds[0]);
		return status;
	}
	join_threads(&feed);
	return output_close(&feed.output) ? STATUS_FAILED : status;
}
