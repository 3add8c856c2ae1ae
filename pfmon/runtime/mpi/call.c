// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runtime/base/site.h"
#include "runtime/mpi/call.h"

#define PREFETCH_BYTES 512

/* MPI_Pcontrol()'s levels, as the standard suggests them.  Any other turns logging on. */
#define CONTROL_OFF   0
#define CONTROL_FLUSH 2

/* What a thread's ring has been told. */
struct definitions {
	uint64_t generation;
	uint32_t names[CALL_MAX_FUNCTIONS];	  /* 1 + the id; or 0 */
	uint64_t serials[PMUI_MAX_COMMUNICATORS]; /* of the communicator that has each id */
};

/* On the heap, as a library that is loaded late gets little room in static TLS. */
static __thread struct definitions *thread_definitions;
static pthread_key_t exit_key;
static bool has_exit_key;

static bool is_paused;
static bool is_serial;
static uint64_t last_place;

void call_expect_threads(bool are_concurrent)
{
	is_serial = !are_concurrent;
}

void call_control(struct call *call, int level)
{
	bool is_on = level != CONTROL_OFF;

	if (level == CONTROL_FLUSH)
		call_flush(call);
	else if (__atomic_exchange_n(&is_paused, !is_on, __ATOMIC_RELAXED) == is_on)
		__atomic_fetch_add(&last_place, 1, __ATOMIC_RELAXED);
}

struct order call_next_order(const struct call *call)
{
	if (!call->is_logged)
		return (struct order){ __atomic_load_n(&last_place, __ATOMIC_RELAXED), false };
	/* An atomic addition would wait for the last record to reach the ring. */
	if (is_serial)
		return (struct order){ ++last_place, true };
	return (struct order){ __atomic_add_fetch(&last_place, 1, __ATOMIC_RELAXED), true };
}

static void write_reading(struct runtime_thread *thread)
{
	struct pmui_reading_record *reading;

	reading = runtime_reserve(thread, PMUI_RECORD_READING, 0,
				  sizeof(*reading) +
					  thread->log.nr_counts * sizeof(*reading->counts));
	if (!reading)
		return;
	runtime_read_counts(thread, reading->counts);
	runtime_commit(thread, &reading->record);
}

static uint32_t name_id(struct call *call, unsigned int index, const char *name)
{
	uint32_t *known = &call->definitions->names[index];

	if (!*known)
		*known = 1 + runtime_define_name(call->thread, name);
	return *known - 1;
}

static void free_definitions(void *definitions)
{
	thread_definitions = NULL;
	free(definitions);
}

__attribute__((constructor)) static void create_key(void)
{
	has_exit_key = !pthread_key_create(&exit_key, free_definitions);
}

static struct definitions *definitions_of(const struct runtime_thread *thread)
{
	struct definitions *definitions = thread_definitions;

	if (definitions && definitions->generation == thread->log.generation)
		return definitions;
	free(definitions);
	definitions = thread_definitions = calloc(1, sizeof(*definitions));
	if (has_exit_key)
		pthread_setspecific(exit_key, definitions);
	if (definitions)
		definitions->generation = thread->log.generation;
	return definitions;
}

struct call *call_begin(struct call *call, unsigned int index, const char *name,
			enum pmu_mpi_class class)
{
	uintptr_t site = pfmon_mpi_site;
	struct runtime_thread *thread = runtime_enter();
	uint32_t id;

	if (!thread)
		return NULL;
	call->thread = thread;
	call->definitions = definitions_of(thread);
	if (!call->definitions) {
		pmui_ring_count_drop(&thread->log.ring);
		runtime_leave(thread);
		return NULL;
	}
	call->is_logged = class == PMU_MPI_OTHER || !__atomic_load_n(&is_paused, __ATOMIC_RELAXED);
	call->comm = NULL;
	call->end_ns = call->sent = call->received = 0;
	call->root = NO_RANK;
	if (class == PMU_MPI_POINT_TO_POINT)
		call->order = call_next_order(call);
	if (!call->is_logged)
		return call;

	id = name_id(call, index, name);
	if (thread->log.nr_counts)
		write_reading(thread);
	call->head = (struct pmui_call){ runtime_now(), site, id, class };
	thread->log.ring.header->call = (struct pmui_call){ call->head.begin_ns, site, id, class };
	return call;
}

