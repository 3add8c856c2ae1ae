// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <libpmu/ring/mapping.h>
#include "collect/ring.h"

#define PREFETCH_DISTANCE 1024

/* Past these, it is damage.  Later releases have room to add kinds. */
#define MAX_KIND    255
#define MAX_ID	    (1 << 22) /* the kernel's PID_MAX_LIMIT */
#define MAX_DROPPED (UINT64_C(1) << 40)

/* With this tail a thread never waits, whatever has become of its head. */
#define ENDLESS_TAIL (UINT64_C(1) << 62)

static bool is_id(pid_t id)
{
	return id > 0 && id <= MAX_ID;
}

int ring_map(struct ring *ring, int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	struct stat file;

	/* A file that could shrink might kill pfmon with SIGBUS. */
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(fd, &file))
		return -EBADMSG;
	ring->size = file.st_size - PMUI_RING_DATA_OFFSET;
	if (ring->size < PMUI_RING_DATA_OFFSET || ring->size > PMUI_RING_MAX_SIZE ||
	    ring->size & (ring->size - 1))
		return -EBADMSG;
	ring->header = pmui_ring_map(fd, ring->size);
	if (!ring->header)
		return -ENOMEM;
	__atomic_store_n(&ring->header->collector_pid, getpid(), __ATOMIC_RELAXED);
	ring->pid = __atomic_load_n(&ring->header->pid, __ATOMIC_RELAXED);
	ring->tid = __atomic_load_n(&ring->header->tid, __ATOMIC_RELAXED);
	/* It is then taken for the first thread's, and its header no longer matches. */
	if (!is_id(ring->pid) || !is_id(ring->tid))
		ring->pid = ring->tid = 0;
	return 0;
}

void ring_unmap(struct ring *ring)
{
	munmap(ring->header, pmui_ring_span(ring->size));
}

bool ring_is_finished(const struct ring *ring, bool check_owner)
{
	if (__atomic_load_n(&ring->header->is_closed, __ATOMIC_ACQUIRE) == 1)
		return true;
	return check_owner && ring->owner > 0 && kill(ring->owner, 0) && errno == ESRCH;
}

void ring_look(struct ring *ring)
{
	uint64_t earlier = ring->head;

	ring->head = __atomic_load_n(&ring->header->head, __ATOMIC_ACQUIRE);
	if (ring->head < earlier || ring->head - ring->tail > ring->size || ring->head % 8)
		ring->is_damaged = true;
	if (ring->is_damaged)
		ring->tail = ring->head;
}

static bool has_sound_header(const struct ring *ring)
{
	const volatile struct pmui_ring_header *header = ring->header;

	return ring->pid && header->pid == ring->pid && header->tid == ring->tid &&
	       header->is_closed <= 1 && header->dropped <= MAX_DROPPED &&
	       header->tail == ring->given;
}

void ring_give_room(struct ring *ring)
{
	uint32_t *is_waiting = &ring->header->is_waiting;
	uint64_t tail;

	ring->is_damaged |= !has_sound_header(ring);
	tail = ring->is_damaged ? ENDLESS_TAIL : ring->tail;
	if (__atomic_load_n(&ring->header->tail, __ATOMIC_RELAXED) == tail)
		return;
	/* A thread that has seen a false tail may overwrite what has yet to be read. */
	if (__atomic_exchange_n(&ring->header->tail, tail, __ATOMIC_SEQ_CST) != ring->given)
		ring->is_damaged = true;
	ring->given = tail;
	if (__atomic_exchange_n(is_waiting, 0, __ATOMIC_SEQ_CST))
		syscall(SYS_futex, is_waiting, FUTEX_WAKE, 1);
}

static int read_records(struct ring *ring, const struct ring_reader *reader, uint64_t end,
			uint64_t latest)
{
	const char *data = pmui_ring_data(ring->header);
	int err = 0;

	while (!err && ring->tail < end) {
		const struct pmui_record *record =
			(const void *)(data + (ring->tail & (ring->size - 1)));
		struct pmui_record header = *(const volatile struct pmui_record *)record;

		/* The records are in the cache of the writer's CPU. */
		__builtin_prefetch((const char *)record + PREFETCH_DISTANCE);
		if (!header.kind || header.kind > MAX_KIND || !header.nr_words ||
		    header.nr_words > (ring->head - ring->tail) / 8)
			return -EBADMSG;
		if (latest != UINT64_MAX) {
			ring->stamp = reader->stamp(ring->stream, header, record);
			if (ring->stamp > latest)
				break;
		}
		err = reader->read(ring->stream, header, record);
		ring->tail += header.nr_words * 8;
	}
	return err;
}

int ring_read(struct ring *ring, const struct ring_reader *reader, uint64_t end, uint64_t latest)
{
	int err = read_records(ring, reader, end, latest);

	if (err != -EBADMSG)
		return err;
	ring->is_damaged = true;
	ring->tail = ring->head;
	return 0;
}

int ring_read_last_call(struct ring *ring, const struct ring_reader *reader)
{
	const struct pmui_mpi_record last = { { PMUI_RECORD_MPI_CALL, sizeof(last) / 8, 0 },
					      .call = ring->header->call };
	int err;

	if (!last.call.begin_ns || ring->is_damaged)
		return 0;
	err = reader->read(ring->stream, last.record, &last);
	return err == -EBADMSG ? 0 : err;
}
