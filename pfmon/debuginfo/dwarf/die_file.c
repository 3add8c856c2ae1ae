// SPDX-License-Identifier: MIT
#include <elfutils/libdwelf.h>
#include <errno.h>

#include "debuginfo/dwarf/die_file.h"
#include "debuginfo/elf/debug_file.h"

/* libdw inflates the sections that it knows, and goes on without those that it could not. */
static bool has_foreign_compression(const struct elf_file *file)
{
	Elf_Scn *section = NULL;
	GElf_Chdr compression;
	GElf_Shdr header;

	while ((section = elf_file_next(file, section, SHT_PROGBITS, &header)))
		if (gelf_getchdr(section, &compression) &&
		    compression.ch_type != ELFCOMPRESS_ZLIB && elf_compress(section, 0, 0) < 0)
			return true;
	return false;
}

static const char *begin(const struct elf_file *file, Dwarf **dwarf)
{
	*dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	if (has_foreign_compression(file))
		return "this libelf cannot inflate its DWARF; compress that with zlib, not zstd";
	return *dwarf ? NULL : "its DWARF cannot be read";
}

/* Left to itself, libdw would take any file of that name, whatever its build id. */
static const char *attach_shared(struct die_file *file)
{
	const char *name;
	struct file_id id = {};
	const void *bytes;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &name, &bytes);
	int err;

	if (size <= 0)
		return NULL;
	file_id_set_build(&id, bytes, size);
	err = debug_file_open_shared(&file->shared_file, &file->file, name, &id);
	if (err == -ESTALE)
		return "the file that dwz made for its DWARF is of another build";
	if (err) {
		file->flaw = "the file that dwz made for its DWARF cannot be found";
		return NULL;
	}
	/* libdw 0.188 refuses one that has only strings. */
	if (begin(&file->shared_file, &file->shared))
		file->flaw = "libdw cannot read the file that dwz made for its DWARF";
	dwarf_setalt(file->dwarf, file->shared);
	return NULL;
}

const char *die_file_open(struct die_file *file, const char *path, const struct file_id *id)
{
	int err = debug_file_open_dwarf(&file->file, path, id);
	const char *problem;

	if (err == -ENODATA)
		return "it has no debug information; build it with -g, or install its debug file";
	if (err)
		return elf_file_explain(err);
	/* libdw looks up DW_FORM_ref_sup4 in the file that refers, not in the supplement. */
	if (elf_file_debug_section(&file->file, "sup"))
		file->flaw = "libdw cannot read its supplementary file; run dwz without --dwarf-5";
	problem = begin(&file->file, &file->dwarf) ?: attach_shared(file);
	elf_file_detach(&file->shared_file);
	elf_file_detach(&file->file);
	return problem;
}

void die_file_close(struct die_file *file)
{
	dwarf_end(file->dwarf);
	dwarf_end(file->shared);
	elf_file_close(&file->file);
	elf_file_close(&file->shared_file);
	*file = (struct die_file){};
}
