// SPDX-License-Identifier: MIT
/* The source of memory accesses, which runs the chosen probe and that of first touches. */
#include <inttypes.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "protocol/plan.h"
#include "record/areas/areas.h"
#include "record/mem/homes.h"
#include "record/mem/intake.h"
#include "record/mem/probes.h"
#include "record/mem/source.h"
#include "record/source.h"

/* A probe hands over an access within this time, or it may be given to a later area. */
#define GRACE_NS (NSEC_PER_SEC / 20)

#define NO_TOUCHES "it is not known who touched each page first"

struct mem {
	struct intake intakes[MAX_INTAKES]; /* the chosen probe's comes first */
	size_t nr_intakes;
	int epoll_fd;
	char *apology;	     /* for the choice; or NULL */
	char *touch_excuse;  /* for going without first touches; or NULL */
	uint64_t drained_ns; /* when the present round began */
};

#define for_each_intake(intake, mem)                                                              \
	for (struct intake *intake = (mem)->intakes; intake < (mem)->intakes + (mem)->nr_intakes; \
	     intake++)

static struct mem *mem_of(const struct capture *capture)
{
	return capture->states[SOURCE_MEM];
}

static void drop_last_probe(struct mem *mem)
{
	struct intake *intake = &mem->intakes[--mem->nr_intakes];

	if (intake->watch.probe->release)
		intake->watch.probe->release(&intake->watch);
	intake_release(intake);
}

static int add_probe(struct capture *capture, enum pmu_probe_kind kind)
{
	struct mem *mem = mem_of(capture);
	struct intake *intake = &mem->intakes[mem->nr_intakes++];

	intake_init(intake, capture, kind);
	return intake->watch.probe->prepare ? intake->watch.probe->prepare(&intake->watch) : 0;
}

/* Nobody has asked for them, so the run goes on without. */
static void give_up_touches(struct mem *mem)
{
	drop_last_probe(mem);
	mem->touch_excuse = g_strdup("page faults could not be sampled");
}

static int prepare(struct capture *capture)
{
	struct mem *mem = capture->states[SOURCE_MEM] = g_new0(struct mem, 1);
	int kind, err;

	mem->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (mem->epoll_fd < 0)
		return fail_errno("cannot wait for memory accesses");
	capture->homes = homes_new(HOMES_SYSFS);
	kind = probes_choose(capture, &mem->apology);
	err = kind < 0 ? kind : add_probe(capture, kind);
	if (err || probes[kind].counts_pages)
		return err;
	mem->touch_excuse = probes_excuse(PMU_PROBE_FIRST_TOUCH, capture);
	if (!mem->touch_excuse && add_probe(capture, PMU_PROBE_FIRST_TOUCH))
		give_up_touches(mem);
	return 0;
}

static int begin_probe(struct mem *mem, struct intake *intake)
{
	struct watch *watch = &intake->watch;
	struct epoll_event readable = { .events = EPOLLIN };
	int err;

	watch->pid = watch->capture->pid;
	err = watch->probe->begin ? watch->probe->begin(watch) : 0;
	if (err)
		return err;
	readable.data.fd = watch->fd;
	if (watch->fd >= 0 && epoll_ctl(mem->epoll_fd, EPOLL_CTL_ADD, watch->fd, &readable))
		return fail_errno("cannot wait for memory accesses");
	intake_define(intake);
	return 0;
}

static int attach(struct capture *capture)
{
	struct mem *mem = mem_of(capture);
	int err = begin_probe(mem, &mem->intakes[0]);

	if (err)
		return err;
	if (mem->nr_intakes > 1 && begin_probe(mem, &mem->intakes[1]))
		give_up_touches(mem);
	journal_warn_lines(capture->journal, mem->apology);
	if (mem->touch_excuse)
		journal_note(capture->journal, NO_TOUCHES ": %s", mem->touch_excuse);
	return 0;
}

static int poll_fd(const struct capture *capture)
{
	return mem_of(capture)->epoll_fd;
}

/* A descriptor whose process has gone would wake the recorder for ever. */
static void stop_polling_the_dead(struct mem *mem)
{
	struct epoll_event events[MAX_INTAKES];
	int nr = epoll_wait(mem->epoll_fd, events, MAX_INTAKES, 0);

	for (int i = 0; i < nr; i++)
		if (events[i].events & (EPOLLHUP | EPOLLERR))
			epoll_ctl(mem->epoll_fd, EPOLL_CTL_DEL, events[i].data.fd, NULL);
}

