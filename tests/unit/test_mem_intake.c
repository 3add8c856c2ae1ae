// SPDX-License-Identifier: MIT
/*
 * The way from a probe to the recording, with the probes and the map of areas played here.
 *
 * Machines: host
 */
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/areas/areas.h"
#include "record/mem/backlog.h"
#include "record/mem/probes.h"
#include "record/source.h"
#include "support/failure.h"

#define PAGE(n)	   ((uint64_t)(n)*getpagesize())
#define REUSE_NS   5000000 /* area 1 becomes area 2 */
#define BIT(kind)  (1U << (kind))
#define ALL_PROBES (BIT(NR_PROBES) - 1)

struct sum {
	uint64_t fields[PMU_ACCESS_HUGE_ORDER + 1];
	uint64_t time_ns;
	uint32_t track;
};

static struct rig {
	struct record_config config;
	struct capture capture;
	int fd;
	unsigned int excused, failing; /* BIT()s of probes */
	struct watch *watches[NR_PROBES];
	uint64_t map_ns;
	GArray *sums;
	GString *notes;
} rig;

void areas_meet(struct capture *capture, pid_t pid)
{
}

uint32_t areas_find(struct capture *capture, pid_t pid, uint64_t address, uint64_t time_ns)
{
	assert_true(time_ns >= rig.map_ns);
	rig.map_ns = time_ns;
	return time_ns < REUSE_NS ? 1 : 2;
}

void areas_settle(struct capture *capture, uint64_t time_ns)
{
	rig.map_ns = MAX(rig.map_ns, time_ns);
}

static int begin(struct watch *watch)
{
	int kind = 0;

	while (probes[kind].probe != watch->probe)
		kind++;
	if (rig.failing & BIT(kind))
		return -EIO;
	rig.watches[kind] = watch;
	return 0;
}

#define PLAY(name, kind)                                                \
	static char *name##_excuse(const struct capture *capture)       \
	{                                                               \
		return rig.excused & BIT(kind) ? g_strdup("no") : NULL; \
	}                                                               \
	const struct probe name##_probe = { .excuse = name##_excuse, .begin = begin }

PLAY(exact, PMU_PROBE_EXACT);
PLAY(hardware, PMU_PROBE_HARDWARE);
PLAY(bursts, PMU_PROBE_BURSTS);
PLAY(first_touch, PMU_PROBE_FIRST_TOUCH);
PLAY(working_set, PMU_PROBE_WORKING_SET);

static int set_up(void **state)
{
	static const struct count_config count;
	struct capture *capture = &rig.capture;

	rig = (struct rig){ .config.count = &count,
			    .capture.config = &rig.config,
			    .fd = memfd_create("recording", 0),
			    .sums = g_array_new(false, false, sizeof(struct sum)),
			    .notes = g_string_new("") };
	assert_ok(journal_open(&capture->journal, rig.fd, "memory"));
	capture->tasks = tasks_new(capture->journal, NULL, NULL, false);
	return 0;
}

static int tear_down(void **state)
{
	mem_source.release(&rig.capture);
	tasks_free(rig.capture.tasks);
	journal_close(rig.capture.journal);
	g_array_unref(rig.sums);
	g_string_free(rig.notes, true);
	return close(rig.fd);
}

static void start(const char *name)
{
	rig.config.mem.probe = name;
	assert_ok(mem_source.prepare(&rig.capture));
	assert_ok(mem_source.attach(&rig.capture));
}

static void add(enum pmu_probe_kind kind, struct access access)
{
	access.pid = getpid();
	access.tid = access.tid ?: access.pid;
	watch_add(rig.watches[kind], &access, 1);
}

static void do_round(bool is_last_time)
{
	assert_ok(mem_source.drain(&rig.capture, is_last_time));
	mem_source.digest(&rig.capture, is_last_time);
}

