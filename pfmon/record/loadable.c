// SPDX-License-Identifier: MIT
#include <glib.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/message.h"
#include "debuginfo/elf/elf_file.h"
#include "record/loadable.h"

#ifdef __aarch64__
#define OWN_MACHINE EM_AARCH64
#else
#define OWN_MACHINE EM_X86_64
#endif

char *loadable_path(const char *command)
{
	g_autofree char *path = g_find_program_in_path(command);

	return path ? realpath(path, NULL) : NULL;
}

bool loadable_is_script(const char *path)
{
	struct elf_file file = {};
	int err = elf_file_open(&file, path);

	elf_file_close(&file);
	return err == -ENOEXEC;
}

/* The loader ignores LD_PRELOAD in a program that starts with more rights than its caller. */
static const char *privilege_of(const char *path)
{
	struct statvfs mount;
	struct stat file;

	if (stat(path, &file) || statvfs(path, &mount) || mount.f_flag & ST_NOSUID ||
	    prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
		return NULL;
	if (file.st_mode & S_ISUID && file.st_uid != getuid())
		return "is setuid";
	if (file.st_mode & S_ISGID && file.st_mode & S_IXGRP && file.st_gid != getgid())
		return "is setgid";
	if (getuid() && getxattr(path, "security.capability", NULL, 0) > 0)
		return "has file capabilities";
	return NULL;
}

static bool is_static(const struct elf_file *file)
{
	GElf_Phdr segment;
	GElf_Shdr header;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
		if (segment.p_type == PT_INTERP)
			return false;
	/* The loader has no interpreter either, and can be a command.  It versions its symbols. */
	return !elf_file_next(file, NULL, SHT_GNU_verdef, &header);
}

static int check_contents(const char *command, const struct elf_file *file)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(file->elf, &header))
		return 0;
	if (header.e_machine != OWN_MACHINE || header.e_ident[EI_CLASS] != ELFCLASS64)
		return fail(-ENOEXEC,
			    "cannot trace '%s': it is not a 64-bit program for this machine; "
			    "build it as one",
			    command);
	if (is_static(file))
		return fail(
			-ENOEXEC,
			"cannot trace '%s': it is statically linked, so it has no loader to load "
			"the tracer; link it without -static, or sample it with pfmon record -g",
			command);
	return 0;
}

int loadable_check(const char *command)
{
	g_autofree char *path = loadable_path(command);
	const char *privilege = path ? privilege_of(path) : NULL;
	struct elf_file file = {};
	int err = path ? elf_file_open(&file, path) : -ENOENT;

	if (privilege && err != -ENOEXEC)
		err = fail(-EPERM,
			   "cannot trace '%s': it %s, so the loader will not load the tracer; "
			   "trace a plain copy of it",
			   command, privilege);
	else
		err = err ? 0 : check_contents(command, &file);
	elf_file_close(&file);
	return err;
}
