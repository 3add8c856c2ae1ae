// SPDX-License-Identifier: MIT
/*
 * Fails each allocation of libpmu and libpmu-record in turn.  The call must say so, leak
 * nothing, and work when repeated; or else do without.  The results must be as ever.
 *
 * Machines: host
 */
#include <dirent.h>
#include <glib.h>
#include <locale.h>
#include <mntent.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <pmu/pages.h>
#include <pmu/sample.h>

#include "base/error.h"
#include "base/handle.h"
#include "event/event.h"
#include "fake_sysfs.h"
#include "record/error.h"
#include "support/failure.h"

static long countdown;	   /* the allocation that brings this to 0 fails */
static const char *failed; /* its function */
static GHashTable *blocks; /* that the libraries have yet to free */
static GString *results;

static bool is_due(const char *function)
{
	if (!countdown || --countdown)
		return false;
	failed = function;
	errno = ENOMEM;
	return true;
}

static void *keep(void *block)
{
	if (block)
		g_hash_table_add(blocks, block);
	return block;
}

static void *move(void *old, void *block)
{
	if (block)
		g_hash_table_remove(blocks, old);
	return keep(block);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* tests/build.mk finds these, and has the linker divert the libraries' calls to them. */
#define WRAP(type, name, ...)            \
	type __real_##name(__VA_ARGS__); \
	type __wrap_##name(__VA_ARGS__); \
	type __wrap_##name(__VA_ARGS__)

WRAP(void, free, void *block)
{
	g_hash_table_remove(blocks, block);
	__real_free(block);
}

WRAP(void *, malloc, size_t size)
{
	return is_due("malloc") ? NULL : keep(__real_malloc(size));
}

WRAP(void *, calloc, size_t nr, size_t size)
{
	return is_due("calloc") ? NULL : keep(__real_calloc(nr, size));
}

WRAP(void *, realloc, void *old, size_t size)
{
	return is_due("realloc") ? NULL : move(old, __real_realloc(old, size));
}

WRAP(void *, reallocarray, void *old, size_t nr, size_t size)
{
	return is_due("reallocarray") ? NULL : move(old, __real_reallocarray(old, nr, size));
}

WRAP(char *, strdup, const char *text)
{
	return is_due("strdup") ? NULL : keep(__real_strdup(text));
}

WRAP(char *, strndup, const char *text, size_t size)
{
	return is_due("strndup") ? NULL : keep(__real_strndup(text, size));
}

__attribute__((format(printf, 2, 3))) int __wrap_asprintf(char **text, const char *format, ...);

WRAP(int, asprintf, char **text, const char *format, ...)
{
	va_list args;
	int length;

	if (is_due("asprintf"))
		return -1;
	va_start(args, format);
	length = vasprintf(text, format, args);
	va_end(args);
	keep(*text);
	return length;
}

WRAP(FILE *, fopen, const char *path, const char *mode)
{
	return is_due("fopen") ? NULL : __real_fopen(path, mode);
}

WRAP(FILE *, open_memstream, char **text, size_t *size)
{
	return is_due("open_memstream") ? NULL : __real_open_memstream(text, size);
}

WRAP(FILE *, setmntent, const char *path, const char *mode)
{
	return is_due("setmntent") ? NULL : __real_setmntent(path, mode);
}

WRAP(DIR *, opendir, const char *path)
{
	return is_due("opendir") ? NULL : __real_opendir(path);
}

WRAP(int, scandir, const char *path, struct dirent ***entries, void *filter, void *compare)
{
	return is_due("scandir") ? -1 : __real_scandir(path, entries, filter, compare);
}

WRAP(locale_t, newlocale, int mask, const char *name, locale_t base)
{
	return is_due("newlocale") ? NULL : __real_newlocale(mask, name, base);
}

WRAP(void *, tsearch, const void *key, void **root, void *compare)
{
	return is_due("tsearch") ? NULL : __real_tsearch(key, root, compare);
}

WRAP(ZSTD_CCtx *, ZSTD_createCCtx, void)
{
	return is_due("ZSTD_createCCtx") ? NULL : __real_ZSTD_createCCtx();
}

WRAP(ZSTD_DCtx *, ZSTD_createDCtx, void)
{
	return is_due("ZSTD_createDCtx") ? NULL : __real_ZSTD_createDCtx();
}

WRAP(size_t, ZSTD_compress2, ZSTD_CCtx *zstd, void *to, size_t room, const void *from, size_t size)
{
	return is_due("ZSTD_compress2") ? (size_t)-ZSTD_error_memory_allocation :
					  __real_ZSTD_compress2(zstd, to, room, from, size);
}

/* Handles are kept for reuse.  Each counts as one allocation, so that all runs count alike. */
WRAP(void *, pmui_handle_create, struct pmui_pool *pool)
{
	void *handle;
	long rest;

	if (is_due("pmui_handle_create"))
		return NULL;
	rest = countdown;
	countdown = 0;
	handle = __real_pmui_handle_create(pool);
	countdown = rest;
	g_hash_table_remove(blocks, handle);
	return handle;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define note(...) g_string_append_printf(results, __VA_ARGS__)

static bool must_repeat(int err, bool had_failed, const char *call)
{
	g_autofree char *message = g_strconcat(pmu_error_message(), pmu_record_error_message(),
					       NULL);

	if (!err)
		return false;
	if (had_failed || !failed || err != -ENOMEM || !strstr(message, "memory"))
		fail_msg("%s gave %d, '%s', %s a failure of %s", call, err, message,
			 had_failed ? "after" : "on", failed ?: "nothing");
	return true;
}

#define insist(call)                                             \
	do {                                                     \
		size_t length_ = results->len;                   \
		bool had_failed_;                                \
                                                                 \
		do {                                             \
			had_failed_ = failed;                    \
			g_string_truncate(results, length_);     \
			pmui_error_set("%s", "");                \
			pmui_record_error_set("%s", "");         \
		} while (must_repeat(call, had_failed_, #call)); \
	} while (0)

static int count_descriptors(void)
{
	g_autoptr(GDir) dir = g_dir_open("/proc/self/fd", 0, NULL);
	int nr = 0;

	while (g_dir_read_name(dir))
		nr++;
	return nr;
}

static void run(void (*scenario)(void), long nth)
{
	int nr_descriptors = count_descriptors();

	g_string_truncate(results, 0);
	g_hash_table_remove_all(blocks);
	failed = NULL;
	countdown = nth;
	scenario();
	countdown = 0;
	if (nth && (g_hash_table_size(blocks) || count_descriptors() != nr_descriptors))
		fail_msg("a leak when allocation %ld, by %s, fails", nth, failed ?: "nothing");
}

/* The first run also loads what the library keeps for good. */
static void sweep(void (*scenario)(void))
{
	g_autofree char *expected = NULL;
	long nth = 0;

	run(scenario, 0);
	expected = g_strdup(results->str);
	assert_true(*expected);
	do {
		run(scenario, ++nth);
		if (strcmp(results->str, expected) != 0)
			fail_msg("when allocation %ld, by %s, fails:\n%.600s\ninstead of:\n%.600s",
				 nth, failed ?: "nothing", results->str, expected);
	} while (failed);
	assert_true(nth > 1);
}

#define OPTIONS(...) (&(struct pmu_options){ sizeof(struct pmu_options), __VA_ARGS__ })

static int note_event(const struct pmu_event *event, void *data)
{
	note("%s %s %g %zu\n", event->name, event->source, event->scale, event->nr_unit_masks);
	return 0;
}

static void note_session(const struct pmu_session *session)
{
	const struct pmu_plan *plan = pmu_session_plan(session, PMU_TOTAL);
	const struct pmu_metric *metric;
	const struct pmu_seat *seat;

	for (size_t i = 0; (metric = pmu_session_metric(session, i)); i++)
		note("%s %s %s\n", metric->group, metric->name, metric->description ?: "");
	for (size_t i = 0; i < pmu_session_nr_events(session); i++)
		note_event(pmu_session_event(session, i), NULL);
	note("%zu rows, %zu sets, %d, %s\n", pmu_session_nr_rows(session), pmu_plan_nr_sets(plan),
	     pmu_plan_is_fewest(plan), pmu_plan_conflict(plan) ?: "");
	for (size_t i = 0; (seat = pmu_plan_seat(plan, i)); i++)
		note("%s %u %u %u\n", seat->event, seat->set, seat->counter, seat->in_conflict);
}

static void note_snapshot(struct pmu_snapshot *snapshot, size_t nr_events)
{
	struct pmu_count count;

	for (size_t i = 0; i < nr_events; i++) {
		insist(pmu_snapshot_count(snapshot, PMU_TOTAL, i, PMU_TOTAL, &count));
		note("%u %u %s\n", count.status, count.reason,
		     pmu_snapshot_count_detail(snapshot, PMU_TOTAL, i) ?: "");
	}
	for (size_t i = 0; pmu_snapshot_row(snapshot, i); i++)
		note("process %d\n", pmu_snapshot_row(snapshot, i)->pid);
	assert_ok(pmu_snapshot_free(snapshot));
}

static void count(const char *events, const struct pmu_options *options)
{
	struct pmu_snapshot *snapshots[4];
	struct pmu_session *session;

	insist(pmu_session_open(&session, events, options));
	note_session(session);
	insist(pmu_session_start(session));
	insist(pmu_snapshot_take(&snapshots[0], session));
	insist(pmu_session_stop(session));
	insist(pmu_snapshot_take(&snapshots[1], session));
	insist(pmu_snapshot_difference(&snapshots[2], snapshots[1], snapshots[0]));
	insist(pmu_snapshot_select(&snapshots[3], snapshots[1], &(size_t){ 0 }, 1));
	for (size_t i = 0; i < G_N_ELEMENTS(snapshots); i++)
		note_snapshot(snapshots[i], pmu_session_nr_events(session));
	assert_ok(pmu_session_close(session));
}

static void counting(void)
{
	count("{page-faults:u,minor-faults:u},task-clock:u", NULL);
}

static void counting_a_process(void)
{
	count("page-faults:u", OPTIONS(.flags = PMU_SESSION_PROCESS | PMU_SESSION_INHERIT));
}

static void *idle(void *barrier)
{
	pthread_barrier_wait(barrier);
	return NULL;
}

/* A second thread has a row of its own, and an id that is not the process's. */
static void sweep_two_threads(void **state)
{
	static pthread_barrier_t barrier;
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	assert_int_equal(pthread_create(&thread, NULL, idle, &barrier), 0);
	sweep(counting_a_process);
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);
}

/* Running out of memory must not pass for an event that the machine lacks. */
static void counting_with_best_effort(void)
{
	count("page-faults:u,software/config=999/u", OPTIONS(.flags = PMU_SESSION_BEST_EFFORT));
}

static void sampling(void)
{
	const struct pmu_sampling settings = { sizeof(settings),
					       &(struct pmu_period){ .events = 1 }, 1,
					       .ring_size = 1 << 16 };

	count("page-faults:u,minor-faults:u", OPTIONS(.sampling = &settings));
}

static void plan(const char *events, const char *metrics, uint32_t flags)
{
	struct pmu_session *session;

	insist(pmu_session_open(&session, events,
				OPTIONS(.flags = PMU_SESSION_PLAN_ONLY | flags, .model = "icx",
					.metrics = metrics, .unavailable = 0xf8)));
	note_session(session);
	assert_ok(pmu_session_close(session));
}

static void planning(void)
{
	plan("cycles,instructions,{branches,branch-misses},r1,r2;r3,L1D:REPLACEMENT", NULL,
	     PMU_SESSION_DEFAULT_METRICS);
}

static void planning_a_conflict(void)
{
	plan("{r1,r2,r3,r4}", NULL, PMU_SESSION_PLAN_ANYWAY);
}

/* The user's "ipc" hides the library's, and so must not be passed over. */
static void planning_metrics(void)
{
	plan(NULL, "ipc,branches", 0);
	assert_contains(results->str, "ipc doubled");
}

/* Every event takes the same path, and a whole list for each allocation would be slow. */
static int note_a_few(const struct pmu_event *event, void *data)
{
	note_event(event, NULL);
	return results->len > 60;
}

static int list_a_few(const struct pmu_options *options)
{
	int ret = pmu_event_for_each(options, note_a_few, NULL);

	return ret > 0 ? 0 : ret;
}

static void listing(void)
{
	insist(list_a_few(NULL));
}

static void listing_a_model(void)
{
	insist(list_a_few(OPTIONS(.flags = PMU_SESSION_PLAN_ONLY, .model = "icx")));
}

static int note_name(const char *name, void *data)
{
	note("%s\n", name);
	return 0;
}

static const char *sysfs;

/* A name in another letter case takes a search of the directory. */
static void searching_sysfs(void)
{
	static const char *const names[] = { "Sched:SCHED_switch", "power/energy-pkg/",
					     "uncore_cha/clockticks/" };
	struct pmui_topology topology;
	struct pmui_event event;

	pmui_topology_init(&topology, sysfs);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		insist(pmui_event_resolve(&event, names[i], 0, &topology));
		note("%s %g %zu\n", event.info.source, event.info.scale, (size_t)event.nr_devices);
	}
	insist(pmui_event_walk_tracepoints(&topology,
					   &(struct pmui_name_visitor){ .visit = note_name }));
	pmui_topology_release(&topology);
}

static void sweep_sysfs(void **state)
{
	fake_add_devices();
	fake_add_tracefs();
	sysfs = ((struct pmui_topology *)*state)->sysfs;
	sweep(searching_sysfs);
}

static void describing(void)
{
	const struct pmu_event *event;

	insist(pmu_event_describe(&event, "L1D:REPLACEMENT",
				  OPTIONS(.flags = PMU_SESSION_PLAN_ONLY, .model = "icx")));
	note_event(event, NULL);
	assert_ok(pmu_event_free(event));
}

static void examining_the_machine(void)
{
	struct pmu_machine *machine;
	char name[256];

	insist(pmu_cpu_name(name, sizeof(name)));
	insist(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	note("%s %s\n", name, pmu_machine_obstacle(machine, PMU_BACKEND_PERF_EVENT) ?: "");
	assert_ok(pmu_machine_close(machine));
}

/* Each record needs more room than the last, and one fills a chunk. */
static void write_recording(int fd)
{
	static const size_t lengths[] = { 1, 1000, 300000, 10 };
	struct pmu_writer *writer;

	insist(pmu_writer_open(&writer, fd));
	for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
		g_autofree char *text = g_strnfill(lengths[i], 'x');
		const char *texts[40] = { text };
		const struct pmu_record record = { PMU_RECORD_NOTE,
						   .time_ns = 100 * (i + 1),
						   .fields = &(uint64_t){ 7 * i + 1 },
						   .nr_fields = 1,
						   .texts = texts,
						   .nr_texts = 10 * (i + 1) };

		insist(pmu_writer_add(writer, &record));
		if (!i)
			insist(pmu_writer_flush(writer));
	}
	insist(pmu_writer_finish(writer));
	pmu_writer_close(writer);
}

/* Through a pipe, so that the reader cannot go back. */
static void recording(void)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	write_recording(ends[1]);
	close(ends[1]);
	insist(pmu_reader_open(&reader, ends[0]));
	for (;;) {
		insist(pmu_reader_next(reader, &record));
		if (!record)
			break;
		note("%ju %ju %u %zu\n", (uintmax_t)record->time_ns, (uintmax_t)record->fields[0],
		     record->nr_texts, strlen(record->texts[0]));
	}
	pmu_reader_close(reader);
	close(ends[0]);
	assert_string_equal(results->str,
			    "100 1 10 1\n200 8 20 1000\n300 15 30 300000\n400 22 40 10\n");
}

static void summing_pages(void)
{
	static const uint32_t keys[] = { 0, PMU_PAGES_NODE, PMU_PAGES_EVERY_KEY };
	struct pmu_page_sum *sums;
	struct pmu_pages *pages;
	size_t nr;

	insist(pmu_pages_open(&pages));
	for (uint64_t i = 0; i < 300; i++) {
		const struct pmu_page_sum sum = { i % 7 << i % 5 * 9, i % 11, i % 3, 1, i, 1 };

		insist(pmu_pages_add(pages, &sum, 1));
	}
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		insist(pmu_pages_query(pages, &(struct pmu_pages_query){ .by = keys[i] }, &sums,
				       &nr));
		for (const struct pmu_page_sum *sum = sums; sum < sums + nr; sum++)
			note("%ju %u %u %ju %ju\n", (uintmax_t)sum->page, sum->area, sum->node,
			     (uintmax_t)sum->reads, (uintmax_t)sum->writes);
		free(sums);
	}
	pmu_pages_close(pages);
	assert_true(g_str_has_prefix(results->str, "0 0 0 44850 300\n"));
}

static void sweep_state(void **state)
{
	sweep(*state);
}

#define swept(scenario)                                             \
	{                                                           \
#scenario, sweep_state, .initial_state = (scenario) \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		swept(counting),
		cmocka_unit_test(sweep_two_threads),
		swept(counting_with_best_effort),
		swept(sampling),
		swept(planning),
		swept(planning_a_conflict),
		swept(planning_metrics),
		swept(listing),
		swept(listing_a_model),
		fake_test(sweep_sysfs, fake_server),
		swept(describing),
		swept(examining_the_machine),
		swept(recording),
		swept(summing_pages),
	};
	g_autofree char *dir = g_dir_make_tmp(NULL, NULL);
	g_autofree char *group = g_build_filename(dir, "ipc.metrics", NULL);
	int nr_failed;

	blocks = g_hash_table_new(NULL, NULL);
	results = g_string_new("");
	g_file_set_contents(group, "doubled = 2.0 * instructions / cycles # Twice\n", -1, NULL);
	setenv("PMU_METRICS_PATH", dir, true);
	nr_failed = cmocka_run_group_tests(tests, NULL, NULL);
	unlink(group);
	rmdir(dir);
	return nr_failed;
}
