// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>

#include "base/clock.h"
#include "protocol/heap.h"
#include "record/areas/areas.h"
#include "record/areas/atlas.h"
#include "record/preload.h"

#define REREAD_NS    (NSEC_PER_SEC / 50)
#define ROLL_CALL_NS NSEC_PER_SEC

/* How long a layout outlives its program, for what that has left in its rings. */
#define GRACE_NS (2 * NSEC_PER_SEC)

static void drop_layout(void *layout)
{
	layout_drop(layout);
}

static void free_resident(void *data)
{
	struct resident *resident = data;

	g_ptr_array_unref(resident->layouts);
	g_hash_table_unref(resident->ids);
	g_free(resident);
}

struct atlas *atlas_new(struct capture *capture)
{
	struct atlas *atlas = g_new0(struct atlas, 1);

	atlas->capture = capture;
	atlas->origins = origins_new();
	atlas->residents = g_hash_table_new_full(NULL, NULL, NULL, free_resident);
	atlas->unborn = g_hash_table_new_full(NULL, NULL, NULL, drop_layout);
	atlas->changes = changes_new();
	return atlas;
}

void atlas_free(struct atlas *atlas)
{
	if (!atlas)
		return;
	changes_free(atlas->changes);
	g_hash_table_unref(atlas->unborn);
	g_hash_table_unref(atlas->residents);
	origins_free(atlas->origins);
	g_free(atlas);
}

struct resident *atlas_replace_layout(struct atlas *atlas, pid_t pid, struct layout *layout)
{
	struct resident *resident = g_hash_table_lookup(atlas->residents, GINT_TO_POINTER(pid));

	if (!resident) {
		resident = g_new(struct resident, 1);
		resident->pid = pid;
		resident->layouts = g_ptr_array_new_with_free_func(drop_layout);
		resident->ids = g_hash_table_new(NULL, NULL);
		g_hash_table_insert(atlas->residents, GINT_TO_POINTER(pid), resident);
	}
	atlas->has_met = true;
	resident->gone_ns = 0;
	g_ptr_array_add(resident->layouts, layout);
	return resident;
}

static uint32_t define_area(struct capture *capture, pid_t pid, struct range range)
{
	const struct origin *origin = range.origin;
	uint32_t module = 0, site = 0;

	if (origin->is_site) {
		uint32_t location = code_location(capture->code, origin->binary, origin->address);

		site = code_stack(capture->code, &location, 1, false);
	} else if (origin->binary) {
		module = code_module(capture->code, origin->binary);
	}
	return journal_add(capture->journal,
			   (struct pmu_record){
				   .kind = PMU_RECORD_AREA,
				   FIELDS([PMU_AREA_KIND] = origin->kind, [PMU_AREA_PID] = pid,
					  [PMU_AREA_START] = range.start,
					  [PMU_AREA_LENGTH] = range.end - range.start,
					  [PMU_AREA_MODULE] = module, [PMU_AREA_SITE] = site),
				   TEXTS(origin->name) });
}

uint32_t atlas_area(struct atlas *atlas, struct resident *resident, struct range range)
{
	uint32_t id;

	if (!range.origin)
		range.origin = origins_plain(atlas->origins, PMU_AREA_ANONYMOUS, LAYOUT_UNKNOWN);
	id = GPOINTER_TO_UINT(g_hash_table_lookup(resident->ids, range.origin));
	if (id)
		return id;
	id = define_area(atlas->capture, resident->pid, range);
	g_hash_table_insert(resident->ids, (void *)range.origin, GUINT_TO_POINTER(id));
	return id;
}

/* No access will tell of an array that has none, and that is worth knowing of a big one. */
static void list_big_objects(struct atlas *atlas, struct resident *resident,
			     const struct loaded *module)
{
	const struct symtab_entry *entries;
	size_t nr;

	if (heap_is_language_library(basename(module->binary->path)) ||
	    preload_is_runtime(module->binary->path))
		return;
	entries = symtab_entries(origins_symbols(atlas->origins, module->binary), &nr);
	for (size_t i = 0; i < nr; i++) {
		const struct symbol *symbol = &entries[i].symbol;
		uint64_t start = module->bias + symbol->address;

		if (symbol->size >= ATLAS_BIG_SIZE)
			atlas_area(atlas, resident,
				   (struct range){ start, start + symbol->size,
						   origins_object(atlas->origins, module->binary,
								  symbol) });
	}
}

