// SPDX-License-Identifier: MIT
/* The kernel maps an inherited event only if it is bound to a CPU, so each CPU has a ring. */
#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "record/tap.h"

#define MAX_RING_SIZE  ((size_t)4 << 20)
#define MIN_RING_SIZE  ((size_t)64 << 10)
#define MAX_TOTAL_SIZE ((size_t)64 << 20)

/* News is rarer than samples of memory, and shares the limit on locked memory with them. */
#define SWITCH_RING_SIZE ((size_t)1 << 20)
#define TASK_RING_SIZE	 ((size_t)256 << 10)

/* Every record but a sample ends with this. */
struct trailer {
	uint32_t pid, tid;
	uint64_t time_ns, id;
	uint32_t cpu, reserved;
};

struct tap_ring {
	struct perf_event_mmap_page *page;
	uint64_t head, tail;
	uint64_t due;		/* what lies before this is for the current drain */
	struct tap_sample next; /* if @has_next */
	bool has_next;
};

struct tap {
	GArray *fds;
	GArray *rings;
	GHashTable *events; /* from the kernel's id to the place among the attrs */
	size_t ring_size;
	int epoll_fd;
	bool is_modern; /* Linux 6.0 tells page sizes, and losses that no record has followed */
	uint64_t lost_in_records, lost_and_told;
};

static int open_event(struct tap *tap, struct perf_event_attr attr, pid_t pid, int cpu)
{
	int fd;

	attr.size = sizeof(attr);
	attr.disabled = attr.enable_on_exec = attr.inherit = 1;
	attr.sample_id_all = attr.use_clockid = attr.watermark = 1;
	attr.clockid = CLOCK_MONOTONIC;
	attr.wakeup_watermark = tap->ring_size / 8;
	attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
			   PERF_SAMPLE_CPU | PERF_SAMPLE_DATA_SRC;
	if (tap->is_modern) {
		attr.sample_type |= PERF_SAMPLE_DATA_PAGE_SIZE;
		attr.read_format = PERF_FORMAT_LOST;
	}
	fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return -errno;
	g_array_append_val(tap->fds, fd);
	return fd;
}

/* By edge, since an event is hung up for good once its processes have gone. */
static int map_ring(struct tap *tap, int fd)
{
	struct epoll_event wakeup = { .events = EPOLLIN | EPOLLET };
	struct tap_ring ring = { .page = mmap(NULL, getpagesize() + tap->ring_size,
					      PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) };

	if (ring.page == MAP_FAILED)
		return errno == EPERM || errno == ENOMEM ? -ENOBUFS : -errno;
	g_array_append_val(tap->rings, ring);
	return epoll_ctl(tap->epoll_fd, EPOLL_CTL_ADD, fd, &wakeup) ? -errno : 0;
}

static int name_event(struct tap *tap, int fd, size_t index)
{
	uint64_t id;

	if (ioctl(fd, PERF_EVENT_IOC_ID, &id))
		return -errno;
	g_hash_table_insert(tap->events, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(index));
	return 0;
}

static int open_cpu(struct tap *tap, const struct perf_event_attr *attrs, size_t nr_attrs,
		    pid_t pid, int cpu)
{
	int owner = -1, err = 0;

	for (size_t i = 0; !err && i < nr_attrs; i++) {
		int fd = open_event(tap, attrs[i], pid, cpu);

		if (fd == -ENOENT) /* it is for another type of core */
			continue;
		if (fd < 0)
			return fd == -ENODEV ? 0 : fd; /* the CPU is offline */
		if (owner < 0) {
			owner = fd;
			err = map_ring(tap, fd);
		} else if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, owner)) {
			err = -errno;
		}
		err = err ?: name_event(tap, fd, i);
	}
	return err;
}

static void close_cpus(struct tap *tap)
{
	for (size_t i = 0; i < tap->rings->len; i++)
		munmap(g_array_index(tap->rings, struct tap_ring, i).page,
		       getpagesize() + tap->ring_size);
	for (size_t i = 0; i < tap->fds->len; i++)
		close(g_array_index(tap->fds, int, i));
	g_array_set_size(tap->rings, 0);
	g_array_set_size(tap->fds, 0);
}

static int open_cpus(struct tap *tap, const struct perf_event_attr *attrs, size_t nr_attrs,
		     pid_t pid)
{
	int nr_cpus = get_nprocs_conf(), err = 0;

	while (tap->ring_size > MIN_RING_SIZE && tap->ring_size * nr_cpus > MAX_TOTAL_SIZE)
		tap->ring_size /= 2;
	for (int cpu = 0; !err && cpu < nr_cpus; cpu++)
		err = open_cpu(tap, attrs, nr_attrs, pid, cpu);
	if (!err && !tap->rings->len)
		err = -ENOENT;
	if (err)
		close_cpus(tap);
	return err;
}

