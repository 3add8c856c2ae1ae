// SPDX-License-Identifier: MIT
/* The source of MPI calls and their messages. */
#include "base/clock.h"
#include "base/message.h"
#include "record/preload.h"
#include "record/source.h"
#include "tally/tally.h"

/* So many kinds of unseen message are added up at a time. */
#define MAX_UNSEEN 4096

/* A call with more is taken for damage. */
#define MAX_MESSAGES (1 << 24)

/* Past this, communicators are forgotten, and defined again as they come. */
#define MAX_COMMUNICATORS 4096

struct transfer {
	uint64_t fields[PMU_MESSAGE_ORDER + 1];
};

/* Of one ring. */
struct mpi_stream {
	uint32_t communicator_ids[PMUI_MAX_COMMUNICATORS + 1];
	struct transfer *messages; /* that wait for their call */
	size_t nr_messages, room;
	GHashTable *unseen; /* a set of messages, whose bytes say how many */
	struct tally *before, *after;
};

static int prepare(struct capture *capture)
{
	int err = preload_add("mpi.so");

	capture->states[SOURCE_MPI] = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
							    (GDestroyNotify)g_bytes_unref, NULL);
	if (err == -ENOENT)
		message("this pfmon has no --mpi; build it where pkg-config finds mpich or ompi");
	return err;
}

static void release(struct capture *capture)
{
	if (capture->states[SOURCE_MPI])
		g_hash_table_unref(capture->states[SOURCE_MPI]);
}

static guint hash_unseen(const void *key)
{
	const struct transfer *message = key;
	guint hash = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(message->fields); i++)
		if (i != PMU_MESSAGE_BYTES)
			hash = hash * 1000003 + message->fields[i];
	return hash;
}

static gboolean are_alike(const void *a, const void *b)
{
	struct transfer first = *(const struct transfer *)a;
	const struct transfer *second = b;

	first.fields[PMU_MESSAGE_BYTES] = second->fields[PMU_MESSAGE_BYTES];
	return !memcmp(&first, second, sizeof(first));
}

static struct mpi_stream *state_of(struct stream *stream)
{
	struct mpi_stream *state = stream->states[SOURCE_MPI];

	if (state)
		return state;
	state = stream->states[SOURCE_MPI] = g_new0(struct mpi_stream, 1);
	state->unseen = g_hash_table_new_full(hash_unseen, are_alike, g_free, NULL);
	return state;
}

/* A launcher may kill pfmon along with the job, so these must not wait in memory. */
static void save(struct stream *stream)
{
	journal_flush(stream->capture->journal);
}

static int read_rank(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_rank_record *rank = record;
	struct capture *capture = stream->capture;
	g_autofree char *version = NULL;

	if (header.nr_words * 8 < sizeof(*rank))
		return -EBADMSG;
	version = g_strndup(rank->text, header.nr_words * 8 - sizeof(*rank));
	capture->nr_ranks = rank->nr_ranks;
	journal_add(
		capture->journal,
		(struct pmu_record){
			PMU_RECORD_RANK,
			FIELDS([PMU_RANK_NUMBER] = rank->rank, [PMU_RANK_NR_RANKS] = rank->nr_ranks,
			       [PMU_RANK_JOB] = capture->config->job),
			TEXTS(version),
		});
	tasks_attach(capture->tasks, stream->pid);
	save(stream);
	return 0;
}

static int read_clock(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_clock_record *clock = record;

	if (header.nr_words * 8 < sizeof(*clock))
		return -EBADMSG;
	journal_advance(stream->capture->journal, clock->time_ns);
	journal_add(stream->capture->journal,
		    (struct pmu_record){ PMU_RECORD_CLOCK,
					 FIELDS([PMU_CLOCK_OFFSET_NS] = clock->offset_ns,
						[PMU_CLOCK_ERROR_NS] = clock->error_ns) });
	return 0;
}

static uint32_t define_communicator(struct journal *journal,
				    const struct pmui_communicator_record *comm)
{
	g_autofree char *name = g_strndup(comm->name, sizeof(comm->name));
	uint64_t values[PMUI_MAX_RUNS][PMU_RUN_SIZE];

	for (size_t i = 0; i < comm->nr_runs; i++) {
		values[i][PMU_RUN_FIRST] = comm->runs[i].first;
		values[i][PMU_RUN_LENGTH] = comm->runs[i].length;
		values[i][PMU_RUN_STRIDE] = comm->runs[i].stride;
	}
	if (comm->nr_runs == PMUI_MAX_RUNS)
		journal_note(journal, "a communicator is too irregular to list all of its ranks");
	return journal_add(
		journal,
		(struct pmu_record){
			PMU_RECORD_COMMUNICATOR,
			FIELDS([PMU_COMMUNICATOR_KEY] = comm->key, [PMU_COMMUNICATOR_NR_LOCAL] =
									   comm->nr_local),
			TEXTS(name),
			.values = (const uint64_t *)values,
			.nr_values = comm->nr_runs * PMU_RUN_SIZE,
		});
}

