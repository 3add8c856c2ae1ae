// SPDX-License-Identifier: MIT
/* The source of threads' waits for one another. */
#include "base/clock.h"
#include "base/message.h"
#include "record/loadable.h"
#include "record/preload.h"
#include "record/source.h"

/* A wait that has begun, unless its time is 0. */
struct wait {
	uint64_t begin_ns;
	uint64_t object;
	uint32_t kind;
	uint32_t location;
};

/* A thread.  It outlives its ring if it exits from an OpenMP region that its master has yet to end. */
struct waiter {
	struct capture *capture;
	pid_t pid;
	pid_t tid;
	pid_t last_waker;
	uint64_t closed_ns; /* 0 while it has its ring */
	struct journal_track track;
	struct wait wait;
	GList link; /* in team_waiters(), while it waits at the end of a region */
};

struct waker {
	pid_t tid;
	uint64_t time_ns;
	uint32_t location;
};

static GQueue *team_waiters(const struct capture *capture)
{
	return capture->states[SOURCE_SYNC];
}

static bool is_at_end_of_team(const struct wait *wait)
{
	return wait->begin_ns && wait->kind == PMU_WAIT_OPENMP_BARRIER && wait->object;
}

static int prepare(struct capture *capture)
{
	const struct count_config *count = capture->config->count;
	int err = loadable_check(count->program ?: count->command[0]);

	capture->states[SOURCE_SYNC] = g_queue_new();
	if (err)
		return err;
	err = preload_add("sync.so");
	if (err == -ENOENT)
		message("this pfmon has no --sync: sync.so is only built for x86-64 and arm64");
	return err;
}

static struct waiter *waiter_of(struct stream *stream)
{
	struct waiter *waiter = stream->states[SOURCE_SYNC];

	if (waiter)
		return waiter;
	waiter = stream->states[SOURCE_SYNC] = g_new(struct waiter, 1);
	*waiter = (struct waiter){ stream->capture, stream->pid, stream->tid, .link.data = waiter };
	return waiter;
}

static void free_waiter(struct waiter *waiter)
{
	journal_close_track(waiter->capture->journal, &waiter->track);
	g_free(waiter);
}

static void forget_wait(struct waiter *waiter)
{
	if (is_at_end_of_team(&waiter->wait))
		g_queue_unlink(team_waiters(waiter->capture), &waiter->link);
	waiter->wait.begin_ns = 0;
}

static void put_waker(uint64_t *fields, struct waiter *waiter, const struct waker *waker)
{
	uint64_t begin_ns = waiter->wait.begin_ns;

	/* It may never wait itself, and so have no ring to be known by. */
	if (waker->tid != waiter->last_waker)
		tasks_thread(waiter->capture->tasks, waiter->pid, waker->tid);
	waiter->last_waker = waker->tid;
	fields[PMU_WAIT_WAKER_TID] = waker->tid;
	fields[PMU_WAIT_WAKER_LOCATION] = waker->location;
	fields[PMU_WAIT_WOKEN_NS] = MIN(MAX(waker->time_ns, begin_ns) - begin_ns,
					fields[PMU_WAIT_DURATION_NS]);
}

/* With no @waker, it was never seen to end. */
static void end_wait(struct waiter *waiter, uint64_t end_ns, const struct waker *waker)
{
	const struct wait *wait = &waiter->wait;
	struct capture *capture = waiter->capture;
	uint64_t fields[] = {
		[PMU_WAIT_KIND] = wait->kind,
		[PMU_WAIT_DURATION_NS] = MAX(end_ns, wait->begin_ns) - wait->begin_ns,
		[PMU_WAIT_OBJECT] = is_at_end_of_team(wait) ? 0 : wait->object,
		[PMU_WAIT_LOCATION] = wait->location,
		[PMU_WAIT_IS_UNFINISHED] = !waker,
	};

	if (!wait->begin_ns)
		return;
	if (waker && waker->tid > 0 && waker->tid != waiter->tid)
		put_waker(fields, waiter, waker);
	if (!waiter->track.id)
		journal_open_track(capture->journal, &waiter->track, waiter->pid, waiter->tid,
				   NULL);
	journal_add_to_track(capture->journal, &waiter->track,
			     (struct pmu_record){ PMU_RECORD_WAIT, .time_ns = wait->begin_ns,
						  .fields = fields,
						  .nr_fields = G_N_ELEMENTS(fields) });
	capture->amounts[SOURCE_SYNC]++;
	forget_wait(waiter);
}

