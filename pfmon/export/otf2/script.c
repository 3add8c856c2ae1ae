// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "export/otf2/script.h"
#include "view/mpi/collectives.h"

#define NONE G_MAXUINT

enum detail_kind {
	DETAIL_SEND,
	DETAIL_RECEIVE,
	DETAIL_COLLECTIVE,
	DETAIL_COUNT,
	DETAIL_MARK,
};

/* An event that goes with a scene's beginning or its end. */
struct detail {
	enum detail_kind kind;
	guint next;
	uint32_t ref;		/* a communicator, a metric or a parameter */
	uint32_t peer;		/* or a root */
	uint32_t code;		/* a tag, an operation or a type */
	OTF2_MetricValue value; /* also the bytes of a message, and those that a collective sent */
	uint64_t received;
};

struct scene {
	uint64_t begin_ns;
	uint64_t end_ns;
	OTF2_RegionRef region; /* undefined in a mark */
	guint depth;
	guint first_detail;
	guint last_detail;
};

/* Of what happens at one time, this is the order. */
enum cue_kind {
	CUE_LEAVE,
	CUE_ENTER,
	CUE_BOTH,
};

struct cue {
	uint64_t time_ns;
	enum cue_kind kind;
	const struct scene *scene;
};

static const char waker_parameter[] = "waker_tid";

