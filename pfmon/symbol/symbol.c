// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "symbol/libelf_library.h"
#include "symbol/symbol.h"

#define VERSION_IS_OLD 0x8000

struct table {
	const struct libelf *lib;
	Elf *elf;
	Elf_Data *symbols;
	Elf_Data *versions; /* only .dynsym has them */
	size_t strings;
};

static Elf_Data *find_section(const struct table *table, uint32_t type, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;

	while ((section = table->lib->elf_nextscn(table->elf, section)))
		if (table->lib->gelf_getshdr(section, header) && header->sh_type == type)
			return table->lib->elf_getdata(section, NULL);
	return NULL;
}

static bool defines(const struct table *table, int index, const GElf_Sym *symbol, const char *name)
{
	const char *own = table->lib->elf_strptr(table->elf, table->strings, symbol->st_name);
	GElf_Versym version = 0;

	if (symbol->st_shndx == SHN_UNDEF || !own || strcmp(own, name) != 0)
		return false;
	if (table->versions)
		table->lib->gelf_getversym(table->versions, index, &version);
	return !(version & VERSION_IS_OLD);
}

/* A variable may share a function's name, and a thread's has an offset for its value. */
static bool may_be_code(const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	return type == STT_FUNC || type == STT_NOTYPE;
}

static enum symbol_result search(struct table *table, uint32_t type, const char *name,
				 uint64_t *address)
{
	enum symbol_result result = SYMBOL_UNKNOWN;
	GElf_Shdr header;
	GElf_Sym symbol;

	table->versions = type == SHT_DYNSYM ? find_section(table, SHT_GNU_versym, &header) : NULL;
	table->symbols = find_section(table, type, &header);
	if (!table->symbols)
		return SYMBOL_STRIPPED;
	table->strings = header.sh_link;

	for (int i = 0; table->lib->gelf_getsym(table->symbols, i, &symbol); i++) {
		if (!defines(table, i, &symbol, name))
			continue;
		if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)
			return SYMBOL_INDIRECT;
		if (!may_be_code(&symbol)) {
			result = result == SYMBOL_FOUND ? result : SYMBOL_NOT_CODE;
			continue;
		}
		if (result == SYMBOL_FOUND && *address != symbol.st_value)
			return SYMBOL_AMBIGUOUS;
		*address = symbol.st_value;
		result = SYMBOL_FOUND;
	}
	return result;
}

static enum symbol_result look_up(int fd, const char *name, uint64_t *address)
{
	struct table table = { .lib = libelf_load() };
	enum symbol_result result, exported;

	if (!table.lib)
		return SYMBOL_NO_LIBELF;
	table.elf = table.lib->elf_begin(fd, ELF_C_READ, NULL);
	if (!table.elf)
		return SYMBOL_UNREADABLE;
	result = search(&table, SHT_SYMTAB, name, address);
	if (symbol_may_be_elsewhere(result)) {
		exported = search(&table, SHT_DYNSYM, name, address);
		result = symbol_may_be_elsewhere(exported) ? result : exported;
	}
	table.lib->elf_end(table.elf);
	return result;
}

static enum symbol_result parse_address(const char *text, uint64_t *address)
{
	char *end;

	*address = strtoull(text, &end, 16);
	return *end ? SYMBOL_BAD_ADDRESS : SYMBOL_FOUND;
}

/* Without libelf, so that an address works where that is not installed. */
static enum symbol_result find_offset(int fd, uint64_t address, uint64_t *offset)
{
	Elf64_Phdr segment;
	Elf64_Ehdr file;

	if (pread(fd, &file, sizeof(file), 0) != sizeof(file) ||
	    memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64)
		return SYMBOL_UNREADABLE;
	for (size_t i = 0; i < file.e_phnum; i++) {
		off_t position = (off_t)(file.e_phoff + i * file.e_phentsize);

		if (pread(fd, &segment, sizeof(segment), position) != sizeof(segment))
			return SYMBOL_UNREADABLE;
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    address - segment.p_vaddr < segment.p_filesz) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			return SYMBOL_FOUND;
		}
	}
	return SYMBOL_NOT_CODE;
}

enum symbol_result symbol_find(const char *path, const char *name, uint64_t *offset)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	enum symbol_result result;
	uint64_t address = 0;

	if (fd < 0)
		return SYMBOL_UNREADABLE;
	result = symbol_is_address(name) ? parse_address(name, &address) :
					   look_up(fd, name, &address);
	if (result == SYMBOL_FOUND)
		result = find_offset(fd, address, offset);
	close(fd);
	return result;
}

const char *symbol_explain(enum symbol_result result)
{
	static const char *const causes[] = {
		[SYMBOL_FOUND] = "it was found",
		[SYMBOL_UNKNOWN] = "neither it nor its libraries have such a symbol; nm lists "
				   "them, and an inlined function has none",
		[SYMBOL_STRIPPED] = "the program is stripped, and its libraries have no such "
				    "symbol; use a build with symbols, or give an address",
		[SYMBOL_UNREADABLE] = "the program cannot be read, or is not 64-bit ELF",
		[SYMBOL_AMBIGUOUS] = "several functions have that name; give an address from nm",
		[SYMBOL_INDIRECT] = "that name only chooses among several functions when the "
				    "program is loaded; name a function that calls it",
		[SYMBOL_NOT_CODE] = "that is not in the program's code; give a function, or its "
				    "address as nm prints it",
		[SYMBOL_BAD_ADDRESS] = "that is neither a name nor a hexadecimal address",
		[SYMBOL_NO_LIBELF] = "names need libelf.so.1; install it, or give an address",
	};

	return causes[result];
}
