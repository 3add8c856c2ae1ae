// SPDX-License-Identifier: MIT
#include <errno.h>
#include <math.h>
#include <string.h>

#include "model/endpoint.h"
#include "model/input.h"
#include "model/pool.h"
#include "model/reading.h"

#define USUAL_PAGE_SIZE 4096
#define PLAIN_IN_SHELL	G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_"

static const char *text_or_unknown(struct part *part, const char *text)
{
	return pool_text(part->pool, *text ? text : UNKNOWN_NAME);
}

static void define(struct part *part, GPtrArray *by_id, enum pool_kind kind, const void *object)
{
	g_ptr_array_add(by_id, pool_intern(part->pool, kind, object));
}

static void define_name(struct part *part, const struct pmu_record *record)
{
	struct name name = { .text = text_or_unknown(part, record->texts[0]) };

	define(part, part->names, POOL_NAMES, &name);
}

static void define_event(struct part *part, const struct pmu_record *record)
{
	struct event event = {
		.levels = (unsigned int)record->fields[PMU_EVENT_LEVELS],
		.name = text_or_unknown(part, record->texts[PMU_EVENT_NAME]),
		.unit = pool_text(part->pool, record->texts[PMU_EVENT_UNIT]),
		.detail = pool_text(part->pool, record->texts[PMU_EVENT_DETAIL]),
		.period = record->fields[PMU_EVENT_PERIOD],
		.random_mask = record->fields[PMU_EVENT_RANDOM_MASK],
	};

	memcpy(&event.scale, &record->fields[PMU_EVENT_SCALE], sizeof(event.scale));
	if (!isnormal(event.scale))
		event.scale = 1;
	define(part, part->events, POOL_EVENTS, &event);
}

static void define_module(struct part *part, const struct pmu_record *record)
{
	struct module module = {
		.built_ns = record->fields[PMU_MODULE_MTIME_NS],
		.kind = MIN(record->fields[PMU_MODULE_KIND], PMU_MODULE_MEMORY),
		.path = text_or_unknown(part, record->texts[PMU_MODULE_PATH]),
		.build_id = pool_text(part->pool, record->texts[PMU_MODULE_BUILD_ID]),
	};

	/* Copies of one build on several machines differ in these. */
	if (!*module.build_id) {
		module.size = record->fields[PMU_MODULE_SIZE];
		module.mtime_ns = record->fields[PMU_MODULE_MTIME_NS];
	}
	module.name = basename(module.path);
	define(part, part->modules, POOL_MODULES, &module);
}

static void define_function(struct part *part, const struct pmu_record *record)
{
	struct function function = {
		.module = part_module(part, record->fields[PMU_FUNCTION_MODULE]),
		.name = text_or_unknown(part, record->texts[PMU_FUNCTION_NAME]),
		.address = record->fields[PMU_FUNCTION_ADDRESS],
		.size = record->fields[PMU_FUNCTION_SIZE],
	};

	define(part, part->functions, POOL_FUNCTIONS, &function);
}

static void define_location(struct part *part, const struct pmu_record *record)
{
	struct location location = {
		.module = part_module(part, record->fields[PMU_LOCATION_MODULE]),
		.function = part_function(part, record->fields[PMU_LOCATION_FUNCTION]),
		.address = record->fields[PMU_LOCATION_ADDRESS],
	};

	if (location.function == part_function(part, 0)) {
		struct function nameless = { .module = location.module,
					     .name = location.function->name };

		location.function = pool_intern(part->pool, POOL_FUNCTIONS, &nameless);
	}
	define(part, part->locations, POOL_LOCATIONS, &location);
}

/* A caller that is not yet defined is one that could not be found. */
static void define_stack(struct part *part, const struct pmu_record *record)
{
	uint64_t caller = record->fields[PMU_STACK_CALLER];
	struct stack stack = {
		.is_cut = record->fields[PMU_STACK_IS_CUT] || caller,
		.location = part_location(part, record->fields[PMU_STACK_LOCATION]),
	};

	if (caller && caller < part->stacks->len) {
		stack.caller = part_stack(part, caller);
		stack.is_cut = stack.caller->is_cut;
	}
	define(part, part->stacks, POOL_STACKS, &stack);
}

struct thread *part_thread(struct part *part, const struct pmu_record *record)
{
	struct thread thread = { .name = "",
				 .part = part,
				 .pid = (pid_t)record->fields[PMU_THREAD_PID],
				 .tid = (pid_t)record->fields[PMU_THREAD_TID] };

	return pool_intern(part->pool, POOL_THREADS, &thread);
}

static void name_thread(struct part *part, const struct pmu_record *record)
{
	if (*record->texts[0])
		part_thread(part, record)->name = pool_text(part->pool, record->texts[0]);
}

static void define_track(struct part *part, const struct pmu_record *record)
{
	struct track *track = pool_new_track(part->pool, part_thread(part, record),
					     MIN(record->nr_values, MAX_EVENTS));

	for (guint i = 0; i < track->nr_events; i++)
		track->events[i] = part_event(part, record->values[i]);
	g_ptr_array_add(part->tracks, track);
}

