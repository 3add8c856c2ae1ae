// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "export/otf2/definitions.h"
#include "view/mpi/collectives.h"

/* A region of the program's, or a function of MPI's. */
struct code {
	const char *name;
	OTF2_RegionRole role;
	OTF2_Paradigm paradigm;
};

/* OTF2 wants each kind's ids dense, and each thing defined before it is referred to. */
struct writer {
	OTF2_GlobalDefWriter *out;
	GHashTable *strings;
	GHashTable *hosts;
	GHashTable *processes;
	OTF2_GroupRef nr_groups;
};

static struct roll roll_new(void)
{
	return (struct roll){ g_hash_table_new(NULL, NULL), g_ptr_array_new() };
}

static void roll_release(struct roll *roll)
{
	g_hash_table_unref(roll->ids);
	g_ptr_array_unref(roll->things);
}

/* Returns whether @key is new. */
static bool assign_id(GHashTable *ids, const void *key, uint32_t next, uint32_t *id)
{
	void *found;
	bool is_new = !g_hash_table_lookup_extended(ids, key, NULL, &found);

	*id = is_new ? next : GPOINTER_TO_UINT(found);
	if (is_new)
		g_hash_table_insert(ids, (void *)key, GUINT_TO_POINTER(next));
	return is_new;
}

uint32_t roll_id(struct roll *roll, const void *thing)
{
	uint32_t id;

	if (assign_id(roll->ids, thing, roll->things->len, &id))
		g_ptr_array_add(roll->things, (void *)thing);
	return id;
}

void definitions_init(struct definitions *definitions, const struct recording *recording)
{
	*definitions = (struct definitions){
		.recording = recording,
		.places = g_array_new(false, true, sizeof(struct otf2_location)),
		.regions = g_array_new(false, false, sizeof(struct code)),
		.region_ids = { g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL) },
		.marks = roll_new(),
		.events = roll_new(),
		.communicators = roll_new(),
	};
}

void definitions_release(struct definitions *definitions)
{
	g_array_unref(definitions->places);
	g_array_unref(definitions->regions);
	g_hash_table_unref(definitions->region_ids[0]);
	g_hash_table_unref(definitions->region_ids[1]);
	roll_release(&definitions->marks);
	roll_release(&definitions->events);
	roll_release(&definitions->communicators);
}

static OTF2_RegionRole role_of(const struct mpi_call *call)
{
	static const OTF2_RegionRole by_shape[] = {
		[COLLECTIVE_NONE] = OTF2_REGION_ROLE_COLL_OTHER,
		[COLLECTIVE_ONE_TO_ALL] = OTF2_REGION_ROLE_COLL_ONE2ALL,
		[COLLECTIVE_ALL_TO_ONE] = OTF2_REGION_ROLE_COLL_ALL2ONE,
		[COLLECTIVE_ALL_TO_ALL] = OTF2_REGION_ROLE_COLL_ALL2ALL,
	};

	switch (call->class) {
	case PMU_MPI_POINT_TO_POINT:
		return OTF2_REGION_ROLE_POINT2POINT;
	case PMU_MPI_COLLECTIVE:
		return g_str_equal(call->name, "MPI_Barrier") ? OTF2_REGION_ROLE_BARRIER :
								by_shape[collective_shape(call)];
	case PMU_MPI_ONE_SIDED:
		return OTF2_REGION_ROLE_RMA;
	case PMU_MPI_FILE:
		return OTF2_REGION_ROLE_FILE_IO;
	default:
		return OTF2_REGION_ROLE_FUNCTION;
	}
}

static struct code code_of_wait(const struct wait *wait)
{
	if (wait->code == PMU_WAIT_OPENMP_BARRIER)
		return (struct code){ wait->name, OTF2_REGION_ROLE_BARRIER, OTF2_PARADIGM_OPENMP };
	return (struct code){ wait->name,
			      wait->code == PMU_WAIT_BARRIER ? OTF2_REGION_ROLE_BARRIER :
							       OTF2_REGION_ROLE_THREAD_WAIT,
			      OTF2_PARADIGM_PTHREAD };
}

