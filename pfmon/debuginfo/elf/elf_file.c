// SPDX-License-Identifier: MIT
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/clock.h"
#include "debuginfo/elf/elf_file.h"

int open_regular(const char *path, struct stat *status)
{
	int fd;

	if (stat(path, status))
		return -errno;
	if (!S_ISREG(status->st_mode))
		return -ENOEXEC;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return -errno;
	fstat(fd, status);
	return fd;
}

uint64_t mtime_ns(const struct stat *status)
{
	return status->st_mtim.tv_sec * NSEC_PER_SEC + status->st_mtim.tv_nsec;
}

static int identify(struct elf_file *file)
{
	const void *bytes = NULL;
	ssize_t size;

	if (elf_kind(file->elf) != ELF_K_ELF) {
		elf_end(file->elf);
		if (file->fd >= 0)
			close(file->fd);
		*file = (struct elf_file){};
		return -ENOEXEC;
	}
	size = dwelf_elf_gnu_build_id(file->elf, &bytes);
	file_id_set_build(&file->id, bytes, size);
	return 0;
}

/* It is read, not mapped: a mapping would raise SIGBUS when someone copies over the file. */
int elf_file_adopt(struct elf_file *file, int fd)
{
	struct stat status = {};

	fstat(fd, &status);
	elf_version(EV_CURRENT);
	*file = (struct elf_file){
		.elf = elf_begin(fd, ELF_C_READ, NULL),
		.fd = fd,
		.id = { .size = status.st_size, .mtime_ns = mtime_ns(&status) },
	};
	return identify(file);
}

int elf_file_open(struct elf_file *file, const char *path)
{
	struct stat status;
	int fd = open_regular(path, &status);

	return fd < 0 ? fd : elf_file_adopt(file, fd);
}

int elf_file_open_own_vdso(struct elf_file *file)
{
	ElfW(Ehdr) *header = (void *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return -ENOENT;
	elf_version(EV_CURRENT);
	*file = (struct elf_file){
		.elf = elf_memory((char *)header,
				  header->e_shoff + header->e_shnum * header->e_shentsize),
		.fd = -1,
	};
	return identify(file);
}

void elf_file_detach(struct elf_file *file)
{
	if (!file->elf || file->fd < 0)
		return;
	elf_cntl(file->elf, ELF_C_FDDONE);
	close(file->fd);
	file->fd = -1;
}

void elf_file_close(struct elf_file *file)
{
	elf_file_detach(file);
	elf_end(file->elf);
	*file = (struct elf_file){};
}

const char *elf_file_explain(int err)
{
	switch (err) {
	case -ENOENT:
		return "the file is gone";
	case -ESTALE:
		return "the file has changed since it ran";
	case -ENOEXEC:
		return "it is not an ELF file";
	default:
		return strerror(-err);
	}
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names))
		return NULL;
	while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, header)) {
		const char *own = elf_strptr(file->elf, names, header->sh_name);

		if (own && strcmp(own, name) == 0 && header->sh_type != SHT_NOBITS)
			return section;
	}
	return NULL;
}

Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *name)
{
	g_autofree char *plain = g_strconcat(".debug_", name, NULL);
	g_autofree char *old = g_strconcat(".zdebug_", name, NULL);
	GElf_Shdr header;

	return elf_file_section(file, plain, &header) ?: elf_file_section(file, old, &header);
}

Elf_Scn *elf_file_next(const struct elf_file *file, Elf_Scn *section, uint32_t type,
		       GElf_Shdr *header)
{
	while ((section = elf_nextscn(file->elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}