static int drain(struct capture *capture, bool is_last_time)
{
	struct mem *mem = mem_of(capture);
	int err = 0;

	mem->drained_ns = clock_now_ns();
	stop_polling_the_dead(mem);
	for_each_intake(intake, mem)
		if (!err && intake->watch.probe->drain)
			err = intake->watch.probe->drain(&intake->watch, is_last_time);
	return err;
}

static void digest(struct capture *capture, bool is_last_time)
{
	struct mem *mem = mem_of(capture);
	uint64_t time_ns = is_last_time ? UINT64_MAX : mem->drained_ns - GRACE_NS;

	for_each_intake(intake, mem)
		if (is_last_time && intake->watch.probe->conclude)
			intake->watch.probe->conclude(&intake->watch);
	intakes_sort(mem->intakes, mem->nr_intakes, time_ns);
	areas_settle(capture, time_ns);
}

bool mem_wants_farewells(void)
{
	struct homes *homes = homes_new(HOMES_SYSFS);
	bool has_nodes = homes_differ(homes);

	homes_free(homes);
	return has_nodes;
}

void mem_hear_farewell(struct capture *capture, pid_t pid, uint64_t start, uint64_t length)
{
	bool is_end = length == PLAN_EVERYTHING;

	if (!mem_of(capture))
		return;
	for_each_intake(intake, mem_of(capture))
		if (is_end && intake->watch.probe->farewell)
			intake->watch.probe->farewell(&intake->watch, pid);
	homes_ask_last(capture->homes, pid, start, is_end ? HOMES_EVERYTHING : length);
	homes_look(capture->homes, clock_now_ns());
}

static void warn_of_losses(struct intake *intake)
{
	const struct probe_row *row = &probes[intake->kind];
	uint64_t nr_lost = backlog_losses(&intake->backlog);

	if (nr_lost)
		journal_warn(
			intake->watch.capture->journal,
			"the source '%s' lost %" PRIu64 " %s and kept %" PRIu64
			", as they came faster than pfmon could take them; its counts are too low",
			row->name, nr_lost, row->unit, intake->total);
}

static void conclude(struct capture *capture)
{
	g_autofree char *notes = homes_notes(capture->homes);

	for_each_intake(intake, mem_of(capture))
		warn_of_losses(intake);
	for (char *rest = notes; rest;)
		journal_note(capture->journal, "%s", strsep(&rest, "\n"));
}

static void summarize(const struct capture *capture, GString *line)
{
	struct mem *mem = mem_of(capture);

	for_each_intake(intake, mem)
		g_string_append_printf(line, "%s%s: %" PRIu64 " %s",
				       intake == mem->intakes ? " (" : "; ",
				       probes[intake->kind].name, intake->total,
				       probes[intake->kind].unit);
	g_string_append_c(line, ')');
}

static void release(struct capture *capture)
{
	struct mem *mem = mem_of(capture);

	if (!mem)
		return;
	while (mem->nr_intakes)
		drop_last_probe(mem);
	g_clear_pointer(&capture->homes, homes_free);
	if (mem->epoll_fd >= 0)
		close(mem->epoll_fd);
	g_free(mem->apology);
	g_free(mem->touch_excuse);
	g_free(mem);
}

static int read_record(struct stream *stream, struct pmui_record header, const void *record)
{
	struct watch *watch = &mem_of(stream->capture)->intakes->watch;

	return watch->probe->read(watch, stream, header, record);
}

static uint64_t stamp(struct pmui_record header, const void *record)
{
	for (int kind = 0; kind < NR_PROBES; kind++) {
		const struct probe *probe = probes[kind].probe;

		if (probe && probe->stamp && probe->ring_kinds & RING_KIND(header.kind))
			return probe->stamp(header, record);
	}
	return 0;
}

static void close_stream(struct stream *stream)
{
	struct watch *watch = &mem_of(stream->capture)->intakes->watch;

	if (watch->probe->close)
		watch->probe->close(watch, stream);
}

static uint64_t more_ring_kinds(const struct capture *capture)
{
	return mem_of(capture)->intakes->watch.probe->ring_kinds;
}

const struct record_source mem_source = {
	.one = "page count",
	.many = "page counts",
	.prepare = prepare,
	.attach = attach,
	.poll_fd = poll_fd,
	.drain = drain,
	.digest = digest,
	.conclude = conclude,
	.summarize = summarize,
	.release = release,
	.more_ring_kinds = more_ring_kinds,
	.read = read_record,
	.stamp = stamp,
	.close = close_stream,
};