OTF2_RegionRef definitions_region(struct definitions *definitions, const struct slice *slice)
{
	struct code code = { slice->name, OTF2_REGION_ROLE_CODE, OTF2_PARADIGM_USER };
	uint32_t id;

	if (!assign_id(definitions->region_ids[!!slice->call], slice->name,
		       definitions->regions->len, &id))
		return id;
	if (slice->call)
		code = (struct code){ slice->name, role_of(slice->call), OTF2_PARADIGM_MPI };
	else if (slice->wait)
		code = code_of_wait(slice->wait);
	else if (g_str_equal(slice->category, "off-cpu"))
		code = (struct code){ slice->name, OTF2_REGION_ROLE_ARTIFICIAL,
				      OTF2_PARADIGM_NONE };
	else if (slice->function)
		code = (struct code){ slice->name, OTF2_REGION_ROLE_FUNCTION,
				      OTF2_PARADIGM_COMPILER };
	g_array_append_val(definitions->regions, code);
	return id;
}

/* A definition must fit in a chunk, and readers expect UTF-8. */
static OTF2_StringRef string(struct writer *writer, const char *text)
{
	char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, UINT16_MAX));
	uint32_t id;

	if (assign_id(writer->strings, valid, g_hash_table_size(writer->strings), &id))
		OTF2_GlobalDefWriter_WriteString(writer->out, id, valid);
	else
		g_free(valid);
	return id;
}

static void write_clock(struct writer *writer, const struct definitions *definitions)
{
	const GPtrArray *parts = definitions->recording->parts;
	uint64_t date_ns = OTF2_UNDEFINED_TIMESTAMP;

	for (guint i = 0; i < parts->len; i++)
		date_ns = MIN(date_ns, ((const struct part *)parts->pdata[i])->date_ns ?: date_ns);
	OTF2_GlobalDefWriter_WriteClockProperties(writer->out, NSEC_PER_SEC, 0, definitions->end_ns,
						  date_ns);
}

/* Node 0 is the root. */
static OTF2_SystemTreeNodeRef write_host(struct writer *writer, const struct thread *thread)
{
	const char *name = thread ? thread->part->host[PMU_HOST_NAME] : UNKNOWN_NAME;
	uint32_t id;

	if (assign_id(writer->hosts, name, g_hash_table_size(writer->hosts) + 1, &id))
		OTF2_GlobalDefWriter_WriteSystemTreeNode(writer->out, id, string(writer, name),
							 string(writer, "node"), 0);
	return id;
}

static char *name_process(const struct thread *thread, int rank)
{
	if (rank != NO_RANK)
		return g_strdup_printf("MPI Rank %d", rank);
	if (!thread)
		return g_strdup(UNKNOWN_NAME);
	return g_strdup_printf("Process %d of %s", thread->pid, thread->part->path);
}

static OTF2_LocationGroupRef write_process(struct writer *writer, const struct thread *thread,
					   int rank)
{
	char *name = name_process(thread, rank);
	uint32_t id;

	if (assign_id(writer->processes, name, g_hash_table_size(writer->processes), &id))
		OTF2_GlobalDefWriter_WriteLocationGroup(writer->out, id, string(writer, name),
							OTF2_LOCATION_GROUP_TYPE_PROCESS,
							write_host(writer, thread),
							OTF2_UNDEFINED_LOCATION_GROUP);
	else
		g_free(name);
	return id;
}

static void write_place(struct writer *writer, const struct definitions *definitions, guint id)
{
	const struct otf2_location *place = &g_array_index(definitions->places,
							   struct otf2_location, id);
	const struct thread *thread = place->thread;
	int own_rank = id < definitions->recording->nr_ranks ? (int)id : NO_RANK;
	g_autofree char *name = thread ? g_strdup_printf("%s %d",
							 *thread->name ? thread->name : "thread",
							 thread->tid) :
					 g_strdup("no events");

	OTF2_GlobalDefWriter_WriteLocation(writer->out, id, string(writer, name),
					   OTF2_LOCATION_TYPE_CPU_THREAD, place->nr_events,
					   write_process(writer, thread,
							 thread ? thread->part->rank : own_rank));
}

static void write_region(struct writer *writer, const struct code *code, OTF2_RegionRef id)
{
	OTF2_StringRef name = string(writer, code->name);

	OTF2_GlobalDefWriter_WriteRegion(writer->out, id, name, name, string(writer, ""),
					 code->role, code->paradigm, OTF2_REGION_FLAG_NONE,
					 OTF2_UNDEFINED_STRING, 0, 0);
}