static void keep(const struct pmu_record *record)
{
	struct sum sum = { .time_ns = record->time_ns, .track = record->track };

	if (record->kind == PMU_RECORD_NOTE)
		g_string_append(rig.notes, record->texts[0]);
	if (record->kind != PMU_RECORD_ACCESS)
		return;
	memcpy(sum.fields, record->fields, record->nr_fields * sizeof(*record->fields));
	g_array_append_val(rig.sums, sum);
}

static void finish(void)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;

	do_round(true);
	mem_source.conclude(&rig.capture);
	assert_ok(journal_finish(rig.capture.journal));
	lseek(rig.fd, 0, SEEK_SET);
	assert_ok(pmu_reader_open(&reader, rig.fd));
	while (!pmu_reader_next(reader, &record) && record)
		keep(record);
	pmu_reader_close(reader);
}

static const struct sum *sum_at(guint i)
{
	assert_true(i < rig.sums->len);
	return &g_array_index(rig.sums, struct sum, i);
}

/* The probe, area, page, reads and writes, and perhaps the nodes */
#define assert_sum(i, ...)                                                    \
	assert_memory_equal(sum_at(i)->fields, ((uint64_t[]){ __VA_ARGS__ }), \
			    sizeof((uint64_t[]){ __VA_ARGS__ }))

static int choose(const char *name, unsigned int excused, bool with_apology)
{
	g_autofree char *apology = NULL;
	int kind;

	rig.config.mem.probe = name;
	rig.excused = excused;
	kind = probes_choose(&rig.capture, &apology);
	assert_int_equal(!!apology, with_apology);
	return kind;
}

static void the_best_probe_that_works_is_chosen(void **state)
{
	for (int kind = 0; kind < NR_PROBES; kind++)
		assert_int_equal(choose(NULL, BIT(kind) - 1, kind >= PMU_PROBE_FIRST_TOUCH), kind);
	assert_int_equal(choose(NULL, ALL_PROBES, false), -EOPNOTSUPP);
}

static void a_probe_that_is_asked_for_is_never_replaced(void **state)
{
	assert_int_equal(choose("working-set", 0, false), PMU_PROBE_WORKING_SET);
	assert_int_equal(choose("hardware", BIT(PMU_PROBE_HARDWARE), false), -EOPNOTSUPP);
	assert_int_equal(choose("", 0, false), -EINVAL);
}

static void only_what_is_alike_is_summed(void **state)
{
	const struct access read = { 1, PAGE(7), .reads = 1, .area = 3, .node = 1, .home = 1 };
	struct access others[] = { read, read, read, read, read, read };

	others[0].address += PAGE(1) - 1;
	others[0].writes = UINT64_C(1) << 40;
	others[1].home++;
	others[2].node++;
	others[3].address += PAGE(1);
	others[4].area++;
	others[5].tid = INT32_MAX;
	start("bursts");
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		add(PMU_PROBE_BURSTS, others[i]);
	add(PMU_PROBE_BURSTS, read);
	finish();
	assert_int_equal(rig.sums->len, 6);
	assert_sum(0, 1, 3, 7, 2, UINT64_C(1) << 40, 1, 1);
	assert_sum(1, 1, 3, 7, 1, 0, 1, 2);
	assert_sum(2, 1, 3, 7, 1, 0, 2, 1);
	assert_sum(3, 1, 4, 7, 1, 0, 1, 1);
	assert_sum(4, 1, 3, 8, 1, 0, 1, 1);
	assert_sum(5, 1, 3, 7, 1, 0, 1, 1);
	assert_int_not_equal(sum_at(5)->track, sum_at(0)->track);
}

