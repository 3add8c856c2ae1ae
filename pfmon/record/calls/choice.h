/* SPDX-License-Identifier: MIT */
/* The functions that are traced in one module, and by which engine. */
#ifndef PFMON_RECORD_CALLS_CHOICE_H
#define PFMON_RECORD_CALLS_CHOICE_H

#include "debuginfo/elf/elf_file.h"
#include "patch/patch.h"
#include "record/calls/functions.h"
#include "select/selection.h"

enum engine {
	ENGINE_PATCHABLE,
	ENGINE_INSTRUMENTED,
	ENGINE_PATCH,
	ENGINE_TRAP,
	NR_ENGINES
};

struct chosen {
	struct traced_function *function;
	enum engine engine;
	bool has_site; /* an instrumented function needs one only for its arguments */
	struct patch_site site;
};

struct module_choice {
	GArray *chosen; /* in order of address */
	size_t nr_by_engine[NR_ENGINES];
	size_t nr_left_out;
	char *dwarf_problem; /* why it has no signatures, if they were looked for */
	bool has_no_patcher; /* pfmon was built without Capstone */

	struct elf_file file; /* holds the bytes that @patcher reads */
	struct patcher *patcher;
};

/* Adds the functions to @calls, and records those that are left out.  NULL if none is wanted. */
struct module_choice *choice_make(struct calls *calls, struct traced_module *module,
				  struct selection *selection);
void choice_free(struct module_choice *choice);

void traced_function_free(void *data);

#endif /* PFMON_RECORD_CALLS_CHOICE_H */
