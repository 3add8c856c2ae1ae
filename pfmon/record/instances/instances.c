// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>

#include "record/heap/heap.h"
#include "record/instances/identify.h"
#include "record/instances/instances.h"

struct instances {
	struct filters *filters; /* or NULL */
	struct probes *probes;
	GHashTable *images; /* by process */
	uint64_t nr_serials;
};

/* One program in one process.  It is counted by reference, for the threads of a former one. */
struct image_objects {
	uint64_t image;
	struct objects *objects;
};

struct open_call {
	const struct instance_probe *probe;
	struct object *object; /* or NULL */
	GPtrArray *locals;     /* the objects on its stack; or NULL */
	guint sweep_at;
	bool is_shown;
};

struct instance_thread {
	struct instances *instances;
	struct stream *stream;
	struct image_objects *image; /* NULL until it has had an instance */
	struct open_call *calls;
	size_t nr_calls, room;
};

static void clear_image(void *image)
{
	objects_free(((struct image_objects *)image)->objects);
}

static void release_image(void *image)
{
	g_rc_box_release_full(image, clear_image);
}

int instances_new(struct instances **instances, const struct calls_config *config)
{
	struct filters *filters = NULL;
	int err = config->filters && *config->filters ? filters_new(&filters, config->filters) : 0;

	if (err || (config->no_instances && !filters))
		return err;
	*instances = g_new(struct instances, 1);
	**instances = (struct instances){ filters, probes_new(filters),
					  .images = g_hash_table_new_full(NULL, NULL, NULL,
									  release_image) };
	return 0;
}

void instances_free(struct instances *instances)
{
	g_hash_table_unref(instances->images);
	probes_free(instances->probes);
	g_clear_pointer(&instances->filters, filters_free);
	g_free(instances);
}

struct probes *instances_probes(const struct instances *instances)
{
	return instances->probes;
}

void instances_report(const struct instances *instances)
{
	if (instances->filters)
		filters_report_misses(instances->filters);
}

void instances_forget(struct instances *instances, pid_t pid, uint64_t address, uint64_t size)
{
	struct image_objects *image = g_hash_table_lookup(instances->images, GINT_TO_POINTER(pid));

	if (image)
		objects_retire_range(image->objects, address, size);
}

struct instance_thread *instance_thread_new(struct instances *instances, struct stream *stream)
{
	struct instance_thread *thread = g_new(struct instance_thread, 1);

	*thread = (struct instance_thread){ instances, .stream = stream };
	return thread;
}

void instance_thread_free(struct instance_thread *thread)
{
	pid_t pid = thread->stream->pid;

	while (thread->nr_calls)
		instance_thread_return(thread, true);
	g_clear_pointer(&thread->image, release_image);
	if (thread->stream->tid == pid && kill(pid, 0) && errno == ESRCH)
		g_hash_table_remove(thread->instances->images, GINT_TO_POINTER(pid));
	g_free(thread->calls);
	g_free(thread);
}

static struct objects *objects_of(struct instance_thread *thread, uint64_t id)
{
	void *pid = GINT_TO_POINTER(thread->stream->pid);
	struct image_objects *image;

	if (thread->image)
		return thread->image->objects;
	image = g_hash_table_lookup(thread->instances->images, pid);
	if (!image || image->image != id) {
		image = g_rc_box_new(struct image_objects);
		*image = (struct image_objects){ id, objects_new() };
		g_hash_table_insert(thread->instances->images, pid, image);
	}
	thread->image = g_rc_box_acquire(image);
	return image->objects;
}

/* All that a call has fetched about its object */
struct evidence {
	struct instance_facts facts;
	struct sighting function, dynamic;
	struct fetched of_type;
};

static void gather_dynamic(struct evidence *evidence, const struct probes *probes,
			   const struct instance_call *call)
{
	const struct instance_probe *probe = probes_dynamic(probes, evidence->facts.vtable);
	struct fetched *fetched = &evidence->of_type;
	size_t first = call->nr_fetches + 1;

	if (!probe)
		return;
	fetched->nr = call->fetched->nr - first;
	memcpy(fetched->results, &call->fetched->results[first],
	       fetched->nr * sizeof(*fetched->results));
	if (fetched_word(fetched, INSTANCE_FETCH_OBJECT, &evidence->dynamic.address))
		evidence->dynamic.probe = probe;
}

/* False if the call has no instance. */
static bool gather(struct evidence *evidence, const struct probes *probes,
		   const struct instance_call *call)
{
	const void *facts;
	size_t size;

	evidence->function = (struct sighting){ call->probe, .fetched = call->fetched };
	evidence->dynamic = (struct sighting){ .fetched = &evidence->of_type };
	if (!call->probe || !call->probe->class)
		return false;
	facts = fetched_bytes(call->fetched, call->nr_fetches, &size);
	if (!facts || size != sizeof(evidence->facts) ||
	    !fetched_word(call->fetched, INSTANCE_FETCH_OBJECT, &evidence->function.address))
		return false;
	memcpy(&evidence->facts, facts, size);
	gather_dynamic(evidence, probes, call);
	return evidence->function.address;
}