static void end_team(const struct waiter *master, const struct pmui_wait_end_record *end,
		     const struct waker *waker)
{
	for (GList *link = team_waiters(master->capture)->head; link;) {
		struct waiter *member = link->data;

		link = link->next;
		if (member->pid != master->pid || member->wait.object != end->team)
			continue;
		end_wait(member, end->time_ns, waker);
		if (member->closed_ns)
			free_waiter(member);
	}
}

static int read_wait(struct stream *stream, struct pmui_record header, const void *record)
{
	struct waiter *waiter = waiter_of(stream);
	struct pmui_wait_record begin;

	if (header.nr_words * 8 < sizeof(begin) || header.id > PMU_WAIT_SEMAPHORE)
		return -EBADMSG;
	begin = *(const struct pmui_wait_record *)record;
	/* A signal handler may have jumped out of the last. */
	end_wait(waiter, begin.time_ns, NULL);
	waiter->wait = (struct wait){ begin.time_ns, begin.object, header.id,
				      stream_locate(stream, begin.site, begin.time_ns) };
	if (is_at_end_of_team(&waiter->wait))
		g_queue_push_tail_link(team_waiters(waiter->capture), &waiter->link);
	return 0;
}

static int read_end(struct stream *stream, struct pmui_record header, const void *record)
{
	struct waiter *waiter = waiter_of(stream);
	struct pmui_wait_end_record end;
	struct waker waker;

	if (header.nr_words * 8 < sizeof(end))
		return -EBADMSG;
	end = *(const struct pmui_wait_end_record *)record;
	/* In a PID namespace, the first thread goes by the id that the collector sees. */
	waker = (struct waker){ end.waker_tid == end.pid ? waiter->pid : end.waker_tid,
				end.waker_ns, stream_locate(stream, end.waker_site, end.time_ns) };
	if (header.id == PMUI_WAIT_REFUSED)
		forget_wait(waiter);
	else if (header.id == PMUI_WAIT_TEAM_ENDED)
		end_team(waiter, &end, &waker);
	else
		end_wait(waiter, end.time_ns, &waker);
	return 0;
}

static int read_record(struct stream *stream, struct pmui_record header, const void *record)
{
	if (header.kind == PMUI_RECORD_WAIT)
		return read_wait(stream, header, record);
	if (header.kind == PMUI_RECORD_WAIT_END)
		return read_end(stream, header, record);
	space_load(&tasks_process(stream->capture->tasks, stream->pid)->space, false);
	return 0;
}

/* The end of a team must be read after its members' arrivals. */
static uint64_t stamp(struct pmui_record header, const void *data)
{
	const struct pmui_wait_record *record = data;

	return header.nr_words * 8 < sizeof(*record) ? 0 : record->time_ns;
}

static void abandon(struct waiter *waiter)
{
	end_wait(waiter, waiter->closed_ns, NULL);
	free_waiter(waiter);
}

static void close_stream(struct stream *stream)
{
	struct waiter *waiter = stream->states[SOURCE_SYNC];

	if (!waiter)
		return;
	waiter->closed_ns = clock_now_ns();
	if (!is_at_end_of_team(&waiter->wait))
		abandon(waiter);
}

/* Every ring has been closed. */
static void conclude(struct capture *capture)
{
	for (struct waiter *waiter; (waiter = g_queue_peek_head(team_waiters(capture)));)
		abandon(waiter);
}

static void release(struct capture *capture)
{
	if (!team_waiters(capture))
		return;
	conclude(capture);
	g_queue_free(team_waiters(capture));
}

const struct record_source sync_source = {
	.one = "wait",
	.many = "waits",
	.prepare = prepare,
	.conclude = conclude,
	.release = release,
	.ring_kinds = RING_KIND(PMUI_RECORD_WAIT) | RING_KIND(PMUI_RECORD_WAIT_END) |
		      RING_KIND(PMUI_RECORD_WAIT_CODE),
	.read = read_record,
	.stamp = stamp,
	.close = close_stream,
};
