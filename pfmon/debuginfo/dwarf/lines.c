// SPDX-License-Identifier: MIT
#include <elfutils/libdw.h>
#include <errno.h>
#include <glib.h>

#include "base/compare.h"
#include "debuginfo/dwarf/die.h"
#include "debuginfo/dwarf/lines.h"
#include "debuginfo/elf/debug_file.h"

#define MAX_SCOPE_DEPTH 256

struct unit_range {
	uint64_t start;
	uint64_t end;
	Dwarf_Die unit;
};

struct lines {
	struct elf_file file;
	Dwarf *dwarf;
	GArray *ranges; /* sorted.  libdw's index needs .debug_aranges, which clang leaves out */
	GStringChunk *paths;
};

static void add_ranges(GArray *ranges, Dwarf_Die *unit)
{
	struct unit_range range = { .unit = *unit };
	ptrdiff_t next = 0;
	Dwarf_Addr base;

	/* The linker moves the ranges of code that it has dropped to 0. */
	while ((next = dwarf_ranges(unit, next, &base, &range.start, &range.end)) > 0)
		if (range.start && range.start < range.end)
			g_array_append_val(ranges, range);
}

static int compare_starts(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static int index_units(struct lines *lines)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	lines->dwarf = dwarf_begin_elf(lines->file.elf, DWARF_C_READ, NULL);
	while (!dwarf_get_units(lines->dwarf, unit, &unit, NULL, NULL, &die, NULL))
		add_ranges(lines->ranges, &die);
	g_array_sort(lines->ranges, compare_starts);
	elf_file_detach(&lines->file);
	return lines->ranges->len ? 0 : -EBADMSG;
}

static const char *explain(int err)
{
	if (err == -ENODATA)
		return "it has no source lines; build it with -g, or install its debug file";
	return err == -EBADMSG ? "its DWARF cannot be read" : elf_file_explain(err);
}

struct lines *lines_open(const char *path, const struct file_id *id, char **problem)
{
	struct lines *lines = g_new0(struct lines, 1);
	int err = debug_file_open_dwarf(&lines->file, path, id);

	lines->ranges = g_array_new(false, false, sizeof(struct unit_range));
	lines->paths = g_string_chunk_new(4096);
	if (!err)
		err = index_units(lines);
	if (!err)
		return lines;
	*problem = g_strdup(explain(err));
	lines_close(lines);
	return NULL;
}

void lines_close(struct lines *lines)
{
	if (!lines)
		return;
	g_string_chunk_free(lines->paths);
	g_array_unref(lines->ranges);
	dwarf_end(lines->dwarf);
	elf_file_close(&lines->file);
	g_free(lines);
}

static int compare_with_range(const void *key, const void *element)
{
	const struct unit_range *range = element;
	const uint64_t *address = key;

	return *address < range->start ? -1 : *address >= range->end;
}

/* A build that is to be reproducible has a relative directory, which libdw has put in already. */
static const char *full_path(struct lines *lines, Dwarf_Die *unit, const char *file)
{
	const char *const *directories;
	g_autofree char *path = NULL;
	Dwarf_Files *files;
	size_t nr;

	if (dwarf_getsrcfiles(unit, &files, &nr) || dwarf_getsrcdirs(files, &directories, &nr) ||
	    !nr || !directories[0] || !g_path_is_absolute(directories[0]))
		return file;
	path = g_canonicalize_filename(file, directories[0]);
	return g_string_chunk_insert_const(lines->paths, path);
}

static struct unit_range *find_range(const struct lines *lines, uint64_t address)
{
	return bsearch(&address, lines->ranges->data, lines->ranges->len, sizeof(struct unit_range),
		       compare_with_range);
}

bool lines_find(struct lines *lines, uint64_t address, struct source_line *line)
{
	struct unit_range *range = find_range(lines, address);
	Dwarf_Line *row = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
	const char *file = dwarf_linesrc(row, NULL, NULL);
	int number;

	if (!file || dwarf_lineno(row, &number) || number <= 0)
		return false;
	*line = (struct source_line){ full_path(lines, &range->unit, file), number };
	return true;
}