static const char *const operations[] = {
	[OTF2_COLLECTIVE_OP_BARRIER] = "MPI_Barrier",
	[OTF2_COLLECTIVE_OP_BCAST] = "MPI_Bcast",
	[OTF2_COLLECTIVE_OP_GATHER] = "MPI_Gather",
	[OTF2_COLLECTIVE_OP_GATHERV] = "MPI_Gatherv",
	[OTF2_COLLECTIVE_OP_SCATTER] = "MPI_Scatter",
	[OTF2_COLLECTIVE_OP_SCATTERV] = "MPI_Scatterv",
	[OTF2_COLLECTIVE_OP_ALLGATHER] = "MPI_Allgather",
	[OTF2_COLLECTIVE_OP_ALLGATHERV] = "MPI_Allgatherv",
	[OTF2_COLLECTIVE_OP_ALLTOALL] = "MPI_Alltoall",
	[OTF2_COLLECTIVE_OP_ALLTOALLV] = "MPI_Alltoallv",
	[OTF2_COLLECTIVE_OP_ALLTOALLW] = "MPI_Alltoallw",
	[OTF2_COLLECTIVE_OP_ALLREDUCE] = "MPI_Allreduce",
	[OTF2_COLLECTIVE_OP_REDUCE] = "MPI_Reduce",
	[OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = "MPI_Reduce_scatter",
	[OTF2_COLLECTIVE_OP_SCAN] = "MPI_Scan",
	[OTF2_COLLECTIVE_OP_EXSCAN] = "MPI_Exscan",
	[OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = "MPI_Reduce_scatter_block",
};

struct script *script_new(const struct thread *thread, struct definitions *definitions,
			  struct notes *notes)
{
	struct script *script = g_new(struct script, 1);

	*script = (struct script){ .thread = thread,
				   .definitions = definitions,
				   .notes = notes,
				   .scenes = g_array_new(false, false, sizeof(struct scene)),
				   .details = g_array_new(false, false, sizeof(struct detail)),
				   .first_call_ns = UINT64_MAX,
				   .latest_call = NONE };
	return script;
}

void script_free(struct script *script)
{
	g_array_unref(script->scenes);
	g_array_unref(script->details);
	g_free(script);
}

static guint add_scene(struct script *script, uint64_t begin_ns, uint64_t end_ns,
		       OTF2_RegionRef region, guint depth)
{
	struct scene scene = { begin_ns, end_ns, region, depth, NONE, NONE };

	script->definitions->end_ns = MAX(script->definitions->end_ns, end_ns);
	g_array_append_val(script->scenes, scene);
	return script->scenes->len - 1;
}

static struct detail *detail_at(const struct script *script, guint index)
{
	return index == NONE ? NULL : &g_array_index(script->details, struct detail, index);
}

static void add_detail(struct script *script, guint scene_index, struct detail detail)
{
	struct scene *scene = &g_array_index(script->scenes, struct scene, scene_index);
	struct detail *last = detail_at(script, scene->last_detail);

	scene->last_detail = script->details->len;
	*(last ? &last->next : &scene->first_detail) = scene->last_detail;
	detail.next = NONE;
	g_array_append_val(script->details, detail);
}

/* The archive defines no process outside the job. */
static bool lies_within(const struct communicator *communicator, int64_t nr_ranks)
{
	for (guint i = 0; i < communicator->nr_runs; i++) {
		struct rank_run run = communicator->runs[i];

		if (MAX(run.first, run.first + (int64_t)run.stride * (run.length - 1)) >= nr_ranks)
			return false;
	}
	return true;
}

static bool refer_to(struct script *script, const struct communicator *communicator, uint32_t *ref)
{
	if (!lies_within(communicator, script->definitions->recording->nr_ranks) ||
	    communicator_place(communicator, script->thread->part->rank) == NO_RANK)
		return false;
	*ref = roll_id(&script->definitions->communicators, communicator);
	return true;
}

/* A rank in its own side of a communicator, or OTF2_UNDEFINED_UINT32. */
static uint32_t rank_in(const struct communicator *communicator, int world_rank)
{
	int place = communicator_place(communicator, world_rank);

	if (place == NO_RANK)
		return OTF2_UNDEFINED_UINT32;
	return (guint)place >= communicator->nr_local ? place - communicator->nr_local :
							(guint)place;
}

static uint32_t root_of(const struct mpi_call *call)
{
	const struct communicator *communicator = call->communicator;
	bool is_inter = communicator->nr_local;
	enum collective_shape shape = collective_shape(call);

	/* The root's own side of an intercommunicator is not told which member it is. */
	if (call->root == NO_RANK && is_inter &&
	    (shape == COLLECTIVE_ONE_TO_ALL || shape == COLLECTIVE_ALL_TO_ONE))
		return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
	if (call->root == NO_RANK)
		return OTF2_COLLECTIVE_ROOT_NONE;
	if (is_inter && call->root == call->rank)
		return OTF2_COLLECTIVE_ROOT_SELF;
	return rank_in(communicator, call->root);
}

static void add_collective(struct script *script, guint scene, const struct mpi_call *call)
{
	struct detail detail = { DETAIL_COLLECTIVE, .peer = root_of(call),
				 .value.unsigned_int = call->sent, .received = call->received };

	while (detail.code < G_N_ELEMENTS(operations) &&
	       g_strcmp0(operations[detail.code], call->name))
		detail.code++;
	if (detail.code < G_N_ELEMENTS(operations) &&
	    refer_to(script, call->communicator, &detail.ref))
		add_detail(script, scene, detail);
}

static void add_count(struct script *script, guint scene, const struct event *event,
		      const struct pmu_count *count)
{
	struct detail detail = { DETAIL_COUNT, .code = OTF2_TYPE_UINT64,
				 .value.unsigned_int = count->value };

	if (count->status != PMU_STATUS_EXACT)
		notes_add(script->notes, "some counts of %s are %s, which OTF2 cannot say",
			  event->name, pmu_status_name(count->status));
	if (count->status == PMU_STATUS_UNAVAILABLE)
		return;
	if (event->scale != 1) {
		detail.code = OTF2_TYPE_DOUBLE;
		detail.value.floating_point = (double)count->value * event->scale;
	}
	detail.ref = roll_id(&script->definitions->events, event);
	add_detail(script, scene, detail);
}

void script_add_slice(struct script *script, const struct slice *slice)
{
	guint scene = add_scene(script, slice->begin_ns, slice->end_ns,
				definitions_region(script->definitions, slice),
				slice->call || slice->wait ? NONE : slice->depth);

	if (slice->call) {
		script->latest_call = scene;
		script->first_call_ns = MIN(script->first_call_ns, slice->begin_ns);
	}
	if (slice->call && slice->call->class == PMU_MPI_COLLECTIVE && !slice->is_unfinished)
		add_collective(script, scene, slice->call);
	if (slice->wait && slice->wait->waker_tid)
		add_detail(script, scene,
			   (struct detail){
				   DETAIL_MARK,
				   .ref = roll_id(&script->definitions->marks, waker_parameter),
				   .value.signed_int = slice->wait->waker_tid });
	for (guint i = 0; slice->counts && i < slice->track->nr_events; i++)
		add_count(script, scene, slice->track->events[i], &slice->counts[i]);
}

void script_add_mark(struct script *script, const struct instant *mark)
{
	add_detail(script,
		   add_scene(script, mark->time_ns, mark->time_ns, OTF2_UNDEFINED_REGION, NONE),
		   (struct detail){ DETAIL_MARK,
				    .ref = roll_id(&script->definitions->marks, mark->name),
				    .value.signed_int = mark->value });
}

void script_add_flow(struct script *script, const struct flow *flow)
{
	const struct message *message = flow->message;
	struct detail detail = {
		.kind = flow->is_send ? DETAIL_SEND : DETAIL_RECEIVE,
		.peer = rank_in(message->communicator,
				flow->is_send ? message->receive.rank : message->send.rank),
		.code = (uint32_t)message->tag,
		.value.unsigned_int = message_bytes(message),
	};

	/* Readers pair the nth send with the nth receive, and one odd end would shift the rest. */
	if (!flow->is_whole)
		notes_add(script->notes, "messages of which one end is missing are left out");
	else if (script->latest_call != NONE && detail.peer != OTF2_UNDEFINED_UINT32 &&
		 refer_to(script, message->communicator, &detail.ref))
		add_detail(script, script->latest_call, detail);
	else
		notes_add(script->notes, "messages on unknown communicators are left out");
}

static void enter(const struct script *script, OTF2_EvtWriter *out, const struct scene *scene)
{
	uint64_t ns = scene->begin_ns;

	if (scene->region != OTF2_UNDEFINED_REGION)
		OTF2_EvtWriter_Enter(out, NULL, ns, scene->region);
	for (const struct detail *it = detail_at(script, scene->first_detail); it;
	     it = detail_at(script, it->next)) {
		if (it->kind == DETAIL_SEND)
			OTF2_EvtWriter_MpiSend(out, NULL, ns, it->peer, it->ref, it->code,
					       it->value.unsigned_int);
		else if (it->kind == DETAIL_COLLECTIVE)
			OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, ns);
		else if (it->kind == DETAIL_MARK)
			OTF2_EvtWriter_ParameterInt(out, NULL, ns, it->ref, it->value.signed_int);
	}
}

static void leave(const struct script *script, OTF2_EvtWriter *out, const struct scene *scene)
{
	const struct detail *first = detail_at(script, scene->first_detail), *it;
	uint64_t ns = scene->end_ns;

	for (it = first; it; it = detail_at(script, it->next)) {
		if (it->kind == DETAIL_RECEIVE)
			OTF2_EvtWriter_MpiRecv(out, NULL, ns, it->peer, it->ref, it->code,
					       it->value.unsigned_int);
		else if (it->kind == DETAIL_COLLECTIVE)
			OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, ns, it->code, it->ref, it->peer,
							it->value.unsigned_int, it->received);
	}
	for (it = first; it; it = detail_at(script, it->next))
		if (it->kind == DETAIL_COUNT)
			OTF2_EvtWriter_Metric(out, NULL, ns, it->ref, 1, &(OTF2_Type){ it->code },
					      &it->value);
	if (scene->region != OTF2_UNDEFINED_REGION)
		OTF2_EvtWriter_Leave(out, NULL, ns, scene->region);
}