static void define_communicator(struct part *part, const struct pmu_record *record)
{
	g_ptr_array_add(part->communicators, communicator_define(part->pool, part->job, record));
}

static void define_instance(struct part *part, const struct pmu_record *record)
{
	struct instance instance = {
		.class = part_name(part, record->fields[PMU_INSTANCE_CLASS])->text,
		.name = pool_text(part->pool, record->texts[0]),
		.serial = record->fields[PMU_INSTANCE_SERIAL],
		.number = record->fields[PMU_INSTANCE_NUMBER],
		.address = record->fields[PMU_INSTANCE_ADDRESS],
	};

	g_array_append_val(part->instances, instance);
}

static void define_allocation(struct part *part, const struct pmu_record *record)
{
	part->nr_allocations++;
}

static void define_probe(struct part *part, const struct pmu_record *record)
{
	struct probe_spec probe = {
		.kind = record->kind ? MIN(record->fields[PMU_PROBE_KIND], NR_PROBE_KINDS) :
				       NR_PROBE_KINDS,
		.period = record->fields[PMU_PROBE_PERIOD],
		.blind_spots = pool_text(part->pool, record->texts[0]),
	};

	define(part, part->probes, POOL_PROBES, &probe);
}

static void define_area(struct part *part, const struct pmu_record *record)
{
	const uint64_t *fields = record->fields;
	struct area area = {
		.name = text_or_unknown(part, record->texts[0]),
		.start = fields[PMU_AREA_START],
		.length = fields[PMU_AREA_LENGTH],
	};

	if (fields[PMU_AREA_KIND] <= PMU_AREA_NAMED)
		area.kind = fields[PMU_AREA_KIND];
	if (fields[PMU_AREA_MODULE])
		area.module = part_module(part, fields[PMU_AREA_MODULE]);
	if (fields[PMU_AREA_SITE])
		area.site = part_stack(part, fields[PMU_AREA_SITE]);
	define(part, part->areas, POOL_AREAS, &area);
}

/* The first that makes sense stands. */
static void learn_rank(struct part *part, const struct pmu_record *record)
{
	const uint64_t *fields = record->fields;

	if (part->nr_ranks || fields[PMU_RANK_NR_RANKS] > MAX_RANKS ||
	    fields[PMU_RANK_NUMBER] >= fields[PMU_RANK_NR_RANKS])
		return;
	part->rank = (int)fields[PMU_RANK_NUMBER];
	part->nr_ranks = (guint)fields[PMU_RANK_NR_RANKS];
	part->job = part->job ?: fields[PMU_RANK_JOB];
}

static void learn_command(struct part *part, const struct pmu_record *record)
{
	g_autoptr(GString) command = g_string_new(NULL);
	size_t nr = record->nr_texts;

	/* The reader fills a short list up with empty texts. */
	while (nr && !*record->texts[nr - 1])
		nr--;
	for (size_t i = 0; i < nr; i++) {
		const char *word = record->texts[i];
		bool is_plain = *word && !word[strspn(word, PLAIN_IN_SHELL)];
		g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);

		g_string_append_printf(command, "%s%s", i ? " " : "", quoted ?: word);
	}
	part->command = pool_text(part->pool, command->str);
}

static void learn_core_type(struct part *part, const struct pmu_record *record)
{
	struct core_type type = { pool_text(part->pool, record->texts[0]),
				  pool_text(part->pool, record->texts[1]) };

	g_array_append_val(part->core_types, type);
}

static void learn_note(struct part *part, const struct pmu_record *record)
{
	g_ptr_array_add(part->notes, (void *)pool_text(part->pool, record->texts[0]));
}

static void learn_loss(struct part *part, const struct pmu_record *record)
{
	losses_add(&part->losses, &(struct losses){ record->fields[PMU_LOSS_SAMPLES],
						    record->fields[PMU_LOSS_THROTTLES],
						    record->fields[PMU_LOSS_RECORDS],
						    record->fields[PMU_LOSS_MISSED],
						    record->fields[PMU_LOSS_TRACKS] });
}

static void learn_total(struct part *part, const struct pmu_record *record)
{
	const uint64_t *fields = record->fields;
	struct total total = {
		.event = part_event(part, fields[PMU_TOTAL_EVENT]),
		.count = { .value = fields[PMU_TOTAL_VALUE],
			   .raw = fields[PMU_TOTAL_RAW],
			   .enabled_ns = fields[PMU_TOTAL_ENABLED_NS],
			   .running_ns = fields[PMU_TOTAL_RUNNING_NS],
			   .status = status_of_field(fields[PMU_TOTAL_STATUS]),
			   .reason = (uint32_t)fields[PMU_TOTAL_REASON] },
		.detail = pool_text(part->pool, record->texts[0]),
	};

	g_array_append_val(part->totals, total);
}

