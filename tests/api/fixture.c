// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/fixture.h"

#define MAX_SESSIONS 8
#define MAX_EVENTS   16
#define MAX_THREADS  8

#define PARANOID     "/proc/sys/kernel/perf_event_paranoid"
#define PERF_RATE    "/proc/sys/kernel/perf_event_max_sample_rate"
#define PERF_PERCENT "/proc/sys/kernel/perf_cpu_time_max_percent"
#define MODULE_RATE  "/sys/module/perfmon/parameters/max_sample_rate"
#define USUAL_RATE   100000

static struct {
	struct pmu_session *sessions[MAX_SESSIONS];
	size_t nr_sessions;
	cpu_set_t affinity;
	uid_t uid;
	int paranoid;
	unsigned int offline_cpus;
	bool has_set_rate;
} fixture;

static void write_number(const char *path, int number)
{
	FILE *file = fopen(path, "we");

	assert_non_null(file);
	fprintf(file, "%d\n", number);
	assert_int_equal(fclose(file), 0);
}

int paranoid_level(void)
{
	FILE *file = fopen(PARANOID, "re");
	char text[16];

	assert_non_null(file);
	assert_non_null(fgets(text, sizeof(text), file));
	fclose(file);
	return (int)strtol(text, NULL, 10);
}

void set_paranoid_level(int level)
{
	write_number(PARANOID, level);
}

void set_max_sample_rate(int rate)
{
	/* Perf's cannot be set while the percentage is 0, as it is in the guests. */
	write_number(PERF_PERCENT, 99);
	write_number(PERF_RATE, rate);
	write_number(PERF_PERCENT, 0);
	write_number(MODULE_RATE, rate);
	fixture.has_set_rate = rate != USUAL_RATE;
}

void set_cpu_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	write_number(path, online);
	fixture.offline_cpus &= ~(1U << cpu);
	fixture.offline_cpus |= (unsigned int)!online << cpu;
}

int fixture_set_up(void **state)
{
	fixture.uid = geteuid();
	fixture.paranoid = paranoid_level();
	return setenv("PMU_BACKEND", *state, 1) ||
	       sched_getaffinity(0, sizeof(fixture.affinity), &fixture.affinity);
}

int fixture_tear_down(void **state)
{
	while (fixture.nr_sessions)
		pmu_session_close(fixture.sessions[--fixture.nr_sessions]);
	if (setresuid(fixture.uid, fixture.uid, -1) || prctl(PR_SET_DUMPABLE, 1))
		return -1;
	if (paranoid_level() != fixture.paranoid)
		set_paranoid_level(fixture.paranoid);
	if (fixture.has_set_rate)
		set_max_sample_rate(USUAL_RATE);
	while (fixture.offline_cpus)
		set_cpu_online(__builtin_ctz(fixture.offline_cpus), true);
	return sched_setaffinity(0, sizeof(fixture.affinity), &fixture.affinity);
}

struct pmu_session *open_with(const char *events, struct pmu_options options)
{
	struct pmu_session *session;

	options.size = sizeof(options);
	assert_true(fixture.nr_sessions < MAX_SESSIONS);
	assert_ok(pmu_session_open(&session, events, &options));
	fixture.sessions[fixture.nr_sessions++] = session;
	return session;
}

struct pmu_session *open_session(const char *events)
{
	return open_with(events, (struct pmu_options){ 0 });
}

int try_with(const char *events, struct pmu_options options)
{
	struct pmu_session *session;
	int err;

	options.size = sizeof(options);
	err = pmu_session_open(&session, events, &options);
	pmu_session_close(session);
	return err;
}

int try_session(const char *events)
{
	return try_with(events, (struct pmu_options){ 0 });
}

struct pmu_count read_count(struct pmu_session *session, size_t event)
{
	struct pmu_count counts[MAX_EVENTS];

	assert_ok(pmu_session_read(session, counts, MAX_EVENTS));
	return counts[event];
}

uint64_t read_exact(struct pmu_session *session, size_t event)
{
	struct pmu_count count = read_count(session, event);

	if (count.status != PMU_STATUS_EXACT)
		fail_msg("'%s' is %s: %s", pmu_session_event(session, event)->name,
			 pmu_status_name(count.status), pmu_reason_name(count.reason));
	return count.value;
}

void assert_inexact(struct pmu_session *session, size_t event, enum pmu_status status,
		    enum pmu_reason reason, const char *words)
{
	struct pmu_snapshot *snapshot;
	struct pmu_count count = read_count(session, event);

	assert_string_equal(pmu_status_name(count.status), pmu_status_name(status));
	assert_string_equal(pmu_reason_name(count.reason), pmu_reason_name(reason));
	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_contains(pmu_snapshot_count_detail(snapshot, PMU_TOTAL, event), words);
	assert_contains(pmu_snapshot_detail(snapshot, PMU_TOTAL, event), words);
	pmu_snapshot_free(snapshot);
}

bool has_module(void)
{
	return !access("/proc/perfmon", F_OK);
}

bool has_pmu(void)
{
	struct pmu_machine *machine;
	bool found;

	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_PERF_EVENT));
	found = pmu_machine_core_type(machine, 0);
	pmu_machine_close(machine);
	return found;
}

void need_root(void)
{
	if (geteuid())
		skip_because("it needs root");
}

/* Root's capabilities go with its ids, and the saved id lets them come back. */
void become_nobody(void)
{
	if (!geteuid())
		assert_int_equal(setresuid(NOBODY, NOBODY, 0), 0);
}

void move_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	assert_int_equal(sched_setaffinity(0, sizeof(set), &set), 0);
}

#ifdef __SANITIZE_THREAD__
static __attribute__((noinline)) void log_a_call(volatile char *byte)
{
	*byte = 1;
}

/* ThreadSanitizer logs each call in a ring, whose first lap takes page faults. */
static __attribute__((constructor)) void page_in_the_sanitizers_log(void)
{
	static char byte;

	for (int i = 0; i < 1 << 18; i++)
		log_a_call(&byte);
}
#endif

/* Hidden from the sanitizers, whose shadow of this memory would take faults of its own. */
__attribute__((no_sanitize("address", "thread"))) void take_faults(size_t nr)
{
	size_t page = getpagesize(), size = (nr + 1) * page;
	volatile char *memory;

	memory = (char *)syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
	if (memory == MAP_FAILED)
		abort();
	madvise((void *)memory, size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < nr; i++)
		memory[i * page] = 1;
	syscall(SYS_munmap, memory, size);
}

struct job {
	void (*work)(uint64_t);
	uint64_t amount;
};

static void *do_job(void *data)
{
	const struct job *job = data;

	job->work(job->amount);
	return NULL;
}

void run_in_threads(void (*work)(uint64_t), uint64_t amount, int nr)
{
	struct job job = { work, amount };
	pthread_t threads[MAX_THREADS];

	for (int i = 0; i < nr; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, do_job, &job), 0);
	for (int i = 0; i < nr; i++)
		assert_int_equal(pthread_join(threads[i], NULL), 0);
}

void run_in_children(void (*work)(uint64_t), uint64_t amount, int nr)
{
	int status;

	for (int i = 0; i < nr; i++) {
		if (!fork()) {
			work(amount);
			_exit(0);
		}
	}
	for (int i = 0; i < nr; i++) {
		assert_true(wait(&status) > 0);
		assert_int_equal(status, 0);
	}
}
