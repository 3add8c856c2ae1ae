// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "base/error.h"
#include "ring/mapping.h"
#include "ring/ring.h"

/* How long a writer sleeps before it asks again whether the collector lives. */
static const struct timespec patience = { .tv_nsec = 100 * 1000 * 1000 };

/* Growing a file past the limit would kill the program with SIGXFSZ. */
static int check_file_limit(size_t size)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < size)
		return pmui_fail(-EFBIG,
				 "a ring needs a limit on file sizes of %zu KiB; see 'ulimit -f'",
				 size >> 10);
	return 0;
}

static int share(struct pmui_ring *ring, int fd)
{
	int err;

	if (ftruncate(fd, PMUI_RING_DATA_OFFSET + ring->size) ||
	    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK))
		return pmui_fail_system(-errno, "size a ring");
	ring->header = pmui_ring_map(fd, ring->size);
	if (!ring->header)
		return pmui_fail_system(-errno, "map a ring");
	ring->data = pmui_ring_data(ring->header);
	ring->header->pid = getpid();
	ring->header->tid = gettid();
	/* Faults on the ring would be counted as the program's. */
	madvise(ring->data, 2 * ring->size, MADV_POPULATE_WRITE);

	err = pmui_link_send(ring->link, PMUI_MESSAGE_RING, fd);
	if (!err)
		return 0;
	pmui_ring_close(ring);
	if (err == -ECONNREFUSED)
		return pmui_fail(-EPIPE,
				 "the collector has ended, or is in another network namespace");
	return pmui_fail_system(err, "send a ring to the collector");
}

int pmui_ring_open(struct pmui_ring *ring, const struct pmui_link *link, size_t size)
{
	int fd, err = check_file_limit(PMUI_RING_DATA_OFFSET + size);

	*ring = (struct pmui_ring){ .limit = size / 2, .size = size, .link = link };
	if (err)
		return err;
	fd = memfd_create("pfmon-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return pmui_fail_system(-errno, "create a ring");
	err = share(ring, fd);
	close(fd);
	return err;
}

void pmui_ring_close(struct pmui_ring *ring)
{
	if (!ring->header)
		return;
	__atomic_store_n(&ring->header->is_closed, 1, __ATOMIC_RELEASE);
	munmap(ring->header, pmui_ring_span(ring->size));
	ring->header = NULL;
}

static bool wake_collector(const struct pmui_ring *ring)
{
	pid_t pid = __atomic_load_n(&ring->header->collector_pid, __ATOMIC_RELAXED);
	int err = pmui_link_send(ring->link, PMUI_MESSAGE_WAKE, -1);

	/* A program that has run out of descriptors is still drained, by the collector's timer. */
	if (err && err != -ECONNREFUSED)
		return !pid || !kill(pid, 0) || errno != ESRCH;
	return !err;
}

static uint64_t tail_of(const struct pmui_ring *ring)
{
	return __atomic_load_n(&ring->header->tail, __ATOMIC_SEQ_CST);
}

static bool wait_for_room(struct pmui_ring *ring, uint64_t end)
{
	uint32_t *is_waiting = &ring->header->is_waiting;

	while (end > tail_of(ring) + ring->size) {
		/* A wild pointer has closed it, and so the collector has let go of it. */
		if (__atomic_load_n(&ring->header->is_closed, __ATOMIC_RELAXED) == 1)
			return false;
		/* The collector stores the tail, and then looks at this. */
		__atomic_store_n(is_waiting, 1, __ATOMIC_SEQ_CST);
		if (!wake_collector(ring))
			return false;
		if (end > tail_of(ring) + ring->size)
			syscall(SYS_futex, is_waiting, FUTEX_WAIT, 1, &patience);
	}
	return true;
}

/* The collector is woken when the ring is half full, and the writer waits when it is full. */
static bool make_room(struct pmui_ring *ring, size_t size)
{
	uint64_t end = ring->head + size, tail;

	if (!wait_for_room(ring, end))
		return false;
	tail = tail_of(ring);
	ring->limit = tail + ring->size / 2;
	if (end <= ring->limit)
		return true;
	ring->limit = tail + ring->size;
	return wake_collector(ring);
}

bool pmui_ring_make_room(struct pmui_ring *ring, size_t size)
{
	int saved_errno = errno, state;
	bool has_room;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	has_room = make_room(ring, size);
	pthread_setcancelstate(state, NULL);
	errno = saved_errno;
	return has_room;
}
