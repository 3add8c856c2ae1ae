// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/clock.h"
#include "base/compare.h"
#include "record/areas/areas.h"
#include "record/mem/homes.h"
#include "record/mem/intake.h"
#include "record/mem/probes.h"
#include "record/mem/sums.h"

/* In accesses.  The limit is more than a second of page faults on a busy CPU. */
#define BACKLOG_LIMIT (1 << 21)
#define BACKLOG_BATCH (1 << 15)

/* Finer digits of a time do not compress. */
#define TIME_STEP_NS 1024

static struct intake *intake_of(struct watch *watch)
{
	return (struct intake *)watch;
}

/* Exact counts must not be lost, and since they come with their areas they need not wait. */
void watch_add(struct watch *watch, const struct access *accesses, size_t nr)
{
	struct intake *intake = intake_of(watch);

	backlog_add(&intake->backlog, accesses, nr);
	if (intake->kind == PMU_PROBE_EXACT && backlog_length(&intake->backlog) >= BACKLOG_BATCH)
		intakes_sort(intake, 1, UINT64_MAX);
}

void watch_lose(struct watch *watch, uint64_t nr)
{
	backlog_lose(&intake_of(watch)->backlog, nr);
}

void intake_init(struct intake *intake, struct capture *capture, enum pmu_probe_kind kind)
{
	*intake = (struct intake){
		.watch = { probes[kind].probe, capture, .fd = -1 },
		.kind = kind,
		.waiting = g_array_new(false, false, sizeof(struct access)),
	};
	backlog_init(&intake->backlog, kind == PMU_PROBE_EXACT ? SIZE_MAX : BACKLOG_LIMIT);
}

void intake_release(struct intake *intake)
{
	backlog_release(&intake->backlog);
	g_array_unref(intake->waiting);
}

void intake_define(struct intake *intake)
{
	const struct watch *watch = &intake->watch;
	const struct pmu_record record = {
		.kind = PMU_RECORD_PROBE,
		FIELDS([PMU_PROBE_KIND] = intake->kind, [PMU_PROBE_PERIOD] = watch->period),
		TEXTS(watch->probe->blind_spots ?: ""),
	};

	intake->id = journal_add(watch->capture->journal, record);
}

static struct access *access_at(const GArray *accesses, guint i)
{
	return &g_array_index(accesses, struct access, i);
}

/* A sum of the working set stands for a whole mapping. */
static bool lacks_home(const struct intake *intake, const struct access *access)
{
	return !access->home && intake->kind != PMU_PROBE_WORKING_SET;
}

/* Empties the backlog, and asks for what can only be learnt while the process is there. */
static GArray *hear(struct intake *intake)
{
	struct capture *capture = intake->watch.capture;
	GArray *news = backlog_take(&intake->backlog);

	for (guint i = 0; i < news->len; i++) {
		const struct access *access = access_at(news, i);

		if (!i || access->tid != access[-1].tid) {
			tasks_thread(capture->tasks, access->pid, access->tid ?: access->pid);
			areas_meet(capture, access->pid);
		}
		if (lacks_home(intake, access))
			homes_ask(capture->homes, access->pid, access->tid, access->address);
	}
	return news;
}

static GArray *take_due(struct intake *intake, uint64_t time_ns)
{
	GArray *due = hear(intake);
	guint nr = 0;

	g_array_prepend_vals(due, intake->waiting->data, intake->waiting->len);
	g_array_set_size(intake->waiting, 0);
	for (guint i = 0; i < due->len; i++)
		if (access_at(due, i)->time_ns <= time_ns)
			*access_at(due, nr++) = *access_at(due, i);
		else
			g_array_append_vals(intake->waiting, access_at(due, i), 1);
	return g_array_set_size(due, nr);
}

static int compare_times(const void *a, const void *b)
{
	const struct access *first = a, *second = b;

	return COMPARE(first->time_ns, second->time_ns);
}

static bool is_in_order(const GArray *accesses)
{
	for (guint i = 1; i < accesses->len; i++)
		if (access_at(accesses, i)->time_ns < access_at(accesses, i - 1)->time_ns)
			return false;
	return true;
}