static void a_reused_address_goes_to_the_area_of_its_time(void **state)
{
	start("bursts");
	add(PMU_PROBE_BURSTS, (struct access){ REUSE_NS + 2, PAGE(1), .reads = 20 });
	add(PMU_PROBE_BURSTS, (struct access){ REUSE_NS - 2, PAGE(1), .reads = 10 });
	add(PMU_PROBE_FIRST_TOUCH, (struct access){ REUSE_NS + 1, PAGE(1), .writes = 1 });
	add(PMU_PROBE_FIRST_TOUCH, (struct access){ 4096, PAGE(2), .writes = 1 });
	finish();
	assert_int_equal(rig.sums->len, 4);
	assert_sum(0, 1, 1, 1, 10, 0);
	assert_sum(1, 1, 2, 1, 20, 0);
	assert_sum(2, 2, 1, 2, 0, 1);
	assert_sum(3, 2, 2, 1, 0, 1);
	assert_int_equal(sum_at(2)->time_ns, 4096);
}

static void an_access_waits_until_the_rings_of_its_time_are_read(void **state)
{
	start("bursts");
	add(PMU_PROBE_BURSTS, (struct access){ clock_now_ns() + 3600 * NSEC_PER_SEC, .reads = 5 });
	add(PMU_PROBE_BURSTS, (struct access){ 1, .reads = 3 });
	do_round(false);
	assert_int_equal(rig.capture.amounts[SOURCE_MEM], 1);
	finish();
	assert_sum(0, 1, 1, 0, 3, 0);
	assert_sum(1, 1, 2, 0, 5, 0);
}

static void exact_counts_do_not_pile_up(void **state)
{
	const unsigned int nr = 100000;

	start("exact");
	for (unsigned int i = 0; i < nr; i++)
		add(PMU_PROBE_EXACT, (struct access){ 1, PAGE(i), .reads = i + 1, .area = 9 });
	assert_in_range(rig.capture.amounts[SOURCE_MEM], nr / 2, nr);
	finish();
	for (unsigned int i = 0; i < nr; i++)
		assert_sum(i, 1, 9, i, i + 1, 0);
}

static void a_loss_is_said(void **state)
{
	start("hardware");
	add(PMU_PROBE_HARDWARE, (struct access){ 1, .reads = 1 });
	watch_lose(rig.watches[PMU_PROBE_HARDWARE], 42);
	finish();
	assert_non_null(strstr(rig.notes->str, "'hardware' lost 42 sampled accesses and kept 1"));
}

static void the_run_goes_on_without_first_touches(void **state)
{
	rig.failing = BIT(PMU_PROBE_FIRST_TOUCH);
	start("bursts");
	add(PMU_PROBE_BURSTS, (struct access){ 1, .reads = 1 });
	finish();
	assert_sum(0, 1, 1, 0, 1, 0);
	assert_non_null(strstr(rig.notes->str, "not known who touched each page first"));
}

static void *flood(void *backlog)
{
	const struct access three[] = { { .reads = 1 }, { .writes = 1 }, { .reads = 1 } };

	for (int i = 0; i < 10000; i++)
		backlog_add(backlog, three, G_N_ELEMENTS(three));
	return NULL;
}

static size_t empty(struct backlog *backlog)
{
	g_autoptr(GArray) taken = backlog_take(backlog);

	assert_true(taken->len <= backlog->limit);
	return taken->len;
}

static void a_full_backlog_counts_all_that_it_drops(void **state)
{
	struct backlog backlog;
	pthread_t threads[2];
	size_t nr_taken = 0;

	backlog_init(&backlog, 100);
	for (int i = 0; i < 2; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, flood, &backlog), 0);
	for (int i = 0; i < 100; i++)
		nr_taken += empty(&backlog);
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
	nr_taken += empty(&backlog);
	assert_int_equal(nr_taken + backlog_losses(&backlog), 60000);
	backlog_release(&backlog);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(the_best_probe_that_works_is_chosen),
		TEST(a_probe_that_is_asked_for_is_never_replaced),
		TEST(only_what_is_alike_is_summed),
		TEST(a_reused_address_goes_to_the_area_of_its_time),
		TEST(an_access_waits_until_the_rings_of_its_time_are_read),
		TEST(exact_counts_do_not_pile_up),
		TEST(a_loss_is_said),
		TEST(the_run_goes_on_without_first_touches),
		TEST(a_full_backlog_counts_all_that_it_drops),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
