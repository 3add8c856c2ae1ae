// SPDX-License-Identifier: MIT
/* Who touched each page first, from the page faults that perf_event reports. */
#include <unistd.h>

#include "base/hash.h"
#include "base/message.h"
#include "record/mem/homes.h"
#include "record/mem/probe.h"
#include "record/tap.h"

#define BATCH	   256
#define WORD_PAGES 64

/* Neighbouring pages of one area. */
struct touched {
	uint64_t index;
	uint32_t area;
	pid_t pid;
	uint64_t pages;
};

struct first_touch {
	struct tap *tap;
	unsigned int page_shift;
	GHashTable *touched;
	struct access batch[BATCH];
	size_t nr_batched;
};

static guint hash_touched(gconstpointer key)
{
	const struct touched *touched = key;
	uint64_t owner = touched->area * 31 + touched->pid;

	return hash_number(touched->index + (owner << 36));
}

static gboolean is_same_touched(gconstpointer a, gconstpointer b)
{
	return !memcmp(a, b, offsetof(struct touched, pages));
}

/* Unlike page-faults, these two come once a fault has succeeded and its page has a size. */
static int open_faults(struct tap **tap, pid_t pid, bool is_user_only)
{
	struct perf_event_attr attrs[2] = { {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS_MIN,
		.sample_period = 1,
		.exclude_kernel = is_user_only,
		.exclude_hv = 1,
	} };

	attrs[1] = attrs[0];
	attrs[1].config = PERF_COUNT_SW_PAGE_FAULTS_MAJ;
	return tap_open(tap, attrs, G_N_ELEMENTS(attrs), pid);
}

static char *explain(int err)
{
	return tap_explain(err, "sample page faults");
}

static char *excuse(const struct capture *capture)
{
	struct tap *tap = NULL;
	int err = open_faults(&tap, 0, true);

	tap_close(tap);
	return err ? explain(err) : NULL;
}

static int begin(struct watch *watch)
{
	struct first_touch *state = watch->state = g_new0(struct first_touch, 1);
	int err = open_faults(&state->tap, watch->pid, false);
	g_autofree char *reason = NULL;

	state->page_shift = __builtin_ctz(getpagesize());
	state->touched = g_hash_table_new_full(hash_touched, is_same_touched, g_free, NULL);
	if (err == -EACCES || err == -EPERM) {
		err = open_faults(&state->tap, watch->pid, true);
		journal_note(watch->capture->journal,
			     "first touches by system calls such as read() are not seen; that "
			     "takes a kernel.perf_event_paranoid of at most 1");
	}
	if (err) {
		reason = explain(err);
		return fail(err, "cannot see first touches: %s", reason);
	}
	watch->fd = tap_fd(state->tap);
	return 0;
}

static void hand_over(struct watch *watch)
{
	struct first_touch *state = watch->state;

	watch_add(watch, state->batch, state->nr_batched);
	state->nr_batched = 0;
}

static void add_touch(struct watch *watch, const struct tap_sample *fault, uint64_t address)
{
	struct first_touch *state = watch->state;

	state->batch[state->nr_batched++] = (struct access){
		.time_ns = fault->time_ns,
		.address = address,
		.writes = 1,
		.pid = (pid_t)fault->pid,
		.tid = (pid_t)fault->tid,
		.cpu = fault->cpu + 1,
	};
	if (state->nr_batched == BATCH)
		hand_over(watch);
}

/* One touch places all of a huge page, which may hold several areas. */
static void hear_fault(const struct tap_sample *fault, void *data)
{
	struct watch *watch = data;
	struct first_touch *state = watch->state;
	uint64_t small = UINT64_C(1) << state->page_shift, size = MAX(fault->page_size, small);
	uint64_t start = fault->address & -size;

	homes_note_size(watch->capture->homes, (pid_t)fault->pid, start, size);
	for (uint64_t page = start; page - start < size; page += small)
		add_touch(watch, fault, fault->address - page < small ? fault->address : page);
}

static int drain(struct watch *watch, bool is_last_time)
{
	struct first_touch *state = watch->state;

	watch_lose(watch, tap_drain(state->tap, hear_fault, watch));
	hand_over(watch);
	return 0;
}

/* A page faults again for a copy on write, after swapping, and for NUMA balancing. */
static bool is_first(struct watch *watch, const struct access *access)
{
	struct first_touch *state = watch->state;
	uint64_t page = access->address >> state->page_shift;
	struct touched key = { page / WORD_PAGES, access->area, access->pid,
			       UINT64_C(1) << page % WORD_PAGES };
	struct touched *known = g_hash_table_lookup(state->touched, &key);

	if (!known)
		return g_hash_table_add(state->touched, g_memdup2(&key, sizeof(key)));
	if (known->pages & key.pages)
		return false;
	known->pages |= key.pages;
	return true;
}

static void release(struct watch *watch)
{
	struct first_touch *state = watch->state;

	if (!state)
		return;
	tap_close(state->tap);
	g_hash_table_unref(state->touched);
	g_free(state);
}

const struct probe first_touch_probe = {
	.blind_spots =
		"all but the first touch of a page, and whether that read or wrote; pages that the "
		"kernel maps ahead, as for MAP_POPULATE and beside a fault in a file",
	.excuse = excuse,
	.begin = begin,
	.drain = drain,
	.admits = is_first,
	.release = release,
};
