// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/base/areas.h"
#include "runtime/trace/exact/counter.h"

#define NR_MARKS (1 << 18)

static struct counter *counters;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

/* By page: whether any thread may have armed it.  So most calls of malloc() visit no table. */
static bool marks[NR_MARKS];

void counter_arm(struct exact_sum *sum)
{
	__atomic_store_n(&marks[sum->tag % NR_MARKS], true, __ATOMIC_RELAXED);
	__atomic_fetch_and(&sum->tag, ~EXACT_DISARMED, __ATOMIC_SEQ_CST);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static void disarm_pages(struct counter *counter, uint64_t first, uint64_t nr_pages)
{
	uint64_t mask = __atomic_load_n(&counter->gate.row_mask, __ATOMIC_RELAXED);

	for (uint64_t i = 0; mask && i < MIN(nr_pages, mask + 1); i++) {
		struct exact_sum *sum = &counter->table->sums[EXACT_DIRECT][(first + i) & mask];
		uint64_t tag = __atomic_load_n(&sum->tag, __ATOMIC_RELAXED);

		if (tag && tag < EXACT_DISARMED && (tag & EXACT_PAGE_MASK) - first < nr_pages)
			counter_disarm(sum);
	}
}

static bool is_any_marked(uint64_t first, uint64_t nr_pages)
{
	for (uint64_t i = 0; i < MIN(nr_pages, NR_MARKS); i++)
		if (__atomic_load_n(&marks[(first + i) % NR_MARKS], __ATOMIC_RELAXED))
			return true;
	return false;
}

static void hear_change(uintptr_t start, uintptr_t end)
{
	uint64_t first = start >> EXACT_PAGE_SHIFT;
	uint64_t nr_pages = end > start ? ((end - 1) >> EXACT_PAGE_SHIFT) - first + 1 : 0;

	/* Either this sees a sum armed, or whoever arms it then sees the change. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	if (!is_any_marked(first, nr_pages))
		return;
	for (struct counter *counter = __atomic_load_n(&counters, __ATOMIC_ACQUIRE); counter;
	     counter = counter->next)
		disarm_pages(counter, first, nr_pages);
}

/* Later destructors still count, so it is not free before the thread has gone. */
static void leave(void *data)
{
	struct counter *counter = data;

	if (counter->table)
		__atomic_store_n(&counter->leaver, gettid(), __ATOMIC_RELEASE);
}

static void set_up(void)
{
	has_exit_key = !pthread_key_create(&exit_key, leave);
	pfmon_area_listen(hear_change);
}

/* mmap() is one of the tracer's hooks. */
static void *map(void *address, size_t size, int flags, int fd)
{
	void *memory = (void *)syscall(SYS_mmap, address, size, PROT_READ | PROT_WRITE,
				       flags | MAP_NORESERVE, fd, 0L);

	return memory == MAP_FAILED ? NULL : memory;
}

static struct counter *inherit_counter(void)
{
	for (struct counter *counter = __atomic_load_n(&counters, __ATOMIC_ACQUIRE); counter;
	     counter = counter->next) {
		pid_t leaver = __atomic_load_n(&counter->leaver, __ATOMIC_ACQUIRE);

		if (leaver && tgkill(getpid(), leaver, 0) && errno == ESRCH &&
		    __atomic_compare_exchange_n(&counter->leaver, &leaver, 0, false,
						__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			return counter;
	}
	return NULL;
}

static struct counter *new_counter(void)
{
	struct counter *counter = map(NULL, sizeof(*counter), MAP_PRIVATE | MAP_ANONYMOUS, -1);

	if (!counter || madvise(counter, sizeof(*counter), MADV_WIPEONFORK))
		return NULL;
	counter->next = __atomic_load_n(&counters, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&counters, &counter->next, counter, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
	return counter;
}

/* Another thread may be disarming the last owner's table, so the new one takes its place. */
static int map_table(struct counter *counter, int fd)
{
	struct exact_table *table = counter->table;
	struct rlimit limit;

	/* Growing a file past the limit would kill the program with SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < sizeof(*table))
		return -EFBIG;
	if (ftruncate(fd, sizeof(*table)) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK))
		return -errno;
	table = map(table, sizeof(*table), MAP_SHARED | (table ? MAP_FIXED : 0), fd);
	if (!table)
		return -errno;
	madvise(table, sizeof(*table), MADV_DONTFORK);
	madvise(table, sizeof(*table), MADV_DONTDUMP);
	table->nr_rows = EXACT_MIN_ROWS;
	counter->table = table;
	counter->nr_used = counter->nr_postponed = 0;
	counter->gate.sums = (intptr_t)table->sums[EXACT_DIRECT] - (intptr_t)&counter->gate;
	__atomic_store_n(&counter->gate.row_mask, EXACT_MIN_ROWS - 1, __ATOMIC_SEQ_CST);
	return 0;
}

/* The collector opens @fd through /proc.  There is room for a whole ring once it has. */
static void show_table(struct runtime_thread *thread, int fd)
{
	struct pmui_record *record = runtime_reserve(thread, PMUI_RECORD_EXACT_TABLE, fd,
						     sizeof(*record));

	if (!record)
		return;
	runtime_commit(thread, record);
	pmui_ring_make_room(&thread->log.ring, thread->log.ring.size);
}

static int open_table(struct runtime_thread *thread, struct counter *counter)
{
	int fd = memfd_create("pfmon-sums", MFD_CLOEXEC | MFD_ALLOW_SEALING), err;

	if (fd < 0)
		return -errno;
	err = map_table(counter, fd);
	if (!err)
		show_table(thread, fd);
	syscall(SYS_close, fd); /* close() is a cancellation point */
	return err;
}

struct counter *counter_open(struct runtime_thread *thread)
{
	struct counter *counter;
	int err;

	pthread_once(&once, set_up);
	counter = inherit_counter() ?: new_counter();
	err = counter ? open_table(thread, counter) : -errno;
	if (err) {
		runtime_problem(thread,
				"some threads' accesses are missing, since they could not have a "
				"table (%s); see 'ulimit -f', 'ulimit -n' and 'ulimit -v'",
				strerrordesc_np(-err));
		return NULL;
	}
	if (has_exit_key)
		pthread_setspecific(exit_key, counter);
	return counter;
}
