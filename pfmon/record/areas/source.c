// SPDX-License-Identifier: MIT
/* Reads what the tracer and libpmu tell of areas. */
#include <inttypes.h>

#include "protocol/plan.h"
#include "record/areas/areas.h"
#include "record/areas/atlas.h"
#include "record/source.h"
#include "record/tracer.h"

/* libpmu's rings are mapped files too. */
#define MEMORY_FILE_PREFIX "/memfd:"

#define NO_TRACER_NOTE                                                                       \
	"heap blocks and threads' stacks are not told apart, since pfmon's runtime was not " \
	"loaded; that takes a dynamically linked program that is not setuid"

static int prepare(struct capture *capture)
{
	capture->states[SOURCE_AREAS] = atlas_new(capture);
	return capture->config->count->command ? tracer_offer(capture->config, 0) : 0;
}

int areas_want_keys(const struct capture *capture)
{
	return tracer_offer(capture->config, PLAN_AREA_KEYS);
}

static void conclude(struct capture *capture)
{
	const struct atlas *atlas = capture->states[SOURCE_AREAS];

	if (atlas->has_met && !atlas->has_heard)
		journal_note(capture->journal, NO_TRACER_NOTE);
}

static void release(struct capture *capture)
{
	atlas_free(capture->states[SOURCE_AREAS]);
}

static void read_process(struct atlas *atlas, pid_t pid, const struct pmui_area_record *record)
{
	struct resident *resident;
	void *inherited = NULL;
	struct layout *layout;

	g_hash_table_steal_extended(atlas->unborn, (void *)record->key, NULL, &inherited);
	layout = inherited ?: layout_new(atlas->origins, record->time_ns);
	layout->is_told = atlas->has_heard = true;
	resident = atlas_replace_layout(atlas, pid, layout);
	if (!inherited)
		atlas_read(atlas, resident, 0);
}

static void read_fork(struct atlas *atlas, struct change change, uint64_t id)
{
	change.child = layout_fork(change.layout, change.time_ns);
	g_hash_table_insert(atlas->unborn, (void *)id, change.child);
	changes_add(atlas->changes, &change);
}

/* The thread waits for this, so the module is still there. */
static void read_module(struct atlas *atlas, struct resident *resident, struct change change,
			uint64_t key)
{
	struct loaded *module;

	atlas_read(atlas, resident, change.time_ns);
	module = layout_module(change.layout, change.range.start, UINT64_MAX);
	if (module)
		module->key = key;
	change.layer = PMUI_LAYER_MAPPINGS;
	changes_add(atlas->changes, &change);
}

static const struct origin *site_origin(const struct layout *layout, enum pmu_area_kind kind,
					uint64_t address)
{
	const struct loaded *module = layout_module(layout, address, UINT64_MAX);

	if (!module)
		return origins_site(layout->origins, kind, NULL, address);
	return origins_site(layout->origins, kind, module->binary, address - module->bias);
}

/* NULL if the key makes no sense. */
static const struct origin *origin_of(const struct layout *layout, uint64_t key, const char *text)
{
	g_autofree char *name = NULL;

	switch (pmui_key_kind(key)) {
	case PMUI_KEY_NAMED:
		return origins_plain(layout->origins, PMU_AREA_NAMED, text);
	case PMUI_KEY_BLOCK:
		return site_origin(layout, PMU_AREA_HEAP, pmui_key_address(key));
	case PMUI_KEY_ANONYMOUS:
		return site_origin(layout, PMU_AREA_ANONYMOUS, pmui_key_address(key));
	case PMUI_KEY_FILE:
		return origins_plain(layout->origins, PMU_AREA_FILE, *text ? text : "unknown file");
	case PMUI_KEY_STACK:
		name = g_strdup_printf("stack of thread %" PRIu64, pmui_key_address(key));
		return origins_plain(layout->origins, PMU_AREA_STACK, name);
	case PMUI_KEY_TLS:
		return origins_plain(layout->origins, PMU_AREA_STATIC, "thread-local data");
	default:
		return NULL;
	}
}

static bool is_worth_listing(struct range range)
{
	if (range.origin->kind == PMU_AREA_NAMED)
		return true;
	if (range.end - range.start < ATLAS_BIG_SIZE)
		return false;
	return range.origin->is_site || (range.origin->kind == PMU_AREA_FILE &&
					 !g_str_has_prefix(range.origin->name, MEMORY_FILE_PREFIX));
}

static void read_set(struct atlas *atlas, struct resident *resident, struct change change,
		     uint64_t key, const char *text)
{
	const struct range *known = g_hash_table_lookup(change.layout->keys, (void *)key);

	change.layer = pmui_key_layer(key);
	change.range.origin = known ? known->origin : origin_of(change.layout, key, text);
	if (!change.range.origin)
		return;
	if (!known)
		g_hash_table_insert(change.layout->keys, (void *)key,
				    g_memdup2(&change.range, sizeof(change.range)));
	if (is_worth_listing(change.range))
		atlas_area(atlas, resident, change.range);
	changes_add(atlas->changes, &change);
}

static void read_change(struct atlas *atlas, pid_t pid, enum pmui_area_change kind,
			const struct pmui_area_record *record, const char *text)
{
	struct resident *resident = atlas_resident(atlas, pid);
	struct change change = { record->time_ns, resident_layout(resident),
				 .range = { record->start,
					    .end = record->start + record->length } };

	if (kind == PMUI_AREA_SET) {
		read_set(atlas, resident, change, record->key, text);
	} else if (kind == PMUI_AREA_CLEAR && record->key < PMUI_NR_AREA_LAYERS) {
		change.layer = record->key;
		change.ends_names = true;
		changes_add(atlas->changes, &change);
	} else if (kind == PMUI_AREA_MODULE) {
		read_module(atlas, resident, change, record->key);
	} else if (kind == PMUI_AREA_FORK) {
		read_fork(atlas, change, record->key);
	}
}

static int read_record(struct stream *stream, struct pmui_record header, const void *data)
{
	struct atlas *atlas = stream->capture->states[SOURCE_AREAS];
	const struct pmui_area_record *shared = data;
	size_t size = header.nr_words * 8;
	struct pmui_area_record record;
	char text[RECORD_TEXT_SIZE];

	if (size < sizeof(record))
		return -EBADMSG;
	record = *shared;
	size = MIN(size - sizeof(record), sizeof(text) - 1);
	memcpy(text, shared->text, size);
	text[size] = '\0';
	if (header.id == PMUI_AREA_PROCESS)
		read_process(atlas, stream->pid, &record);
	else
		read_change(atlas, stream->pid, header.id, &record, text);
	return 0;
}

static uint64_t stamp(struct pmui_record header, const void *data)
{
	const struct pmui_area_record *record = data;

	return header.nr_words * 8 < sizeof(*record) ? 0 : record->time_ns;
}

const struct record_source areas_source = {
	.serves = SOURCE_BIT(SOURCE_MEM),
	.prepare = prepare,
	.conclude = conclude,
	.release = release,
	.ring_kinds = RING_KIND(PMUI_RECORD_AREA),
	.read = read_record,
	.stamp = stamp,
};
