// SPDX-License-Identifier: MIT
/* Counts what the program's hooks have no sum for, and gives them one where it can. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/rseq.h>
#include <unistd.h>

#include "base/hash.h"
#include "runtime/base/areas.h"
#include "runtime/trace/areas/keys.h"
#include "runtime/trace/areas/log.h"
#include "runtime/trace/exact/counter.h"

/* Once in so many accesses to hashed sums, one is tried for the direct half again. */
#define PATIENCE 251

/* arm64 ignores a pointer's top byte. */
#define ADDRESS_MASK (UINTPTR_MAX >> 8)

static enum {
	MODE_UNKNOWN,
	MODE_OFF,
	MODE_ONE_NODE,
	MODE_BY_NODE
} mode;

static __thread struct counter *own_counter;
static __thread bool is_off;

static bool is_for(const struct exact_sum *sum, uint64_t tag, uint64_t key)
{
	return (sum->tag & ~EXACT_DISARMED) == tag && sum->key == key;
}

static void send_sum(struct runtime_thread *thread, uint32_t index, const struct exact_sum *sum)
{
	struct pmui_sum_record *record = runtime_reserve(thread, PMUI_RECORD_EXACT_SUM, index,
							 sizeof(*record));

	if (!record)
		return;
	record->tag = sum->tag;
	record->key = sum->key;
	record->reads = sum->counts[EXACT_READ];
	record->writes = sum->counts[EXACT_WRITE];
	runtime_commit(thread, &record->record);
}

/* Starts @sum afresh, disarmed.  The collector may be reading it meanwhile. */
static void replace(struct runtime_thread *thread, struct counter *counter, enum exact_half half,
		    uint64_t row, uint64_t tag, uint64_t key)
{
	struct exact_sum *sum = &counter->table->sums[half][row];
	uint32_t *serial = &counter->table->serials[half][row];

	if (!sum->tag) {
		counter->nr_used++;
		sum->key = key;
		__atomic_store_n(&sum->tag, tag | EXACT_DISARMED, __ATOMIC_RELEASE);
		return;
	}
	if (half == EXACT_DIRECT)
		counter_disarm(sum);
	send_sum(thread, half * EXACT_MAX_ROWS + row, sum);
	__atomic_store_n(serial, *serial + 1, __ATOMIC_RELAXED);
	__atomic_thread_fence(__ATOMIC_RELEASE);
	*sum = (struct exact_sum){ .tag = tag | EXACT_DISARMED, .key = key };
	__atomic_store_n(serial, *serial + 1, __ATOMIC_RELEASE);
}

/* Sums stay where they are.  Those now in the wrong row are never found, and get replaced. */
static void grow_if_crowded(struct counter *counter)
{
	uint32_t nr_rows = counter->gate.row_mask + 1;

	if (counter->nr_used <= nr_rows / 2 || nr_rows == EXACT_MAX_ROWS)
		return;
	__atomic_store_n(&counter->table->nr_rows, 2 * nr_rows, __ATOMIC_RELEASE);
	__atomic_store_n(&counter->gate.row_mask, 2 * nr_rows - 1, __ATOMIC_SEQ_CST);
}

/* A sum may be in either of two rows, so that two busy ones seldom push each other out. */
static void hash_rows(uint64_t rows[2], const struct counter *counter, uint64_t tag, uint64_t key)
{
	uint64_t hash = hash_scramble(hash_scramble(tag) ^ key);

	hash = hash_scramble(hash ^ hash >> 32);
	rows[0] = hash >> 44 & counter->gate.row_mask;
	rows[1] = hash >> 24 & counter->gate.row_mask;
}

static struct exact_sum *find_hashed(struct counter *counter, uint64_t tag, uint64_t key)
{
	struct exact_sum *sums = counter->table->sums[EXACT_HASHED];
	uint64_t rows[2];

	hash_rows(rows, counter, tag, key);
	if (is_for(&sums[rows[0]], tag, key))
		return &sums[rows[0]];
	return is_for(&sums[rows[1]], tag, key) ? &sums[rows[1]] : NULL;
}

static struct exact_sum *add_hashed(struct runtime_thread *thread, struct counter *counter,
				    uint64_t tag, uint64_t key)
{
	const uint32_t *serials = counter->table->serials[EXACT_HASHED];
	struct exact_sum *sums = counter->table->sums[EXACT_HASHED];
	uint64_t rows[2], row;

	hash_rows(rows, counter, tag, key);
	row = rows[sums[rows[0]].tag &&
		   (!sums[rows[1]].tag || serials[rows[1]] < serials[rows[0]])];
	replace(thread, counter, EXACT_HASHED, row, tag, key);
	return &sums[row];
}

static bool covers_page(const struct area_piece *piece, uintptr_t address)
{
	uintptr_t start = exact_tag_address(address >> EXACT_PAGE_SHIFT);

	return piece->start <= start && piece->end - start >= 1 << EXACT_PAGE_SHIFT;
}

/* Another thread may have changed the page's area since it was looked up. */
static void arm(struct exact_sum *sum, uintptr_t address)
{
	struct area_piece piece;

	counter_arm(sum);
	pfmon_area_find(address, &piece);
	if (piece.key != sum->key || !covers_page(&piece, address))
		counter_disarm(sum);
}

static bool holds_other_page(const struct exact_sum *sum, uint64_t page, uint64_t mask)
{
	uint64_t holder = sum->tag & EXACT_PAGE_MASK;

	return sum->tag && holder != page && (holder & mask) == (page & mask);
}

