// SPDX-License-Identifier: MIT
#include "debuginfo/dwarf/die_file.h"
#include "debuginfo/dwarf/lines.h"
#include "debuginfo/dwarf/scopes.h"

/* The highest byte of an address at which no code is. */
#define FAR_AWAY 0x7f

struct lines {
	struct die_file dies;
	struct scopes *scopes;
	GStringChunk *paths;
};

/*
 * The lines of code that the linker has dropped begin at 0, and may reach into real code.
 * libdw sorts a unit's rows and forgets their sequences, so move those before it reads them.
 * In a line program, eight zeroes can only be this operand.
 */
static void move_dropped_sequences(const struct elf_file *file)
{
	static const uint8_t set_to_0[3 + sizeof(uint64_t)] = { 0, 1 + sizeof(uint64_t),
								DW_LNE_set_address };
	Elf_Data *data = elf_getdata(elf_file_debug_section(file, "line"), NULL);
	uint8_t *at, *end;

	if (!data || !data->d_buf)
		return;
	at = data->d_buf;
	end = at + data->d_size;
	while ((at = memmem(at, end - at, set_to_0, sizeof(set_to_0))))
		at[sizeof(set_to_0) - 1] = FAR_AWAY;
}

/* Returns the reason why not. */
static const char *read_module(struct lines *lines, const char *path, const struct file_id *id)
{
	const char *problem = die_file_open(&lines->dies, path, id);

	if (problem)
		return problem;
	move_dropped_sequences(&lines->dies.file);
	lines->scopes = scopes_new(lines->dies.dwarf);
	return lines->scopes ? NULL : "its DWARF describes no code";
}

struct lines *lines_open(const char *path, const struct file_id *id, char **problem)
{
	struct lines *lines = g_new0(struct lines, 1);
	const char *reason = read_module(lines, path, id);

	lines->paths = g_string_chunk_new(4096);
	if (!reason)
		return lines;
	*problem = g_strdup(reason);
	lines_close(lines);
	return NULL;
}

void lines_close(struct lines *lines)
{
	if (!lines)
		return;
	g_string_chunk_free(lines->paths);
	scopes_free(lines->scopes);
	die_file_close(&lines->dies);
	g_free(lines);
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

bool lines_find(struct lines *lines, uint64_t address, struct source_line *line)
{
	const char *file;
	Dwarf_Line *row;
	Dwarf_Die unit;
	int number;

	if (!scopes_unit(lines->scopes, address, &unit))
		return false;
	row = dwarf_getsrc_die(&unit, address);
	file = dwarf_linesrc(row, NULL, NULL);
	if (!file || dwarf_lineno(row, &number) || number <= 0)
		return false;
	*line = (struct source_line){ full_path(lines, &unit, file), number };
	return true;
}

/* libpmu's header and the C++ library's count as such, wherever they are installed. */
bool source_line_is_systems(const struct source_line *line)
{
	const char *file = line->file ?: "";

	return (g_str_has_prefix(file, "/usr/") && strstr(file, "/include/")) ||
	       strstr(file, "/include/c++/") || g_str_has_suffix(file, "/pmu/region.h");
}

/* The unit in whose table @attribute numbers a file.  A split unit uses its skeleton's. */
static bool find_file_table(struct lines *lines, uint64_t address, Dwarf_Attribute *attribute,
			    Dwarf_Die *unit, Dwarf_Half *version)
{
	uint8_t type;

	if (dwarf_cu_info(attribute->cu, version, &type, unit, NULL, NULL, NULL, NULL))
		return false;
	return type != DW_UT_split_compile || scopes_unit(lines->scopes, address, unit);
}

/*
 * From a pair of attributes of a scope of @address.  dwarf_decl_file() takes file 0 for none
 * even in DWARF 5, where it is the unit's own, and aborts in a split unit.
 */
static bool read_position(struct lines *lines, uint64_t address, Dwarf_Die *scope,
			  unsigned int of_file, unsigned int of_line, struct source_line *line)
{
	uint64_t number = die_number(scope, of_line, 0);
	Dwarf_Attribute attribute;
	Dwarf_Half version;
	Dwarf_Files *files;
	Dwarf_Word index;
	const char *file;
	Dwarf_Die unit;

	if (!number || dwarf_formudata(dwarf_attr_integrate(scope, of_file, &attribute), &index) ||
	    !find_file_table(lines, address, &attribute, &unit, &version) ||
	    (!index && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return false;
	file = dwarf_filesrc(files, index, NULL, NULL);
	if (file)
		*line = (struct source_line){ full_path(lines, &unit, file), number };
	return file;
}

bool lines_find_own(struct lines *lines, uint64_t address, struct source_line *line,
		    const char **inlined)
{
	g_autoptr(GArray) calls = NULL;

	*inlined = NULL;
	if (!lines_find(lines, address, line))
		return false;
	calls = scopes_inlined(lines->scopes, address);
	for (guint i = calls->len; i--;) {
		Dwarf_Die *call = &g_array_index(calls, Dwarf_Die, i);

		if (!source_line_is_systems(line) ||
		    !read_position(lines, address, call, DW_AT_call_file, DW_AT_call_line, line)) {
			*inlined = lines->dies.flaw ? NULL : dwarf_diename(call);
			break;
		}
	}
	return true;
}

bool lines_find_definition(struct lines *lines, uint64_t address, struct source_line *line)
{
	Dwarf_Die function;

	if (!lines->dies.flaw && scopes_function(lines->scopes, address, &function) &&
	    read_position(lines, address, &function, DW_AT_decl_file, DW_AT_decl_line, line))
		return true;
	return lines_find(lines, address, line);
}