static bool ask_for_less(struct tap *tap, int err)
{
	if (err == -EINVAL && tap->is_modern)
		tap->is_modern = false;
	else if (err == -ENOBUFS && tap->ring_size > MIN_RING_SIZE)
		tap->ring_size /= 2;
	else
		return false;
	return true;
}

static size_t ring_size_for(const struct perf_event_attr *attr)
{
	if (attr->sample_period)
		return MAX_RING_SIZE;
	return attr->context_switch ? SWITCH_RING_SIZE : TASK_RING_SIZE;
}

int tap_open(struct tap **tapp, const struct perf_event_attr *attrs, size_t nr_attrs, pid_t pid)
{
	int epoll_fd = epoll_create1(EPOLL_CLOEXEC), err;
	struct tap *tap;

	if (epoll_fd < 0)
		return -errno;
	tap = g_new(struct tap, 1);
	*tap = (struct tap){
		.fds = g_array_new(false, false, sizeof(int)),
		.rings = g_array_new(false, false, sizeof(struct tap_ring)),
		.events = g_hash_table_new(NULL, NULL),
		.ring_size = ring_size_for(attrs),
		.epoll_fd = epoll_fd,
		.is_modern = true,
	};
	do
		err = open_cpus(tap, attrs, nr_attrs, pid);
	while (ask_for_less(tap, err));
	if (err)
		tap_close(tap);
	else
		*tapp = tap;
	return err;
}

void tap_close(struct tap *tap)
{
	if (!tap)
		return;
	close_cpus(tap);
	close(tap->epoll_fd);
	g_array_unref(tap->rings);
	g_array_unref(tap->fds);
	g_hash_table_unref(tap->events);
	g_free(tap);
}

char *tap_explain(int err, const char *purpose)
{
	if (err == -EACCES || err == -EPERM)
		return g_strdup("perf_event may not be used; kernel.perf_event_paranoid must be at "
				"most 2, and a container must allow perf_event_open");
	if (err == -ENOBUFS)
		return g_strdup("its rings exceed the limit on locked memory; raise 'ulimit -l'");
	return g_strdup_printf("perf_event cannot %s: %s", purpose, g_strerror(-err));
}

int tap_fd(const struct tap *tap)
{
	return tap->epoll_fd;
}

static void copy_out(const struct tap *tap, const struct tap_ring *ring, uint64_t position,
		     void *result, size_t size)
{
	const char *data = (const char *)ring->page + ring->page->data_offset;
	size_t offset = position & (tap->ring_size - 1), first = MIN(size, tap->ring_size - offset);

	memcpy(result, data + offset, first);
	memcpy((char *)result + first, data, size - first);
}

static void take_sample(const struct tap *tap, struct tap_ring *ring,
			struct perf_event_header header)
{
	struct tap_sample *sample = &ring->next;

	copy_out(tap, ring, ring->tail + sizeof(header), sample,
		 MIN(offsetof(struct tap_sample, type), header.size - sizeof(header)));
	sample->event =
		GPOINTER_TO_SIZE(g_hash_table_lookup(tap->events, GSIZE_TO_POINTER(sample->event)));
	sample->type = header.type;
}

/* @size bytes at @position are a PERF_RECORD_MMAP's body. */
static void take_file_name(const struct tap *tap, struct tap_ring *ring, uint64_t position,
			   size_t size)
{
	struct {
		uint32_t pid, tid;
		uint64_t start, length, offset;
		char path[PATH_MAX];
	} body;
	const char *slash;

	copy_out(tap, ring, position, &body, MIN(size, sizeof(body)));
	slash = strrchr(body.path, '/');
	g_strlcpy(ring->next.name, slash ? slash + 1 : body.path, TAP_NAME_SIZE);
}

