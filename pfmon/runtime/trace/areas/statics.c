// SPDX-License-Identifier: MIT
/* Only where each symbol begins and ends is wanted here.  The collector has the names. */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/heap.h"
#include "runtime/trace/areas/keys.h"
#include "runtime/trace/areas/statics.h"

struct file {
	const char *bytes;
	size_t size;
};

/* NULL unless the file is long enough. */
static const void *part(const struct file *file, uint64_t offset, uint64_t size)
{
	return offset <= file->size && size <= file->size - offset ? file->bytes + offset : NULL;
}

struct symbols {
	const Elf64_Sym *all;
	size_t nr;
	const char *names;
	size_t names_size;
};

static bool find_symbols(const struct file *file, uint32_t type, struct symbols *symbols)
{
	const Elf64_Ehdr *header = part(file, 0, sizeof(*header));
	const Elf64_Shdr *sections;

	if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return false;
	sections = part(file, header->e_shoff, header->e_shnum * sizeof(*sections));
	for (size_t i = 0; sections && i < header->e_shnum; i++) {
		const Elf64_Shdr *table = &sections[i], *names;

		if (table->sh_type != type || table->sh_link >= header->e_shnum)
			continue;
		names = &sections[table->sh_link];
		*symbols = (struct symbols){ part(file, table->sh_offset, table->sh_size),
					     table->sh_size / sizeof(Elf64_Sym),
					     part(file, names->sh_offset, names->sh_size),
					     names->sh_size };
		return symbols->all && symbols->names && symbols->names_size &&
		       !symbols->names[symbols->names_size - 1];
	}
	return false;
}

/* Whether it is in std or __gnu_cxx, by its mangled name. */
static bool is_template(const struct symbols *symbols, const Elf64_Sym *symbol)
{
	const char *name = symbol->st_name < symbols->names_size ?
				   symbols->names + symbol->st_name :
				   "";

	if (!heap_name_begins(name, "_Z"))
		return false;
	name += 2 + strspn(name + 2, "NK");
	return heap_name_begins(name, "St") || heap_name_begins(name, "Sa") ||
	       heap_name_begins(name, "9__gnu_cxx");
}

static void set_keys(const struct module *module, const struct file *file, uint64_t module_key)
{
	struct symbols symbols;

	if (!find_symbols(file, SHT_SYMTAB, &symbols) && !find_symbols(file, SHT_DYNSYM, &symbols))
		return;
	for (const Elf64_Sym *symbol = symbols.all; symbol < symbols.all + symbols.nr; symbol++) {
		uintptr_t start = module->bias + symbol->st_value, offset = start - module->start;
		int type = ELF64_ST_TYPE(symbol->st_info);

		if (symbol->st_shndx == SHN_UNDEF || offset >= module->size ||
		    symbol->st_size > module->size - offset)
			continue;
		if (type == STT_OBJECT && module_key)
			keys_set(PMUI_LAYER_MAPPINGS, start, symbol->st_size, module_key | start);
		else if (type == STT_FUNC && is_template(&symbols, symbol))
			keys_set(PMUI_LAYER_MAPPINGS, start, symbol->st_size,
				 pmui_key(PMUI_KEY_TEMPLATE, 0));
	}
}

void statics_set_keys(const struct module *module, const char *path, uint64_t module_key)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *bytes = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return;
	if (!fstat(fd, &status))
		bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return;
	set_keys(module, &(struct file){ bytes, status.st_size }, module_key);
	munmap(bytes, status.st_size);
}
