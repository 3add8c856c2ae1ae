// SPDX-License-Identifier: MIT
#include "view/mpi/waits.h"

/* One track's state. */
struct waiter {
	struct mpi_call call;
	struct message_end last_send; /* of the messages that @call has received */
	struct mpi_call probe;	      /* where the waiting for the next message was done, if so */
};

struct waits {
	const struct filter *filter;
	wait_handler *handle;
	void *data;
	GPtrArray *waiters; /* by track */
};

struct waits *waits_new(const struct filter *filter, wait_handler *handle, void *data)
{
	struct waits *waits = g_new(struct waits, 1);

	*waits = (struct waits){ filter, handle, data, g_ptr_array_new_with_free_func(g_free) };
	return waits;
}

void waits_free(struct waits *waits)
{
	g_ptr_array_unref(waits->waiters);
	g_free(waits);
}

static void judge(const struct waits *waits, const struct mpi_call *call,
		  const struct message_end *send)
{
	if (call->begin_ns < send->begin_ns && send->begin_ns <= call->end_ns &&
	    filter_passes_time(waits->filter, call->begin_ns))
		waits->handle(waits->data, call, send->rank, send->begin_ns - call->begin_ns);
}

static void begin_call(const struct waits *waits, struct waiter *waiter, struct mpi_call call)
{
	judge(waits, &waiter->call, &waiter->last_send);
	waiter->call = call;
	waiter->last_send.begin_ns = 0;
	if (!g_strcmp0(call.name, "MPI_Probe") || !g_strcmp0(call.name, "MPI_Mprobe"))
		waiter->probe = call;
}

static void receive(const struct waits *waits, struct waiter *waiter, const struct message *message)
{
	judge(waits, &waiter->probe, &message->send);
	waiter->probe.end_ns = 0;
	if (message->send.begin_ns > waiter->last_send.begin_ns)
		waiter->last_send = message->send;
}

static struct waiter *waiter_of(struct waits *waits, const struct track *track)
{
	void **slot = track_slot(waits->waiters, track);

	if (!*slot)
		*slot = g_new0(struct waiter, 1);
	return *slot;
}

void waits_hear(struct waits *waits, const struct track *track, const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_MPI_CALL)
		begin_call(waits, waiter_of(waits, track), mpi_call_of(track, record));
	else if (record->kind == PMU_RECORD_TRACK_END)
		begin_call(waits, waiter_of(waits, track), (struct mpi_call){ 0 });
	else if (record->kind == PMU_RECORD_MESSAGE &&
		 record->fields[PMU_MESSAGE_ROLE] == PMU_MESSAGE_RECEIVE)
		receive(waits, waiter_of(waits, track), &track->thread->part->message);
}