/* Outer scenes first. */
static int by_nesting(const struct scene *a, const struct scene *b)
{
	int order = COMPARE(a->begin_ns, b->begin_ns);

	order = order ?: COMPARE(b->end_ns, a->end_ns);
	order = order ?: COMPARE(a->depth, b->depth);
	return order ?: COMPARE(a, b);
}

static int by_time(const void *one, const void *other)
{
	const struct cue *a = one, *b = other;
	int order = COMPARE(a->time_ns, b->time_ns);

	order = order ?: COMPARE(a->kind, b->kind);
	if (order)
		return order;
	return a->kind == CUE_LEAVE ? by_nesting(b->scene, a->scene) :
				      by_nesting(a->scene, b->scene);
}

static GArray *list_cues(const GArray *scenes)
{
	GArray *cues = g_array_sized_new(false, false, sizeof(struct cue), 2 * scenes->len);

	for (guint i = 0; i < scenes->len; i++) {
		const struct scene *scene = &g_array_index(scenes, struct scene, i);
		bool is_instant = scene->begin_ns == scene->end_ns;
		struct cue pair[] = { { scene->begin_ns, is_instant ? CUE_BOTH : CUE_ENTER, scene },
				      { scene->end_ns, CUE_LEAVE, scene } };

		g_array_append_vals(cues, pair, is_instant ? 1 : 2);
	}
	g_array_sort(cues, by_time);
	return cues;
}

/* Scenes that are still open inside it are left with it, and entered again. */
static void unwind(const struct script *script, OTF2_EvtWriter *out, GPtrArray *stack,
		   const struct scene *scene)
{
	const struct scene **open = (const struct scene **)stack->pdata;
	guint place = stack->len - 1;

	for (; open[place] != scene; place--)
		OTF2_EvtWriter_Leave(out, NULL, scene->end_ns, open[place]->region);
	leave(script, out, scene);
	if (place + 1 < stack->len)
		notes_add(script->notes,
			  "a region that outlasts the one around it is split in two");
	for (guint i = place + 1; i < stack->len; i++)
		OTF2_EvtWriter_Enter(out, NULL, scene->end_ns, open[i]->region);
	g_ptr_array_remove_index(stack, place);
}

void script_write(const struct script *script, OTF2_EvtWriter *out)
{
	g_autoptr(GArray) cues = list_cues(script->scenes);
	g_autoptr(GPtrArray) stack = g_ptr_array_new();

	for (guint i = 0; i < cues->len; i++) {
		const struct cue *cue = &g_array_index(cues, struct cue, i);

		if (cue->kind != CUE_LEAVE)
			enter(script, out, cue->scene);
		if (cue->kind == CUE_ENTER)
			g_ptr_array_add(stack, (void *)cue->scene);
		else if (cue->kind == CUE_BOTH)
			leave(script, out, cue->scene);
		else
			unwind(script, out, stack, cue->scene);
	}
}