static void learn_exit(struct part *part, const struct pmu_record *record)
{
	part->has_exited = true;
	part->exit_status = (int)record->fields[PMU_EXIT_STATUS];
	part->signal = (int)record->fields[PMU_EXIT_SIGNAL];
}

static void (*const learners[])(struct part *part, const struct pmu_record *record) = {
	[PMU_RECORD_COMMAND] = learn_command,	 [PMU_RECORD_CORE_TYPE] = learn_core_type,
	[PMU_RECORD_EVENT] = define_event,	 [PMU_RECORD_NOTE] = learn_note,
	[PMU_RECORD_LOSS] = learn_loss,		 [PMU_RECORD_TOTAL] = learn_total,
	[PMU_RECORD_EXIT] = learn_exit,		 [PMU_RECORD_THREAD] = name_thread,
	[PMU_RECORD_TRACK] = define_track,	 [PMU_RECORD_MODULE] = define_module,
	[PMU_RECORD_FUNCTION] = define_function, [PMU_RECORD_LOCATION] = define_location,
	[PMU_RECORD_STACK] = define_stack,	 [PMU_RECORD_NAME] = define_name,
	[PMU_RECORD_RANK] = learn_rank,		 [PMU_RECORD_COMMUNICATOR] = define_communicator,
	[PMU_RECORD_INSTANCE] = define_instance, [PMU_RECORD_ALLOCATION] = define_allocation,
	[PMU_RECORD_PROBE] = define_probe,	 [PMU_RECORD_AREA] = define_area,
};

int part_learn(struct part *part, const struct pmu_record *record)
{
	if (record->kind >= G_N_ELEMENTS(learners) || !learners[record->kind])
		return 0;
	if (record->kind == PMU_RECORD_EVENT &&
	    pool_objects(part->pool, POOL_EVENTS)->len >= MAX_EVENTS)
		return -E2BIG;
	learners[record->kind](part, record);
	return 0;
}

/* What a record with nothing in it defines is the unknown object of its kind. */
static const struct pmu_record blank = {
	.fields = (const uint64_t[PMU_RECORD_MAX_FIELDS]){ 0 },
	.texts = (const char *const[PMU_RECORD_MIN_TEXTS]){ [0 ... PMU_RECORD_MIN_TEXTS - 1] = "" },
};

struct part *part_new(struct pool *pool, struct input *input)
{
	const struct pmu_record *host = input->first;
	struct part *part = g_new(struct part, 1);

	if (!host || host->kind != PMU_RECORD_HOST)
		host = &blank;
	*part = (struct part){
		.path = pool_text(pool, input->path),
		.date_ns = host->fields[PMU_HOST_DATE_NS],
		.nr_cpus = host->fields[PMU_HOST_NR_CPUS],
		.page_size = host->fields[PMU_HOST_PAGE_SIZE] ?: USUAL_PAGE_SIZE,
		.backend = (enum pmu_backend)host->fields[PMU_HOST_BACKEND],
		.start_ns = host->time_ns,
		.rank = NO_RANK,
		.job = host->fields[PMU_HOST_JOB],
		.message.state = MESSAGE_NONE,
		.command = "",
		.core_types = g_array_new(false, false, sizeof(struct core_type)),
		.events = g_ptr_array_new(),
		.totals = g_array_new(false, false, sizeof(struct total)),
		.notes = g_ptr_array_new(),
		.pool = pool,
		.input = input,
		.endpoints = g_array_new(false, false, sizeof(struct endpoint)),
		.unfinished = g_ptr_array_new(),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(part->host); i++)
		part->host[i] = pool_text(pool, host->texts[i]);
	define_event(part, &blank);
	return part;
}

void part_free(struct part *part)
{
	g_array_unref(part->core_types);
	g_ptr_array_unref(part->events);
	g_array_unref(part->totals);
	g_ptr_array_unref(part->notes);
	input_free(part->input);
	timemap_clear(&part->timemap);
	g_array_unref(part->endpoints);
	g_ptr_array_unref(part->unfinished);
	g_free(part);
}

void part_begin(struct part *part)
{
	for (size_t i = 0; i < G_N_ELEMENTS(part->by_id); i++)
		part->by_id[i] = g_ptr_array_new();
	define_name(part, &blank);
	define_module(part, &blank);
	define_function(part, &blank);
	define_location(part, &blank);
	define_stack(part, &blank);
	define_track(part, &blank);
	define_probe(part, &blank);
	define_area(part, &blank);
	g_ptr_array_add(part->communicators, communicator_define(part->pool, 0, &blank));
	part->instances = g_array_new(false, false, sizeof(struct instance));
	g_array_append_val(part->instances, (struct instance){ .name = "" });
	part->nr_allocations = 0;
}

void part_end(struct part *part)
{
	for (size_t i = 0; i < G_N_ELEMENTS(part->by_id); i++)
		g_clear_pointer(&part->by_id[i], g_ptr_array_unref);
	g_clear_pointer(&part->instances, g_array_unref);
}
