// SPDX-License-Identifier: MIT
/* MPI has all members make a communicator's collectives in one order, so their nth calls meet. */
#include "view/ledger.h"
#include "view/mpi/collectives.h"

struct meeting {
	const char *function;
	uint64_t awaited_ns; /* when the last member arrived whom others need */
	enum collective_shape shape;
	int root;
	guint nr_arrivals;
	bool is_mixed; /* of different collectives, as after logging was off in some ranks */
};

/* A communicator's. */
struct series {
	GArray *meetings;
	GArray *arrivals;
};

/* Its key's number is a communicator's index. */
struct member {
	struct ledger_key key;
	guint nr_calls;
};

struct collectives {
	GHashTable *series; /* by communicator */
	struct ledger members;
};

enum collective_shape collective_shape(const struct mpi_call *call)
{
	static const struct {
		const char *prefix;
		enum collective_shape shape;
	} shapes[] = {
		{ "MPI_All", COLLECTIVE_ALL_TO_ALL },
		{ "MPI_Barrier", COLLECTIVE_ALL_TO_ALL },
		{ "MPI_Reduce_scatter", COLLECTIVE_ALL_TO_ALL },
		{ "MPI_Bcast", COLLECTIVE_ONE_TO_ALL },
		{ "MPI_Scatter", COLLECTIVE_ONE_TO_ALL },
		{ "MPI_Gather", COLLECTIVE_ALL_TO_ONE },
		{ "MPI_Reduce", COLLECTIVE_ALL_TO_ONE },
	};

	if (call->class != PMU_MPI_COLLECTIVE || g_str_has_suffix(call->name, "_init"))
		return COLLECTIVE_NONE;
	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		if (g_str_has_prefix(call->name, shapes[i].prefix))
			return shapes[i].shape;
	return COLLECTIVE_NONE;
}

static void free_series(void *data)
{
	struct series *series = data;

	g_array_unref(series->meetings);
	g_array_unref(series->arrivals);
	g_free(series);
}

struct collectives *collectives_new(void)
{
	struct collectives *collectives = g_new(struct collectives, 1);

	*collectives = (struct collectives){ g_hash_table_new_full(NULL, NULL, NULL, free_series),
					     ledger_new(sizeof(struct member)) };
	return collectives;
}

static struct series *series_of(struct collectives *collectives,
				const struct communicator *communicator)
{
	struct series *series = g_hash_table_lookup(collectives->series, communicator);

	if (!series) {
		series = g_new(struct series, 1);
		*series = (struct series){ g_array_new(false, true, sizeof(struct meeting)),
					   g_array_new(false, false, sizeof(struct arrival)) };
		g_hash_table_insert(collectives->series, (void *)communicator, series);
	}
	return series;
}

/* In an intercommunicator, the others on the root's side have no root and no part. */
static bool is_awaited(const struct mpi_call *call, enum collective_shape shape)
{
	if (shape == COLLECTIVE_ONE_TO_ALL)
		return call->root == call->rank;
	return shape == COLLECTIVE_ALL_TO_ALL || call->root != NO_RANK;
}

static void join(struct meeting *meeting, const struct mpi_call *call, enum collective_shape shape)
{
	if (!meeting->nr_arrivals++) {
		meeting->function = call->name;
		meeting->shape = shape;
		meeting->root = NO_RANK;
	}
	meeting->is_mixed |= meeting->function != call->name;
	if (call->root == call->rank)
		meeting->root = call->rank;
	if (is_awaited(call, shape))
		meeting->awaited_ns = MAX(meeting->awaited_ns, call->begin_ns);
}

void collectives_add(struct collectives *collectives, const struct thread *thread,
		     const struct mpi_call *call)
{
	struct ledger_key key = { call->rank, .number = call->communicator->index };
	struct arrival arrival = { thread, call->begin_ns, .end_ns = call->end_ns };
	enum collective_shape shape = collective_shape(call);
	struct series *series;

	if (!shape)
		return;
	arrival.nth = ((struct member *)ledger_entry(&collectives->members, key))->nr_calls++;
	series = series_of(collectives, call->communicator);
	g_array_append_val(series->arrivals, arrival);
	if (arrival.nth == series->meetings->len)
		g_array_set_size(series->meetings, arrival.nth + 1);
	join(&g_array_index(series->meetings, struct meeting, arrival.nth), call, shape);
}

static uint64_t wait_of(const struct arrival *arrival, const struct meeting *meeting)
{
	if (meeting->shape == COLLECTIVE_ALL_TO_ONE && arrival->thread->part->rank != meeting->root)
		return 0;
	return CLAMP(meeting->awaited_ns, arrival->begin_ns, arrival->end_ns) - arrival->begin_ns;
}

/*
 * Members that miss only the last meeting ended before it.  If they miss more, logging
 * may have been off at any point, and then no call's fellows are known.
 */
static guint count_sound_meetings(const struct series *series, guint nr_members)
{
	guint nr = series->meetings->len;

	for (guint i = 0; i < nr; i++) {
		const struct meeting *meeting = &g_array_index(series->meetings, struct meeting, i);

		if (meeting->is_mixed)
			return i;
		if (meeting->nr_arrivals != nr_members)
			return i + 1 == nr ? i : 0;
	}
	return nr;
}

static uint64_t judge(const struct series *series, guint nr_members, arrival_handler *handle,
		      void *data)
{
	guint nr_sound = count_sound_meetings(series, nr_members);
	const struct meeting *meetings = (void *)series->meetings->data;
	uint64_t nr_unpaired = 0;

	for (guint i = 0; i < series->arrivals->len; i++) {
		const struct arrival *arrival = &g_array_index(series->arrivals, struct arrival, i);

		if (arrival->nth < nr_sound)
			handle(data, arrival, wait_of(arrival, &meetings[arrival->nth]));
		else
			nr_unpaired++;
	}
	return nr_unpaired;
}

uint64_t collectives_finish(struct collectives *collectives, arrival_handler *handle, void *data)
{
	void *communicator, *series;
	uint64_t nr_unpaired = 0;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, collectives->series);
	while (g_hash_table_iter_next(&iter, &communicator, &series))
		nr_unpaired += judge(series, ((struct communicator *)communicator)->size, handle,
				     data);
	g_hash_table_unref(collectives->series);
	ledger_release(&collectives->members);
	g_free(collectives);
	return nr_unpaired;
}
