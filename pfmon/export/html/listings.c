// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "export/html/listings.h"
#include "export/html/source_file.h"
#include "model/sources.h"

/* The heaviest come first, so these limits cost the least. */
#define MAX_PLACES_OF_KIND 4000
#define MAX_TEXT	   (8 << 20)

static const char *const kind_names[] = {
	[PLACE_FUNCTION] = "function", [PLACE_REGION] = "region", [PLACE_MPI] = "mpi",
	[PLACE_WAIT] = "wait",	       [PLACE_WAKER] = "waker",	  [PLACE_ALLOCATION] = "allocation",
	[PLACE_AREA] = "area",
};

struct listing {
	guint index;
	const char *path;
	uint64_t built_ns;
	GTree *samples; /* by line */
};

struct listings {
	struct json *json;
	struct places *places;
	struct sources *sources;
	struct notes notes;
	GPtrArray *files; /* of struct listing, in the order of first mention */
	GHashTable *by_path;
	GHashTable *ends; /* by a region's name, a GSList of the places that end it */
};

static int compare_lines(const void *a, const void *b)
{
	return COMPARE((uintptr_t)a, (uintptr_t)b);
}

static void free_listing(void *data)
{
	struct listing *listing = data;

	g_tree_unref(listing->samples);
	g_free(listing);
}

static struct listing *listing_of(struct listings *listings, const char *path,
				  const struct module *module)
{
	struct listing *listing = g_hash_table_lookup(listings->by_path, path);

	if (listing)
		return listing;
	listing = g_new(struct listing, 1);
	*listing = (struct listing){ listings->files->len, path, module->built_ns,
				     g_tree_new(compare_lines) };
	g_ptr_array_add(listings->files, listing);
	g_hash_table_insert(listings->by_path, (void *)path, listing);
	return listing;
}

static void index_ends(struct listings *listings)
{
	g_autoptr(GPtrArray) ends = places_of_kind(listings->places, PLACE_REGION_END);

	for (guint i = 0; i < ends->len; i++) {
		struct source_place *end = ends->pdata[i];
		GSList *others = g_hash_table_lookup(listings->ends, end->name);

		g_hash_table_steal(listings->ends, end->name);
		g_hash_table_insert(listings->ends, (void *)end->name,
				    g_slist_prepend(others, end));
	}
}

/* The nearest line below @begin on which the same function ends @region; or else its own. */
static unsigned int last_line(struct listings *listings, const struct source_place *region,
			      struct source_line begin)
{
	unsigned int last = UINT_MAX;

	for (GSList *at = g_hash_table_lookup(listings->ends, region->name); at; at = at->next) {
		const struct source_place *place = at->data;
		struct source_line end;

		if (place->function != region->function)
			continue;
		end = sources_find_own(listings->sources, place->location);
		if (end.file == begin.file && end.number >= begin.number)
			last = MIN(last, end.number);
	}
	return last == UINT_MAX ? begin.number : last;
}

static void put_place(struct listings *listings, enum source_place_kind kind,
		      const struct source_place *place)
{
	struct source_line line = place->location ?
					  sources_find_own(listings->sources, place->location) :
					  sources_find_function(listings->sources, place->function);
	struct json *json = listings->json;

	if (!line.file)
		return;
	json_open(json, NULL, '{');
	json_string(json, "kind", kind_names[kind]);
	json_string(json, "name", place->name);
	json_string(json, "function", place->function->name);
	if (place->location)
		json_uint(json, "site", place->location->index);
	json_uint(json, "file", listing_of(listings, line.file, place->function->module)->index);
	json_uint(json, "line", line.number);
	json_uint(json, "last_line",
		  kind == PLACE_REGION ? last_line(listings, place, line) : line.number);
	json_close(json, '}');
}

static void put_places(struct listings *listings)
{
	json_open(listings->json, "places", '[');
	for (enum source_place_kind kind = 0; kind < G_N_ELEMENTS(kind_names); kind++) {
		g_autoptr(GPtrArray) places = places_of_kind(listings->places, kind);

		for (guint i = 0; i < MIN(places->len, MAX_PLACES_OF_KIND); i++)
			put_place(listings, kind, places->pdata[i]);
		if (places->len > MAX_PLACES_OF_KIND)
			notes_add(&listings->notes, "only the %d heaviest %s places have lines",
				  MAX_PLACES_OF_KIND, kind_names[kind]);
	}
	json_close(listings->json, ']');
}

/* Returns how many there are, with those that have no line. */
static uint64_t count_samples(struct listings *listings)
{
	g_autoptr(GPtrArray) places = places_of_kind(listings->places, PLACE_SAMPLE);
	uint64_t total = 0;

	for (guint i = 0; i < places->len; i++) {
		const struct source_place *place = places->pdata[i];
		struct source_line line = sources_find(listings->sources, place->location);
		void *key = GUINT_TO_POINTER(line.number);
		GTree *samples;

		total += place->weight;
		if (!line.file)
			continue;
		samples = listing_of(listings, line.file, place->location->module)->samples;
		g_tree_insert(samples, key,
			      (void *)((uintptr_t)g_tree_lookup(samples, key) + place->weight));
	}
	return total;
}

static gboolean put_samples(void *line, void *nr, void *json)
{
	json_open(json, NULL, '[');
	json_uint(json, NULL, (uintptr_t)line);
	json_uint(json, NULL, (uintptr_t)nr);
	json_close(json, ']');
	return false;
}

/* Returns the size of the text that it has put in. */
static size_t put_file(struct json *json, const struct listing *listing,
		       const struct view_options *options, bool has_room)
{
	g_autofree char *text = NULL;
	const char *problem;

	if (options->omits_source)
		problem = "This report was made with --no-source.";
	else if (!has_room)
		problem = "This file is left out, as the report already has 8 MiB of source.";
	else
		text = source_file_read(listing->path, options->source_dirs, listing->built_ns,
					&problem);
	json_open(json, NULL, '{');
	json_string(json, "path", listing->path);
	json_string(json, "text", text);
	json_string(json, "problem", problem);
	json_open(json, "samples", '[');
	g_tree_foreach(listing->samples, put_samples, json);
	json_close(json, ']');
	json_close(json, '}');
	return text ? strlen(text) : 0;
}

static void put_files(const struct listings *listings, const struct view_options *options)
{
	size_t size = 0;

	json_open(listings->json, "files", '[');
	for (guint i = 0; i < listings->files->len; i++)
		size += put_file(listings->json, listings->files->pdata[i], options,
				 size < MAX_TEXT);
	json_close(listings->json, ']');
}

void listings_put(struct json *json, const char *key, struct places *places,
		  const struct view_options *options)
{
	struct listings listings = {
		json,
		places,
		.files = g_ptr_array_new_with_free_func(free_listing),
		.by_path = g_hash_table_new(NULL, NULL),
		.ends = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free),
	};

	listings.sources = sources_new(&listings.notes);
	index_ends(&listings);
	json_open(json, key, '{');
	put_places(&listings);
	json_uint(json, "samples", count_samples(&listings));
	put_files(&listings, options);
	json_open(json, "notes", '[');
	for (size_t i = 0; i < listings.notes.nr; i++)
		json_string(json, NULL, listings.notes.texts[i]);
	json_close(json, ']');
	json_close(json, '}');

	g_hash_table_unref(listings.ends);
	g_hash_table_unref(listings.by_path);
	g_ptr_array_unref(listings.files);
	sources_free(listings.sources);
	notes_clear(&listings.notes);
}
