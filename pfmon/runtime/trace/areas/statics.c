// SPDX-License-Identifier: MIT
/* Only where each object begins and ends is wanted here.  The collector has the names. */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

static const Elf64_Sym *find_symbols(const struct file *file, uint32_t type, size_t *nr)
{
	const Elf64_Ehdr *header = part(file, 0, sizeof(*header));
	const Elf64_Shdr *sections;

	if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return NULL;
	sections = part(file, header->e_shoff, header->e_shnum * sizeof(*sections));
	for (size_t i = 0; sections && i < header->e_shnum; i++) {
		if (sections[i].sh_type != type)
			continue;
		*nr = sections[i].sh_size / sizeof(Elf64_Sym);
		return part(file, sections[i].sh_offset, sections[i].sh_size);
	}
	return NULL;
}

static void set_keys(const struct module *module, const struct file *file, uint64_t module_key)
{
	size_t nr = 0;
	const Elf64_Sym *symbols = find_symbols(file, SHT_SYMTAB, &nr) ?:
					   find_symbols(file, SHT_DYNSYM, &nr);

	for (size_t i = 0; symbols && i < nr; i++) {
		uintptr_t start = module->bias + symbols[i].st_value,
			  offset = start - module->start;

		if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT &&
		    symbols[i].st_shndx != SHN_UNDEF && offset < module->size &&
		    symbols[i].st_size <= module->size - offset)
			keys_set(PMUI_LAYER_MAPPINGS, start, symbols[i].st_size,
				 module_key | start);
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