bool call_returned(struct call *call, int error)
{
	call->error = error;
	if (call->is_logged) {
		call->end_ns = runtime_now();
		if (call->thread->log.nr_counts)
			write_reading(call->thread);
	}
	return error == MPI_SUCCESS;
}

/* Processes of other jobs have no world ranks, and are left out. */
static void put_members(struct pmui_communicator_record *record, const struct communicator *comm)
{
	record->nr_local = comm->nr_remote ? comm->nr_local : 0;
	record->nr_runs = 0;
	for (int i = 0; i < comm->nr_runs && record->nr_runs < PMUI_MAX_RUNS; i++) {
		if (comm->runs[i].ranks.first == NO_RANK)
			record->nr_local = 0;
		else
			record->runs[record->nr_runs++] = comm->runs[i].ranks;
	}
}

static void define_communicator(struct runtime_thread *thread, const struct communicator *comm,
				uint32_t id)
{
	struct pmui_communicator_record *record;
	size_t size = sizeof(*record) + MIN(comm->nr_runs, PMUI_MAX_RUNS) * sizeof(*record->runs);

	record = runtime_reserve(thread, PMUI_RECORD_COMMUNICATOR, id, roundup(size, 8));
	if (!record)
		return;
	record->key = comm->key;
	memcpy(record->name, comm->name, sizeof(record->name));
	put_members(record, comm);
	runtime_commit(thread, &record->record);
}

/* Rings are read in no order, so each defines for itself what it uses. */
static inline uint32_t communicator_id(struct call *call, const struct communicator *comm)
{
	uint64_t serial = comm ? __atomic_load_n(&comm->serial, __ATOMIC_ACQUIRE) : 0;
	uint32_t slot = serial % PMUI_MAX_COMMUNICATORS;

	if (!comm)
		return 0;
	if (call->definitions->serials[slot] != serial) {
		call->definitions->serials[slot] = serial;
		define_communicator(call->thread, comm, slot + 1);
	}
	return slot + 1;
}

static enum pmu_message_role role_of(const struct call *call, const struct transfer *transfer)
{
	if (call->is_logged && transfer->order.is_seen)
		return transfer->role;
	if (transfer->role == PMU_MESSAGE_SEND)
		return PMU_MESSAGE_SEND_UNSEEN;
	return transfer->role == PMU_MESSAGE_RECEIVE ? PMU_MESSAGE_RECEIVE_UNSEEN : transfer->role;
}

void call_add_transfer(struct call *call, const struct transfer *transfer)
{
	int peer = communicator_peer(transfer->comm, transfer->peer);
	struct pmui_transfer_record *record;

	if (peer == NO_RANK)
		return;
	record = runtime_reserve(call->thread, PMUI_RECORD_TRANSFER,
				 communicator_id(call, transfer->comm), sizeof(*record));
	if (!record)
		return;
	record->order = transfer->order.place;
	record->bytes = transfer->bytes;
	record->role = role_of(call, transfer);
	record->peer = peer;
	record->tag = transfer->tag;
	runtime_commit(call->thread, &record->record);
}

static void write_call(struct call *call)
{
	struct pmui_mpi_record *record;

	record = runtime_reserve(call->thread, PMUI_RECORD_MPI_CALL,
				 communicator_id(call, call->comm), sizeof(*record));
	if (!record)
		return;
	record->call = call->head;
	record->end_ns = call->end_ns;
	record->sent = call->sent;
	record->received = call->received;
	record->root = call->root + 1;
	call->thread->log.ring.header->call.begin_ns = 0;
	/* The collector has had these lines since they were last written. */
	__builtin_prefetch((char *)record + PREFETCH_BYTES, 1);
	__builtin_prefetch((char *)record + PREFETCH_BYTES + 64, 1);
	runtime_commit(call->thread, &record->record);
}

void call_end(struct call *call)
{
	/* An exception has left it. */
	if (call->is_logged && !call->end_ns)
		call_returned(call, MPI_ERR_OTHER);
	if (call->is_logged)
		write_call(call);
	communicator_put(call->comm);
	runtime_leave(call->thread);
}

void call_flush(struct call *call)
{
	struct pmui_log *log = &call->thread->log;

	if (pmui_log_is_ours(log))
		pmui_ring_make_room(&log->ring, log->ring.size);
}

void call_abandon(struct call *call)
{
	write_call(call);
	call_flush(call);
	call->is_logged = false;
}