void atlas_read(struct atlas *atlas, struct resident *resident, uint64_t time_ns)
{
	struct layout *layout = resident_layout(resident);
	size_t nr_known = layout->modules->len;

	layout_read(layout, atlas->capture->catalog, resident->pid, time_ns);
	for (size_t i = nr_known; i < layout->modules->len; i++)
		list_big_objects(atlas, resident,
				 &g_array_index(layout->modules, struct loaded, i));
}

static bool read_again(struct atlas *atlas, struct resident *resident)
{
	uint64_t read_ns = resident_layout(resident)->read_ns;

	if (clock_now_ns() - read_ns < REREAD_NS)
		return false;
	atlas_read(atlas, resident, read_ns);
	return true;
}

struct resident *atlas_resident(struct atlas *atlas, pid_t pid)
{
	struct resident *resident = g_hash_table_lookup(atlas->residents, GINT_TO_POINTER(pid));

	if (!resident) {
		resident = atlas_replace_layout(atlas, pid, layout_new(atlas->origins, 0));
		atlas_read(atlas, resident, 0);
	}
	return resident;
}

void areas_meet(struct capture *capture, pid_t pid)
{
	struct atlas *atlas = capture->states[SOURCE_AREAS];
	struct resident *resident = atlas_resident(atlas, pid);

	if (!resident_layout(resident)->is_told)
		read_again(atlas, resident);
}

static size_t layout_index(const struct resident *resident, uint64_t time_ns)
{
	struct layout *const *layouts = (void *)resident->layouts->pdata;
	size_t index = resident->layouts->len - 1;

	while (index && layouts[index]->since_ns > time_ns)
		index--;
	return index;
}

typedef struct range finder(const struct layout *layout, uint64_t address, uint64_t time_ns);

/* A program runs a little before its tracer does, so the next layout may be the right one. */
static uint32_t find_with(finder *find, struct atlas *atlas, struct resident *resident,
			  uint64_t address, uint64_t time_ns)
{
	struct range range = { 0 };

	for (size_t i = layout_index(resident, time_ns);
	     !range.origin && i < resident->layouts->len; i++)
		range = find(resident->layouts->pdata[i], address, time_ns);
	if (!range.origin && read_again(atlas, resident))
		range = find(resident_layout(resident), address, time_ns);
	return atlas_area(atlas, resident, range);
}

uint32_t areas_find(struct capture *capture, pid_t pid, uint64_t address, uint64_t time_ns)
{
	struct atlas *atlas = capture->states[SOURCE_AREAS];

	changes_apply(atlas->changes, time_ns);
	return find_with(layout_find, atlas, atlas_resident(atlas, pid), address, time_ns);
}

uint32_t areas_find_key(struct capture *capture, pid_t pid, uint64_t key, uint64_t address,
			uint64_t time_ns)
{
	struct atlas *atlas = capture->states[SOURCE_AREAS];
	struct resident *resident = atlas_resident(atlas, pid);

	/* The sum may have been found after an exec. */
	for (size_t i = layout_index(resident, time_ns) + 1; key && i--;) {
		struct range range = layout_find_key(resident->layouts->pdata[i], key);

		if (range.origin)
			return atlas_area(atlas, resident, range);
	}
	return find_with(layout_find_below, atlas, resident, address, time_ns);
}

static gboolean call_resident(void *pid, void *value, void *data)
{
	uint64_t time_ns = *(const uint64_t *)data, long_ago = time_ns - MIN(time_ns, GRACE_NS);
	struct resident *resident = value;

	g_ptr_array_remove_range(resident->layouts, 0, layout_index(resident, long_ago));
	if (!resident->gone_ns && kill(resident->pid, 0) && errno == ESRCH)
		resident->gone_ns = clock_now_ns();
	return resident->gone_ns && resident->gone_ns < long_ago;
}

void areas_settle(struct capture *capture, uint64_t time_ns)
{
	struct atlas *atlas = capture->states[SOURCE_AREAS];

	changes_apply(atlas->changes, time_ns);
	if (time_ns < atlas->roll_call_ns + ROLL_CALL_NS)
		return;
	atlas->roll_call_ns = time_ns;
	g_hash_table_foreach_remove(atlas->residents, call_resident, &time_ns);
}
