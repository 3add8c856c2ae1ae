// SPDX-License-Identifier: MIT
#include "base/hash.h"
#include "export/html/places.h"
#include "view/heap_site.h"

#define NR_RECENT 251

struct places {
	GHashTable *of_kind[NR_PLACE_KINDS];
	struct source_place *recent[NR_PLACE_KINDS][NR_RECENT]; /* most records need no look-up */
	GHashTable *stacks;					/* whose functions are known */
	const struct event *sampled; /* lines count the samples of one event */
};

static guint hash_place(const void *place)
{
	return hash_words(place, offsetof(struct source_place, weight));
}

static gboolean places_equal(const void *a, const void *b)
{
	return !memcmp(a, b, offsetof(struct source_place, weight));
}

struct places *places_new(void)
{
	struct places *places = g_new0(struct places, 1);

	for (int kind = 0; kind < NR_PLACE_KINDS; kind++)
		places->of_kind[kind] = g_hash_table_new_full(hash_place, places_equal, g_free,
							      NULL);
	places->stacks = g_hash_table_new(NULL, NULL);
	return places;
}

void places_free(struct places *places)
{
	for (int kind = 0; kind < NR_PLACE_KINDS; kind++)
		g_hash_table_unref(places->of_kind[kind]);
	g_hash_table_unref(places->stacks);
	g_free(places);
}

static struct source_place *intern(GHashTable *known, const struct source_place *wanted)
{
	struct source_place *place = g_hash_table_lookup(known, wanted);

	if (!place) {
		place = g_memdup2(wanted, sizeof(*wanted));
		g_hash_table_add(known, place);
	}
	return place;
}

static void add(struct places *places, enum source_place_kind kind, struct source_place wanted,
		uint64_t weight)
{
	uintptr_t key = (uintptr_t)wanted.name + (uintptr_t)wanted.location;
	struct source_place **place = &places->recent[kind][key % NR_RECENT];

	if (!*place || !places_equal(*place, &wanted))
		*place = intern(places->of_kind[kind], &wanted);
	(*place)->weight += MIN(weight, UINT64_MAX - (*place)->weight);
}

static void add_function(struct places *places, const struct function *function, uint64_t weight)
{
	add(places, PLACE_FUNCTION, (struct source_place){ function->name, .function = function },
	    weight);
}

/* With no @name, it goes by its function's. */
static void add_site(struct places *places, enum source_place_kind kind, const char *name,
		     const struct location *location, uint64_t weight)
{
	const struct function *function = location->function;

	if (location->address)
		add(places, kind,
		    (struct source_place){ name ?: function->name, location, .function = function },
		    weight);
}

/* Other panels name the function around such a site. */
static void add_call(struct places *places, enum source_place_kind kind, const char *name,
		     const struct location *location, uint64_t weight)
{
	add_site(places, kind, name, location, weight);
	add_function(places, location->function, 0);
}

static void hear_sample(struct places *places, const struct part *part, const uint64_t *fields)
{
	const struct stack *stack = part_stack(part, fields[PMU_SAMPLE_STACK]);
	const struct event *event = part_event(part, fields[PMU_SAMPLE_EVENT]);
	const struct location *location = stack->location;

	places->sampled = places->sampled ?: event;
	if (event == places->sampled)
		add(places, PLACE_SAMPLE, (struct source_place){ .location = location }, 1);
	add_function(places, location->function, 1);
	for (stack = stack->caller; stack && g_hash_table_add(places->stacks, (void *)stack);
	     stack = stack->caller)
		add_function(places, stack->location->function, 1);
}

static void hear_point(struct places *places, enum source_place_kind kind, const struct part *part,
		       const uint64_t *fields)
{
	add_site(places, kind, part_name(part, fields[PMU_POINT_NAME])->text,
		 part_location(part, fields[PMU_POINT_LOCATION]), 1);
}

static void hear_wait(struct places *places, const struct part *part, const uint64_t *fields)
{
	add_call(places, PLACE_WAIT, NULL, part_location(part, fields[PMU_WAIT_LOCATION]),
		 fields[PMU_WAIT_DURATION_NS]);
	add_call(places, PLACE_WAKER, NULL, part_location(part, fields[PMU_WAIT_WAKER_LOCATION]),
		 fields[PMU_WAIT_DURATION_NS]);
}

static void hear_access(struct places *places, const struct part *part, const uint64_t *fields)
{
	const struct area *area = part_area(part, fields[PMU_ACCESS_AREA]);

	if (area->site)
		add_call(places, PLACE_AREA, *area->name ? area->name : NULL, heap_site(area->site),
			 fields[PMU_ACCESS_READS] + fields[PMU_ACCESS_WRITES]);
}

void places_hear(void *places, const struct track *track, const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	const uint64_t *fields = record->fields;

	switch (record->kind) {
	case PMU_RECORD_SAMPLE:
		hear_sample(places, part, fields);
		break;
	case PMU_RECORD_CALL:
		add_function(places, part_function(part, fields[PMU_CALL_FUNCTION]), 1);
		break;
	case PMU_RECORD_BEGIN:
		hear_point(places, PLACE_REGION, part, fields);
		break;
	case PMU_RECORD_END:
		hear_point(places, PLACE_REGION_END, part, fields);
		break;
	case PMU_RECORD_MPI_CALL:
		add_call(places, PLACE_MPI, part_name(part, fields[PMU_MPI_NAME])->text,
			 part_location(part, fields[PMU_MPI_LOCATION]),
			 fields[PMU_MPI_DURATION_NS]);
		break;
	case PMU_RECORD_WAIT:
		hear_wait(places, part, fields);
		break;
	case PMU_RECORD_ALLOCATION:
		add_call(places, PLACE_ALLOCATION, NULL,
			 heap_site(part_stack(part, fields[PMU_ALLOCATION_STACK])),
			 fields[PMU_ALLOCATION_SIZE]);
		break;
	case PMU_RECORD_ACCESS:
		hear_access(places, part, fields);
		break;
	default:
		break;
	}
}

static guint index_of(const struct source_place *place)
{
	return place->location ? place->location->index : place->function->index;
}

/* Ties are broken, so that one recording always gives the same page. */
static int compare_places(const void *left, const void *right)
{
	const struct source_place *a = *(struct source_place *const *)left,
				  *b = *(struct source_place *const *)right;

	if (a->weight != b->weight)
		return a->weight < b->weight ? 1 : -1;
	if (index_of(a) != index_of(b))
		return index_of(a) < index_of(b) ? -1 : 1;
	return g_strcmp0(a->name, b->name);
}

GPtrArray *places_of_kind(struct places *places, enum source_place_kind kind)
{
	GPtrArray *sorted = g_ptr_array_new();
	GHashTableIter iter;
	void *place;

	g_hash_table_iter_init(&iter, places->of_kind[kind]);
	while (g_hash_table_iter_next(&iter, &place, NULL))
		g_ptr_array_add(sorted, place);
	g_ptr_array_sort(sorted, compare_places);
	return sorted;
}