/* The trailer's thread is the running one, which may fork or name another. */
static void take_news(const struct tap *tap, struct tap_ring *ring, struct perf_event_header header)
{
	size_t size = header.size - sizeof(header) - sizeof(struct trailer);
	struct tap_sample *news = &ring->next;
	struct trailer trailer;
	union {
		struct {
			uint32_t pid, parent_pid, tid, parent_tid;
		} task;
		struct {
			uint32_t pid, tid;
			char name[TAP_NAME_SIZE];
		} comm;
	} body;

	memset(&body, 0, sizeof(body));
	copy_out(tap, ring, ring->tail + sizeof(header), &body, MIN(size, sizeof(body)));
	copy_out(tap, ring, ring->tail + sizeof(header) + size, &trailer, sizeof(trailer));
	*news = (struct tap_sample){ trailer.pid, trailer.tid, trailer.time_ns, .type = header.type,
				     .misc = header.misc };
	if (header.type == PERF_RECORD_COMM) {
		news->pid = body.comm.pid;
		news->tid = body.comm.tid;
		memcpy(news->name, body.comm.name, TAP_NAME_SIZE - 1);
	} else if (header.type == PERF_RECORD_MMAP) {
		take_file_name(tap, ring, ring->tail + sizeof(header), size);
	} else if (header.type != PERF_RECORD_SWITCH) {
		news->pid = body.task.pid;
		news->tid = body.task.tid;
		news->parent_pid = body.task.parent_pid;
		news->parent_tid = body.task.parent_tid;
	}
}

static bool is_news(uint32_t type)
{
	return type == PERF_RECORD_SWITCH || type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT ||
	       type == PERF_RECORD_COMM || type == PERF_RECORD_MMAP;
}

static void find_next(struct tap *tap, struct tap_ring *ring)
{
	struct perf_event_header header;
	struct {
		uint64_t id, nr;
	} lost;

	for (ring->has_next = false; !ring->has_next && ring->tail < ring->head;
	     ring->tail += header.size) {
		uint64_t body = ring->tail + sizeof(header);

		copy_out(tap, ring, ring->tail, &header, sizeof(header));
		ring->has_next = header.type == PERF_RECORD_SAMPLE || is_news(header.type);
		if (header.type == PERF_RECORD_SAMPLE) {
			take_sample(tap, ring, header);
		} else if (ring->has_next) {
			take_news(tap, ring, header);
		} else if (header.type == PERF_RECORD_LOST) {
			copy_out(tap, ring, body, &lost, sizeof(lost));
			tap->lost_in_records += lost.nr;
		}
	}
	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_RELEASE);
}

/* NULL once nothing is due. */
static struct tap_ring *find_earliest(const GPtrArray *rings)
{
	struct tap_ring *earliest = NULL;
	bool is_any_due = false;

	for (size_t i = 0; i < rings->len; i++) {
		struct tap_ring *ring = rings->pdata[i];

		is_any_due |= ring->has_next && ring->tail <= ring->due;
		if (ring->has_next && (!earliest || ring->next.time_ns < earliest->next.time_ns))
			earliest = ring;
	}
	return is_any_due ? earliest : NULL;
}

static uint64_t read_losses(const struct tap *tap)
{
	uint64_t sum = 0;
	struct {
		uint64_t value, lost;
	} count;

	for (size_t i = 0; i < tap->fds->len; i++)
		if (read(g_array_index(tap->fds, int, i), &count, sizeof(count)) == sizeof(count))
			sum += count.lost;
	return sum;
}

static void forget_wakeups(const struct tap *tap)
{
	struct epoll_event wakeups[64];

	while (epoll_wait(tap->epoll_fd, wakeups, G_N_ELEMENTS(wakeups), 0) ==
	       G_N_ELEMENTS(wakeups))
		continue;
}

/*
 * A thread may move to another CPU while the heads are read.  So they are read twice: all that
 * it did before a record of the first reading is then in the second.
 */
static void mark_due(struct tap *tap)
{
	for (size_t i = 0; i < tap->rings->len; i++) {
		struct tap_ring *ring = &g_array_index(tap->rings, struct tap_ring, i);

		ring->due = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	}
}

uint64_t tap_drain(struct tap *tap, void (*visit)(const struct tap_sample *sample, void *data),
		   void *data)
{
	g_autoptr(GPtrArray) busy = g_ptr_array_new();
	uint64_t told = tap->lost_and_told, lost = 0;
	bool may_have_lost = false;
	struct tap_ring *ring;

	forget_wakeups(tap);
	mark_due(tap);
	for (size_t i = 0; i < tap->rings->len; i++) {
		ring = &g_array_index(tap->rings, struct tap_ring, i);
		ring->head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
		may_have_lost |= ring->head - ring->tail > tap->ring_size / 2;
		if (!ring->has_next)
			find_next(tap, ring);
		if (ring->has_next)
			g_ptr_array_add(busy, ring);
	}
	while ((ring = find_earliest(busy))) {
		visit(&ring->next, data);
		find_next(tap, ring);
	}
	/* A read interrupts the program. */
	if (may_have_lost)
		lost = read_losses(tap);
	tap->lost_and_told = MAX(told, MAX(lost, tap->lost_in_records));
	return tap->lost_and_told - told;
}
