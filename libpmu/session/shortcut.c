// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/perf_event/tap.h"
#include "backend/perfmon/tap.h"
#include "session/guard.h"
#include "session/shortcut.h"

__thread uint32_t pmui_shortcut_self PMUI_FAST_TLS = UINT32_MAX;

/* The taps have loaded their baselines with acquire ordering, so this comes after them. */
static __always_inline bool still_holds(const struct pmui_shortcut *shortcut, uint64_t key)
{
	return __atomic_load_n(&shortcut->key, __ATOMIC_RELAXED) == key;
}

static __always_inline bool read_hardware(const struct pmui_tap *tap, struct pmu_count *counts)
{
	if (tap->kind == PMUI_TAP_PERFMON)
		return (tap->page && pmui_perfmon_tap_peek(tap, counts, false)) ||
		       pmui_perfmon_tap_call(tap, counts);
	if (tap->kind == PMUI_TAP_PERF_EVENT)
		return (tap->page && pmui_perf_tap_peek(tap, counts, false)) ||
		       pmui_perf_tap_call(tap, counts);
	return true;
}

static bool has_caveat(const struct pmui_member *member)
{
	return !pmui_member_is_counted(member) || member->kernel_denied;
}

static void add_caveats(const struct pmu_session *session, struct pmu_count *counts)
{
	for (size_t i = 0; i < session->nr_events; i++) {
		const struct pmui_member *member = &session->members[i];
		struct pmui_reading reading = { 0 };
		const struct pmui_evidence evidence = {
			.readings = &reading,
			.nr = 1,
			.nr_slots = 1,
			.refusal = pmui_member_refusal(member),
			.kernel_denied = member->kernel_denied,
		};

		if (!has_caveat(member))
			continue;
		if (!evidence.refusal) {
			reading.value = counts[i].raw;
			reading.enabled_ns = reading.running_ns = counts[i].enabled_ns;
		}
		pmui_judge(&evidence, &counts[i]);
	}
}

/* The hardware goes first, so that it counts little of the read. */
static int read_all_taps(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts,
			 const struct pmui_shortcut *shortcut, uint64_t key)
{
	const struct pmui_taps *taps = &shortcut->taps;

	if (nr_counts < shortcut->nr_events || !pmui_session_is_live(session) ||
	    !read_hardware(&taps->hardware, counts) ||
	    (taps->software.kind && !pmui_perf_tap_call(&taps->software, counts)) ||
	    !still_holds(shortcut, key))
		return pmui_session_read_in_full(session, counts, nr_counts);
	if (shortcut->has_caveats)
		add_caveats(session, counts);
	return 0;
}

/* read_all_taps() for a page alone, which needs no stack frame. */
#define DEFINE_PAGE_READER(name, peek, is_lone)                                                    \
	static int name(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts,   \
			const struct pmui_shortcut *shortcut, uint64_t key)                        \
	{                                                                                          \
		if (nr_counts >= ((is_lone) ? 1 : shortcut->nr_events) &&                          \
		    peek(&shortcut->taps.hardware, counts, is_lone) && still_holds(shortcut, key)) \
			return 0;                                                                  \
		return read_all_taps(session, counts, nr_counts, shortcut, key);                   \
	}

DEFINE_PAGE_READER(read_one_by_perfmon, pmui_perfmon_tap_peek, true)
DEFINE_PAGE_READER(read_many_by_perfmon, pmui_perfmon_tap_peek, false)
DEFINE_PAGE_READER(read_one_by_perf, pmui_perf_tap_peek, true)
DEFINE_PAGE_READER(read_many_by_perf, pmui_perf_tap_peek, false)

static pmui_shortcut_fn *choose_reader(const struct pmui_shortcut *shortcut)
{
	const struct pmui_taps *taps = &shortcut->taps;

	if (!taps->hardware.page || taps->software.kind || shortcut->has_caveats)
		return read_all_taps;
	if (taps->hardware.kind == PMUI_TAP_PERFMON)
		return shortcut->nr_events == 1 ? read_one_by_perfmon : read_many_by_perfmon;
	return shortcut->nr_events == 1 ? read_one_by_perf : read_many_by_perf;
}

bool pmui_shortcut_suits(const struct pmu_session *session, const struct pmui_row *row)
{
	return !session->sampler && session->nr_rows == 1 &&
	       session->nr_members == session->nr_events && row->id.tid == gettid();
}