/* If the page has a @hashed sum, it has waited long enough to take another's row. */
static __attribute__((noinline)) struct exact_sum *place_sum(struct runtime_thread *thread,
							     struct counter *counter,
							     uintptr_t address, uint64_t key,
							     struct exact_sum *hashed)
{
	uint64_t page = address >> EXACT_PAGE_SHIFT, tag = page | counter->gate.node_bits;
	uint64_t mask = counter->gate.row_mask;
	struct exact_sum *sum = &counter->table->sums[EXACT_DIRECT][page & mask];
	struct area_piece piece;

	pfmon_area_find(address, &piece);
	if (!covers_page(&piece, address) || (!hashed && holds_other_page(sum, page, mask)))
		return hashed ?: add_hashed(thread, counter, tag, key);
	if (!is_for(sum, tag, key))
		replace(thread, counter, EXACT_DIRECT, page & mask, tag, key);
	arm(sum, address);
	return sum;
}

static struct exact_sum *find_sum(struct runtime_thread *thread, struct counter *counter,
				  uintptr_t address)
{
	uint64_t key = keys_get_topmost(address);
	struct exact_sum *hashed =
		find_hashed(counter, address >> EXACT_PAGE_SHIFT | counter->gate.node_bits, key);

	if (hashed && ++counter->nr_hashed % PATIENCE)
		return hashed;
	return place_sum(thread, counter, address, key, hashed);
}

static void count(struct runtime_thread *thread, struct counter *counter, uintptr_t address,
		  enum exact_access access, uint64_t nr)
{
	struct exact_sum *sum = find_sum(thread, counter, address & ADDRESS_MASK);

	/* A signal handler's hooks may be adding to one that is armed. */
	if (sum->tag & EXACT_DISARMED)
		__atomic_store_n(&sum->counts[access], sum->counts[access] + nr, __ATOMIC_RELAXED);
	else
		__atomic_fetch_add(&sum->counts[access], nr, __ATOMIC_RELAXED);
	grow_if_crowded(counter);
}

/* If libc has not registered it, it never changes, and the thread keeps its first node. */
static const volatile uint32_t *cpu_now(void)
{
	return &((struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset))->cpu_id;
}

static void find_node(struct exact_gate *gate)
{
	int saved_errno = errno;
	uint32_t cpu = *cpu_now();
	unsigned int node;

	gate->node_bits = getcpu(NULL, &node) ? 0 : (node + UINT64_C(1)) << EXACT_NODE_SHIFT;
	gate->cpu_now = (intptr_t)cpu_now() - (intptr_t)gate;
	gate->cpu = cpu;
	errno = saved_errno;
}

/* For a signal handler that has interrupted the tracer.  Its hooks then come back here. */
static void postpone(struct counter *counter, uintptr_t address, enum exact_access access,
		     uint64_t nr)
{
	uint32_t place;

	if (!pmui_log_is_ours(&runtime_self.log))
		return;
	if (!counter || counter->nr_postponed >= MAX_POSTPONED ||
	    (place = __atomic_fetch_add(&counter->nr_postponed, 1, __ATOMIC_RELAXED)) >=
		    MAX_POSTPONED) {
		pmui_ring_count_drop(&runtime_self.log.ring);
		return;
	}
	counter->postponed[place] = (struct postponed){ address, access, nr };
}

static void catch_up(struct runtime_thread *thread, struct counter *counter)
{
	uint32_t nr_done = 0, expected;

	do {
		for (; nr_done < __atomic_load_n(&counter->nr_postponed, __ATOMIC_ACQUIRE);
		     nr_done++) {
			const struct postponed *one = &counter->postponed[nr_done % MAX_POSTPONED];

			if (nr_done < MAX_POSTPONED)
				count(thread, counter, one->address, one->access, one->nr);
		}
		expected = nr_done;
	} while (!__atomic_compare_exchange_n(&counter->nr_postponed, &expected, 0, false,
					      __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
}

static __attribute__((cold)) struct counter *start(struct runtime_thread *thread)
{
	int saved_errno = errno;

	areas_log_birth(thread);
	own_counter = NULL;
	own_counter = counter_open(thread);
	is_off = !own_counter;
	if (own_counter && mode == MODE_BY_NODE)
		find_node(&own_counter->gate);
	errno = saved_errno;
	return own_counter;
}

/* The program may clear its environment later, and a library may count sooner. */
static __attribute__((constructor)) void read_mode(void)
{
	const char *value;

	if (mode || !environ)
		return;
	value = secure_getenv(EXACT_VARIABLE);
	if (!value)
		mode = MODE_OFF;
	else
		mode = strcmp(value, EXACT_BY_NODE) ? MODE_ONE_NODE : MODE_BY_NODE;
}

/* After a fork, the parent's has no table. */
static struct counter *present_counter(void)
{
	return own_counter && own_counter->table ? own_counter : NULL;
}

struct exact_gate *pfmon_exact_count_1(uintptr_t address, enum exact_access access, uint64_t nr)
{
	struct runtime_thread *thread;
	struct counter *counter;

	if (!mode)
		read_mode();
	if (mode <= MODE_OFF || is_off)
		return NULL;
	thread = runtime_enter();
	if (!thread) {
		postpone(present_counter(), address, access, nr);
		return NULL;
	}
	counter = present_counter() ?: start(thread);
	if (counter && mode == MODE_BY_NODE && counter->gate.cpu != *cpu_now())
		find_node(&counter->gate);
	if (counter)
		count(thread, counter, address, access, nr);
	runtime_leave(thread);
	while (counter && counter->nr_postponed && runtime_enter()) {
		catch_up(thread, counter);
		runtime_leave(thread);
	}
	return counter ? &counter->gate : NULL;
}