/* The map of areas only moves forward, so the lists are gone through as one. */
static void find_areas(struct capture *capture, GArray **lists, size_t nr)
{
	guint places[MAX_INTAKES] = { 0 };

	for (size_t i = 0; i < nr; i++)
		if (!is_in_order(lists[i]))
			g_array_sort(lists[i], compare_times);
	for (;;) {
		struct access *access = NULL;
		size_t earliest = 0;

		for (size_t i = 0; i < nr; i++)
			if (places[i] < lists[i]->len &&
			    (!access ||
			     access_at(lists[i], places[i])->time_ns < access->time_ns)) {
				access = access_at(lists[i], places[i]);
				earliest = i;
			}
		if (!access)
			return;
		places[earliest]++;
		if (!access->area)
			access->area = areas_find(capture, access->pid, access->address,
						  access->time_ns);
	}
}

static void find_nodes(const struct intake *intake, struct access *access)
{
	struct homes *homes = intake->watch.capture->homes;

	if (!access->node && intake->kind != PMU_PROBE_WORKING_SET)
		access->node = 1 + homes_node_of_cpu(homes, (int)access->cpu - 1);
	if (lacks_home(intake, access))
		access->home = 1 + homes_find(homes, access->pid, access->address, access->time_ns);
	if (!access->huge_order)
		access->huge_order = homes_huge_order(homes, access->pid, access->address);
}

static struct journal_track *track_of(const struct intake *intake, const struct access *access)
{
	struct capture *capture = intake->watch.capture;
	struct task *thread = tasks_thread(capture->tasks, access->pid, access->tid ?: access->pid);
	struct journal_track *track = probes[intake->kind].counts_pages ? &thread->touches :
									  &thread->accesses;

	if (!track->id)
		journal_open_track(capture->journal, track, thread->pid, thread->tid, NULL);
	return track;
}

static void put_on_record(struct intake *intake, const struct access *sum, unsigned int page_shift)
{
	struct capture *capture = intake->watch.capture;
	const struct pmu_record record = {
		.kind = PMU_RECORD_ACCESS,
		.time_ns = sum->time_ns - sum->time_ns % TIME_STEP_NS,
		FIELDS([PMU_ACCESS_PROBE] = intake->id, [PMU_ACCESS_AREA] = sum->area,
		       [PMU_ACCESS_PAGE] = sum->address >> page_shift,
		       [PMU_ACCESS_READS] = sum->reads, [PMU_ACCESS_WRITES] = sum->writes,
		       [PMU_ACCESS_NODE] = sum->node, [PMU_ACCESS_HOME] = sum->home,
		       [PMU_ACCESS_HUGE_ORDER] = sum->huge_order),
	};

	journal_add_to_track(capture->journal, track_of(intake, sum), record);
	intake->total += sum->reads + sum->writes;
	capture->amounts[SOURCE_MEM]++;
}

static void sift(struct watch *watch, GArray *accesses)
{
	guint nr = 0;

	for (guint i = 0; i < accesses->len; i++)
		if (watch->probe->admits(watch, access_at(accesses, i)))
			*access_at(accesses, nr++) = *access_at(accesses, i);
	g_array_set_size(accesses, nr);
}

/* Touches keep their own times, which tell who came first. */
static void write_down(struct intake *intake, GArray *accesses)
{
	unsigned int page_shift = __builtin_ctz(getpagesize());

	if (intake->watch.probe->admits)
		sift(&intake->watch, accesses);
	for (guint i = 0; i < accesses->len; i++)
		find_nodes(intake, access_at(accesses, i));
	if (!probes[intake->kind].counts_pages)
		sums_merge(accesses, page_shift);
	for (guint i = 0; i < accesses->len; i++)
		put_on_record(intake, access_at(accesses, i), page_shift);
}

void intakes_sort(struct intake *intakes, size_t nr, uint64_t time_ns)
{
	struct capture *capture = intakes->watch.capture;
	GArray *due[MAX_INTAKES];

	for (size_t i = 0; i < nr; i++)
		due[i] = take_due(&intakes[i], time_ns);
	homes_look(capture->homes, clock_now_ns());
	find_areas(capture, due, nr);
	for (size_t i = 0; i < nr; i++) {
		write_down(&intakes[i], due[i]);
		g_array_unref(due[i]);
	}
}