static bool open_taps(struct pmui_taps *taps, const struct pmui_row *row)
{
	for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
		struct pmui_instance *instance = row->instances[kind];

		if (instance && !instance->backend->tap(instance, taps))
			return false;
	}
	return taps->hardware.kind || taps->software.kind;
}

static void aim(struct pmui_tap *tap, const struct pmu_session *session)
{
	for (struct pmui_tap_event *event = tap->events; event < tap->events + tap->nr; event++) {
		size_t index = (event->readings - session->rows->readings) / session->nr_slots;

		event->offset = index * sizeof(struct pmu_count);
		event->must_move = session->members[index].is_witness;
	}
}

/*
 * No child inherits the kernel's pages, and _Fork() and clone() run no handler
 * that could say so.  A shortcut that uses such pages is all zeros in a child.
 */
static struct pmui_shortcut *allocate_wiped_on_fork(void)
{
	size_t size = sizeof(struct pmui_shortcut);
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	if (!madvise(memory, size, MADV_WIPEONFORK))
		return memory;
	munmap(memory, size);
	return NULL;
}

void pmui_shortcut_open(struct pmu_session *session)
{
	struct pmui_shortcut draft = { .nr_events = session->nr_events }, *shortcut;

	if (!pmui_shortcut_suits(session, session->rows) || !open_taps(&draft.taps, session->rows))
		return;
	aim(&draft.taps.hardware, session);
	aim(&draft.taps.software, session);
	for (size_t i = 0; i < session->nr_events; i++)
		draft.has_caveats |= has_caveat(&session->members[i]);
	draft.read = choose_reader(&draft);
	draft.owner = session->rows->id.tid;
	draft.key = (uint64_t)draft.owner << 32;
	draft.is_on_heap = !draft.taps.hardware.page;

	shortcut = draft.is_on_heap ? malloc(sizeof(*shortcut)) : allocate_wiped_on_fork();
	if (!shortcut)
		return;
	*shortcut = draft;
	pmui_shortcut_self = draft.owner;
	session->shortcut = shortcut;
}

void pmui_shortcut_close(struct pmu_session *session)
{
	struct pmui_shortcut *shortcut = session->shortcut;

	session->shortcut = NULL;
	if (shortcut && shortcut->is_on_heap)
		free(shortcut);
	else if (shortcut)
		munmap(shortcut, sizeof(*shortcut));
}

void pmui_shortcut_retire(struct pmu_session *session)
{
	if (session->shortcut)
		__atomic_store_n(&session->shortcut->key, 0, __ATOMIC_SEQ_CST);
}

bool pmui_shortcut_is_anothers(const struct pmu_session *session)
{
	return session->shortcut && session->shortcut->owner != gettid();
}

static bool is_in_use(const struct pmu_session *session)
{
	return session->shortcut && session->shortcut->key;
}

void pmui_shortcut_review(struct pmu_session *session)
{
	for (size_t i = 0; is_in_use(session) && i < session->nr_events * session->nr_slots; i++) {
		const struct pmui_reading *reading = &session->rows->readings[i];

		if (reading->running_ns != reading->enabled_ns || reading->lost_ns ||
		    reading->flags & ~PMUI_READING_PRESENT || session->false_pmu)
			pmui_shortcut_retire(session);
	}
}

static void rebase_tap(struct pmui_tap *tap, const struct pmu_session *session)
{
	for (struct pmui_tap_event *event = tap->events; event < tap->events + tap->nr; event++) {
		size_t index = event->offset / sizeof(struct pmu_count);
		const struct pmui_reading *slots =
			&session->rows->baseline[index * session->nr_slots];
		uint64_t value = 0, ns = 0;

		for (size_t slot = 0; slot < session->nr_slots; slot++) {
			value += slots[slot].value;
			ns += slots[slot].enabled_ns;
		}
		__atomic_store_n(&event->baseline, value, __ATOMIC_RELEASE);
		__atomic_store_n(&tap->baseline_ns, ns, __ATOMIC_RELEASE);
	}
}

void pmui_shortcut_rebase(struct pmu_session *session)
{
	struct pmui_shortcut *shortcut = session->shortcut;
	uint64_t key;

	if (!is_in_use(session))
		return;
	key = (uint64_t)shortcut->owner << 32 | (uint32_t)(shortcut->key + 1);
	pmui_shortcut_retire(session);
	rebase_tap(&shortcut->taps.hardware, session);
	rebase_tap(&shortcut->taps.software, session);
	__atomic_store_n(&shortcut->key, key, __ATOMIC_RELEASE);
}
