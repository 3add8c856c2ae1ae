// SPDX-License-Identifier: MIT
#include "model/progress.h"
#include "model/sources.h"

struct sources {
	struct notes *notes;
	GHashTable *lines;	       /* by module; NULL for one that has none */
	GHashTable *found, *found_own; /* by location */
	GStringChunk *files;
	struct progress progress;
};

static void close_lines(void *lines)
{
	if (lines)
		lines_close(lines);
}

struct sources *sources_new(struct notes *notes)
{
	struct sources *sources = g_new(struct sources, 1);

	sources->notes = notes;
	sources->lines = g_hash_table_new_full(NULL, NULL, NULL, close_lines);
	sources->found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	sources->found_own = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	sources->files = g_string_chunk_new(4096);
	progress_begin(&sources->progress, "source lines looked up");
	return sources;
}

void sources_free(struct sources *sources)
{
	progress_end(&sources->progress);
	g_hash_table_unref(sources->lines);
	g_hash_table_unref(sources->found);
	g_hash_table_unref(sources->found_own);
	g_string_chunk_free(sources->files);
	g_free(sources);
}

static struct lines *open_lines(const struct module *module, struct notes *notes)
{
	struct file_id id = { .size = module->size, .mtime_ns = module->mtime_ns };
	g_autofree char *problem = NULL;
	struct lines *lines;

	if (module->kind != PMU_MODULE_FILE || g_str_equal(module->path, UNKNOWN_NAME))
		return NULL;
	g_strlcpy(id.build_id, module->build_id, sizeof(id.build_id));
	lines = lines_open(module->path, &id, &problem);
	if (!lines)
		notes_add(notes, "%s: %s", module->path, problem);
	return lines;
}

typedef bool finder(struct lines *lines, uint64_t address, struct source_line *line);

static struct source_line look_up(struct sources *sources, const struct module *module,
				  uint64_t address, finder *find)
{
	struct source_line line;
	void *lines;

	if (!g_hash_table_lookup_extended(sources->lines, module, NULL, &lines)) {
		lines = open_lines(module, sources->notes);
		g_hash_table_insert(sources->lines, (void *)module, lines);
	}
	if (!lines || !find(lines, address, &line))
		return (struct source_line){ 0 };
	line.file = g_string_chunk_insert_const(sources->files, line.file);
	return line;
}

static struct source_line recall(struct sources *sources, GHashTable *found,
				 const struct location *location, finder *find)
{
	struct source_line *line = g_hash_table_lookup(found, location);

	if (!line) {
		line = g_new(struct source_line, 1);
		*line = look_up(sources, location->module, location->address, find);
		g_hash_table_insert(found, (void *)location, line);
		progress_update(&sources->progress, g_hash_table_size(found), 0);
	}
	return *line;
}

struct source_line sources_find(struct sources *sources, const struct location *location)
{
	return recall(sources, sources->found, location, lines_find);
}

static bool find_own(struct lines *lines, uint64_t address, struct source_line *line)
{
	const char *inlined;

	return lines_find_own(lines, address, line, &inlined);
}

struct source_line sources_find_own(struct sources *sources, const struct location *location)
{
	return recall(sources, sources->found_own, location, find_own);
}

struct source_line sources_find_function(struct sources *sources, const struct function *function)
{
	if (!function->address)
		return (struct source_line){ 0 };
	return look_up(sources, function->module, function->address, lines_find_definition);
}