/* Every thread that uses a communicator describes it. */
static uint32_t communicator_id(struct capture *capture,
				const struct pmui_communicator_record *comm)
{
	const char *end = (const char *)&comm->runs[comm->nr_runs];
	g_autoptr(GBytes) key = g_bytes_new(&comm->key, end - (const char *)&comm->key);
	GHashTable *known = capture->states[SOURCE_MPI];
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));

	if (id)
		return id;
	if (g_hash_table_size(known) == MAX_COMMUNICATORS)
		g_hash_table_remove_all(known);
	id = define_communicator(capture->journal, comm);
	g_hash_table_insert(known, g_steal_pointer(&key), GUINT_TO_POINTER(id));
	return id;
}

static int read_communicator(struct stream *stream, struct pmui_record header, const void *record)
{
	size_t size = header.nr_words * 8;
	g_autofree struct pmui_communicator_record *comm = g_memdup2(record, size);

	if (size < sizeof(*comm) || !header.id || header.id > PMUI_MAX_COMMUNICATORS ||
	    comm->nr_runs > MIN(PMUI_MAX_RUNS, (size - sizeof(*comm)) / sizeof(*comm->runs)))
		return -EBADMSG;
	state_of(stream)->communicator_ids[header.id] = communicator_id(stream->capture, comm);
	return 0;
}

/* It takes the time of the track's latest call. */
static void add_message(struct stream *stream, const struct transfer *message)
{
	stream_add(stream, (struct pmu_record){ PMU_RECORD_MESSAGE, .fields = message->fields,
						.nr_fields = G_N_ELEMENTS(message->fields) });
}

static gboolean add_unseen(void *message, void *value, void *stream)
{
	add_message(stream, message);
	return true;
}

static void flush_unseen(struct stream *stream, struct mpi_stream *state)
{
	if (g_hash_table_size(state->unseen))
		g_hash_table_foreach_remove(state->unseen, add_unseen, stream);
}

static void count_unseen(struct stream *stream, struct mpi_stream *state, struct transfer *message)
{
	struct transfer *alike = g_hash_table_lookup(state->unseen, message);

	if (alike) {
		alike->fields[PMU_MESSAGE_BYTES]++;
		return;
	}
	if (g_hash_table_size(state->unseen) == MAX_UNSEEN)
		flush_unseen(stream, state);
	message->fields[PMU_MESSAGE_BYTES] = 1;
	g_hash_table_add(state->unseen, g_memdup2(message, sizeof(*message)));
}

static struct transfer *next_message(struct mpi_stream *state)
{
	if (state->nr_messages == state->room) {
		state->room = 2 * state->room ?: 4;
		state->messages = g_renew(struct transfer, state->messages, state->room);
	}
	return &state->messages[state->nr_messages];
}

static int read_transfer(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_transfer_record *end = record;
	struct mpi_stream *state = state_of(stream);
	struct transfer *message;
	uint32_t role;

	if (header.nr_words * 8 < sizeof(*end) || header.id > PMUI_MAX_COMMUNICATORS ||
	    state->nr_messages == MAX_MESSAGES)
		return -EBADMSG;
	role = end->role;
	message = next_message(state);
	*message = (struct transfer){ {
		[PMU_MESSAGE_ROLE] = role,
		[PMU_MESSAGE_COMMUNICATOR] = state->communicator_ids[header.id],
		[PMU_MESSAGE_PEER] = end->peer,
		[PMU_MESSAGE_TAG] = end->tag,
		[PMU_MESSAGE_BYTES] = end->bytes,
		[PMU_MESSAGE_ORDER] = end->order,
	} };
	if (role == PMU_MESSAGE_SEND_UNSEEN || role == PMU_MESSAGE_RECEIVE_UNSEEN)
		count_unseen(stream, state, message);
	else
		state->nr_messages++;
	return 0;
}