/* Each event is a class of its own, since any one may have no count. */
static void write_metric(struct writer *writer, const struct event *event, uint32_t id)
{
	OTF2_GlobalDefWriter_WriteMetricMember(
		writer->out, id, string(writer, event->name),
		string(writer, "counted in the region that is being left"), OTF2_METRIC_TYPE_OTHER,
		OTF2_METRIC_ABSOLUTE_POINT, event->scale == 1 ? OTF2_TYPE_UINT64 : OTF2_TYPE_DOUBLE,
		OTF2_BASE_DECIMAL, 0, string(writer, *event->unit ? event->unit : "#"));
	OTF2_GlobalDefWriter_WriteMetricClass(writer->out, id, 1, &id, OTF2_METRIC_SYNCHRONOUS,
					      OTF2_RECORDER_KIND_CPU);
}

/* Of the members from @first up to @end.  With no @communicator, it lists the ranks' locations. */
static OTF2_GroupRef write_group(struct writer *writer, const struct communicator *communicator,
				 guint first, guint end)
{
	uint64_t *members = g_new(uint64_t, end - first);

	for (guint i = first; i < end; i++)
		members[i - first] = communicator ? (uint64_t)communicator_member(communicator, i) :
						    i;
	OTF2_GlobalDefWriter_WriteGroup(writer->out, writer->nr_groups, string(writer, ""),
					communicator ? OTF2_GROUP_TYPE_COMM_GROUP :
						       OTF2_GROUP_TYPE_COMM_LOCATIONS,
					OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, end - first,
					members);
	g_free(members);
	return writer->nr_groups++;
}

static void write_communicator(struct writer *writer, const struct communicator *communicator,
			       OTF2_CommRef id)
{
	OTF2_StringRef name = string(writer, communicator->name);
	guint nr_local = communicator->nr_local, size = communicator->size;
	OTF2_GroupRef group = write_group(writer, communicator, 0, nr_local ?: size);

	if (nr_local)
		OTF2_GlobalDefWriter_WriteInterComm(writer->out, id, name, group,
						    write_group(writer, communicator, nr_local,
								size),
						    OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
	else
		OTF2_GlobalDefWriter_WriteComm(writer->out, id, name, group, OTF2_UNDEFINED_COMM,
					       OTF2_COMM_FLAG_NONE);
}

static void write_mpi(struct writer *writer, const struct definitions *definitions)
{
	const GPtrArray *communicators = definitions->communicators.things;

	OTF2_GlobalDefWriter_WriteParadigm(writer->out, OTF2_PARADIGM_MPI, string(writer, "MPI"),
					   OTF2_PARADIGM_CLASS_PROCESS);
	write_group(writer, NULL, 0, definitions->recording->nr_ranks);
	for (guint i = 0; i < communicators->len; i++)
		write_communicator(writer, communicators->pdata[i], i);
}

void definitions_write(const struct definitions *definitions, OTF2_GlobalDefWriter *out)
{
	g_autoptr(GHashTable)
		strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable)
		processes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
	const GPtrArray *marks = definitions->marks.things, *events = definitions->events.things;
	struct writer writer = { out, strings, hosts, .processes = processes };
	OTF2_StringRef root;

	write_clock(&writer, definitions);
	root = string(&writer, "machine");
	OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, root, root,
						 OTF2_UNDEFINED_SYSTEM_TREE_NODE);
	for (guint i = 0; i < definitions->places->len; i++)
		write_place(&writer, definitions, i);
	for (guint i = 0; i < definitions->regions->len; i++)
		write_region(&writer, &g_array_index(definitions->regions, struct code, i), i);
	for (guint i = 0; i < marks->len; i++)
		OTF2_GlobalDefWriter_WriteParameter(out, i, string(&writer, marks->pdata[i]),
						    OTF2_PARAMETER_TYPE_INT64);
	for (guint i = 0; i < events->len; i++)
		write_metric(&writer, events->pdata[i], i);
	if (definitions->recording->nr_ranks)
		write_mpi(&writer, definitions);
}