/* libpmu's header counts as one, wherever it is installed. */
static bool is_systems(const char *file)
{
	return (g_str_has_prefix(file, "/usr/") && strstr(file, "/include/")) ||
	       g_str_has_suffix(file, "/pmu/region.h");
}

static bool find_call(struct lines *lines, Dwarf_Die *unit, Dwarf_Die *inlined,
		      struct source_line *line)
{
	uint64_t index = die_number(inlined, DW_AT_call_file, UINT64_MAX);
	Dwarf_Files *files;
	const char *file;

	if (dwarf_getsrcfiles(unit, &files, NULL))
		return false;
	file = dwarf_filesrc(files, index, NULL, NULL);
	if (file)
		*line = (struct source_line){ full_path(lines, unit, file),
					      die_number(inlined, DW_AT_call_line, 0) };
	return file;
}

static bool add_scopes(GArray *scopes, Dwarf_Die *parent, uint64_t address, unsigned int depth)
{
	Dwarf_Die child;

	if (depth == MAX_SCOPE_DEPTH)
		return false;
	die_for_each_child(&child, parent) {
		if (dwarf_haspc(&child, address) > 0) {
			add_scopes(scopes, &child, address, depth + 1);
			g_array_append_val(scopes, child);
			return true;
		}
		if (dwarf_tag(&child) == DW_TAG_namespace &&
		    add_scopes(scopes, &child, address, depth + 1))
			return true;
	}
	return false;
}

/*
 * Those that @address runs in, the innermost first.  Returns how many.  dwarf_getscopes()
 * finds none in code that was inlined from another unit, as with -flto.
 */
static int find_scopes(Dwarf_Die *unit, uint64_t address, Dwarf_Die **scopes)
{
	GArray *found = g_array_new(false, false, sizeof(Dwarf_Die));
	int nr;

	add_scopes(found, unit, address, 0);
	nr = (int)found->len;
	*scopes = (void *)g_array_free(found, false);
	return nr;
}

/* With -gsplit-dwarf, @unit has only the lines, and the rest is in a .dwo file. */
static Dwarf_Die contents_of(Dwarf_Die *unit)
{
	Dwarf_Die split;
	uint8_t type;

	if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL))
		return *unit;
	return type == DW_UT_skeleton && split.addr ? split : *unit;
}

bool lines_find_own(struct lines *lines, uint64_t address, struct source_line *line,
		    const char **inlined)
{
	g_autofree Dwarf_Die *scopes = NULL;
	Dwarf_Die *unit, contents;
	int nr;

	*inlined = NULL;
	if (!lines_find(lines, address, line))
		return false;
	unit = &find_range(lines, address)->unit;
	contents = contents_of(unit);
	nr = find_scopes(&contents, address, &scopes);
	for (int i = 0; i < nr && !*inlined; i++)
		if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine &&
		    !(is_systems(line->file) && find_call(lines, unit, &scopes[i], line)))
			*inlined = dwarf_diename(&scopes[i]);
	return true;
}

bool lines_find_definition(struct lines *lines, uint64_t address, struct source_line *line)
{
	g_autofree Dwarf_Die *scopes = NULL;
	Dwarf_Die *unit;
	int nr;

	if (!lines_find(lines, address, line))
		return false;
	unit = &find_range(lines, address)->unit;
	nr = find_scopes(unit, address, &scopes);
	for (int i = 0; i < nr; i++) {
		const char *file = dwarf_decl_file(&scopes[i]);
		int number;

		if (dwarf_tag(&scopes[i]) != DW_TAG_subprogram)
			continue;
		if (file && !dwarf_decl_line(&scopes[i], &number) && number > 0)
			*line = (struct source_line){ full_path(lines, unit, file), number };
		break;
	}
	return true;
}
