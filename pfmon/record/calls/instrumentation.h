/* SPDX-License-Identifier: MIT */
/* Which of a module's functions were built with -finstrument-functions. */
#ifndef PFMON_RECORD_CALLS_INSTRUMENTATION_H
#define PFMON_RECORD_CALLS_INSTRUMENTATION_H

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/elf/symtab.h"

struct instrumentation {
	Elf *elf;      /* NULL if the module has none */
	uint64_t hook; /* the PLT's entry for __cyg_profile_func_enter(), or 0 */
};

void instrumentation_find(struct instrumentation *instrumentation, const struct elf_file *file,
			  const struct symtab *symtab);

/* Whether @function calls the hook.  Without a PLT, all are taken to. */
bool instrumentation_covers(const struct instrumentation *instrumentation,
			    const struct symbol *function);

#endif /* PFMON_RECORD_CALLS_INSTRUMENTATION_H */