static int read_reading(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_reading_record *reading = record;
	struct mpi_stream *state = state_of(stream);
	size_t nr_events = stream->event_ids->len;
	struct tally *tallies = state->before;

	/* A ring has no more events once it has a track. */
	stream_open_track(stream);
	if (header.nr_words * 8 < sizeof(*reading) + nr_events * sizeof(*reading->counts) ||
	    !record_has_sound_counts(reading->counts, nr_events))
		return -EBADMSG;
	state->before = state->after;
	state->after = tallies ?: g_new(struct tally, nr_events);
	for (size_t i = 0; i < nr_events; i++) {
		const struct pmui_ring_count *count = &reading->counts[i];

		state->after[i] = record_tally(count);
	}
	return 0;
}

/* What was counted between the last two readings.  Returns how many values that makes. */
static size_t put_counts(uint64_t *values, const struct mpi_stream *state, size_t nr_events)
{
	if (!state->before)
		return 0;
	for (size_t i = 0; i < nr_events; i++, values += PMU_READING_SIZE) {
		struct tally tally = { 0 };

		tally_add_stretch(&tally, &state->before[i], &state->after[i]);
		stream_put_reading(values, tally);
	}
	return nr_events * PMU_READING_SIZE;
}

static void add_call(struct stream *stream, const struct pmui_mpi_record *mpi, uint32_t name,
		     uint32_t communicator)
{
	uint64_t values[RECORD_MAX_EVENTS * PMU_READING_SIZE];
	uint64_t begin_ns = mpi->call.begin_ns, end_ns = mpi->end_ns;
	uint32_t location = stream_locate(stream, mpi->call.caller, begin_ns);

	stream_add(
		stream,
		(struct pmu_record){
			PMU_RECORD_MPI_CALL,
			.time_ns = begin_ns,
			FIELDS([PMU_MPI_NAME] = name,
			       [PMU_MPI_DURATION_NS] = MAX(end_ns ?: clock_now_ns(), begin_ns) -
						       begin_ns,
			       [PMU_MPI_LOCATION] = location, [PMU_MPI_CLASS] = mpi->call.category,
			       [PMU_MPI_SENT] = mpi->sent, [PMU_MPI_RECEIVED] = mpi->received,
			       [PMU_MPI_COMMUNICATOR_ID] = communicator, [PMU_MPI_ROOT] = mpi->root,
			       [PMU_MPI_IS_UNFINISHED] = !end_ns),
			.values = values,
			.nr_values = end_ns ? put_counts(values, state_of(stream),
							 stream->event_ids->len) :
					      0,
		});
	stream->capture->amounts[SOURCE_MPI]++;
}

static int read_call(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct pmui_mpi_record *mpi = record;
	struct mpi_stream *state = state_of(stream);
	uint32_t name;

	if (header.nr_words * 8 < sizeof(*mpi) || header.id > PMUI_MAX_COMMUNICATORS)
		return -EBADMSG;
	name = stream_name(stream, mpi->call.name);
	if (!name)
		return -EBADMSG;
	flush_unseen(stream, state);
	add_call(stream, mpi, name, state->communicator_ids[header.id]);
	for (size_t i = 0; i < state->nr_messages; i++)
		add_message(stream, &state->messages[i]);
	state->nr_messages = 0;
	if (!mpi->end_ns)
		save(stream);
	return 0;
}

static int read_record(struct stream *stream, struct pmui_record header, const void *record)
{
	switch (header.kind) {
	case PMUI_RECORD_RANK:
		return read_rank(stream, header, record);
	case PMUI_RECORD_CLOCK:
		return read_clock(stream, header, record);
	case PMUI_RECORD_COMMUNICATOR:
		return read_communicator(stream, header, record);
	case PMUI_RECORD_TRANSFER:
		return read_transfer(stream, header, record);
	case PMUI_RECORD_READING:
		return read_reading(stream, header, record);
	default:
		return read_call(stream, header, record);
	}
}

static void close_stream(struct stream *stream)
{
	struct mpi_stream *state = stream->states[SOURCE_MPI];

	if (!state)
		return;
	flush_unseen(stream, state);
	g_free(state->messages);
	g_hash_table_unref(state->unseen);
	g_free(state->before);
	g_free(state->after);
	g_free(state);
}

const struct record_source mpi_source = {
	.one = "MPI call",
	.many = "MPI calls",
	.prepare = prepare,
	.release = release,
	.ring_kinds = RING_KIND(PMUI_RECORD_RANK) | RING_KIND(PMUI_RECORD_CLOCK) |
		      RING_KIND(PMUI_RECORD_COMMUNICATOR) | RING_KIND(PMUI_RECORD_TRANSFER) |
		      RING_KIND(PMUI_RECORD_READING) | RING_KIND(PMUI_RECORD_MPI_CALL),
	.read = read_record,
	.close = close_stream,
};