/* A loop may go on making objects in one frame for ever. */
static void sweep_locals(struct open_call *call)
{
	for (guint i = call->locals->len; i--;) {
		if (object_is_retired(call->locals->pdata[i]))
			g_ptr_array_remove_index_fast(call->locals, i);
	}
	call->sweep_at = 2 * call->locals->len + 1;
}

/* Has @object retired when the call that is @levels up returns. */
static void make_local(struct instance_thread *thread, struct object *object, uint32_t levels)
{
	struct open_call *owner;

	if (object->is_in_frame || !levels || levels >= thread->nr_calls)
		return;
	owner = &thread->calls[thread->nr_calls - 1 - levels];
	if (!owner->locals)
		owner->locals = g_ptr_array_new_with_free_func((GDestroyNotify)object_release);
	if (owner->locals->len >= owner->sweep_at)
		sweep_locals(owner);
	g_ptr_array_add(owner->locals, object_hold(object));
	object->is_in_frame = true;
}

static struct filter_scope scope_of(const struct sighting *sighting)
{
	const struct instance_probe *probe = sighting->probe;

	if (!probe)
		return (struct filter_scope){};
	return (struct filter_scope){ probe->class, probe->operands, sighting->fetched };
}

static bool is_shown(struct filters *filters, const struct evidence *evidence,
		     const struct object *object)
{
	const struct filter_call call = {
		.class = object ? object->class : NULL,
		.has_members = object && evidence->function.probe->role != PROBE_CONSTRUCTOR,
		.function = scope_of(&evidence->function),
		.dynamic = scope_of(&evidence->dynamic),
	};

	return filters_match(filters, &call);
}

static uint32_t define(struct instance_thread *thread, struct object *object)
{
	struct journal *journal = thread->stream->capture->journal;
	uint32_t class = journal_name(journal, g_quark_to_string(object->class->name));
	uint64_t block = heap_block_at(thread->stream, object->address);

	if (block && objects_is_first_member(thread->image->objects, object))
		block = 0;
	if (!object->serial)
		object->serial = ++thread->instances->nr_serials;
	return journal_add(
		journal,
		(struct pmu_record){
			PMU_RECORD_INSTANCE,
			FIELDS([PMU_INSTANCE_SERIAL] = object->serial, [PMU_INSTANCE_CLASS] = class,
			       [PMU_INSTANCE_NUMBER] = object->number,
			       [PMU_INSTANCE_ADDRESS] = object->address,
			       [PMU_INSTANCE_BLOCK] = block),
			TEXTS(object->name ?: ""),
		});
}

static void examine(struct instance_thread *thread, const struct instance_call *call,
		    struct open_call *open)
{
	struct instances *instances = thread->instances;
	struct evidence evidence;

	if (gather(&evidence, instances->probes, call)) {
		open->object = object_hold(identify_call(objects_of(thread, evidence.facts.image),
							 &evidence.function, &evidence.dynamic));
		make_local(thread, open->object, evidence.facts.frame);
	}
	if (instances->filters && open->is_shown)
		open->is_shown = is_shown(instances->filters, &evidence, open->object);
}

bool instance_thread_call(struct instance_thread *thread, const struct instance_call *call,
			  uint32_t *instance)
{
	struct open_call *open;

	if (thread->nr_calls == thread->room) {
		thread->room = MAX(2 * thread->room, 64);
		thread->calls = g_renew(struct open_call, thread->calls, thread->room);
	}
	open = &thread->calls[thread->nr_calls++];
	*open = (struct open_call){ call->probe, .is_shown = !call->is_silent };
	if (call->probe || thread->instances->filters)
		examine(thread, call, open);
	if (open->is_shown && open->object && !open->object->record_id)
		open->object->record_id = define(thread, open->object);
	*instance = open->object ? open->object->record_id : 0;
	return open->is_shown;
}

bool instance_thread_return(struct instance_thread *thread, bool is_unwound)
{
	struct open_call *open = &thread->calls[--thread->nr_calls];

	if (open->object) {
		identify_return(thread->image->objects, open->object, open->probe, is_unwound);
		object_release(open->object);
	}
	for (guint i = 0; open->locals && i < open->locals->len; i++)
		objects_retire(thread->image->objects, open->locals->pdata[i]);
	g_clear_pointer(&open->locals, g_ptr_array_unref);
	return open->is_shown;
}
