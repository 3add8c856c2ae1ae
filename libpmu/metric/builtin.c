// SPDX-License-Identifier: MIT
/* The files in groups/, compiled in so that the library needs nothing installed. */
#include "metric/group.h"

/* clang-format off */
#define EMBED(name)								\
	__asm__(".pushsection .rodata\n"					\
		".globl pmui_group_text_" #name "\n"				\
		".hidden pmui_group_text_" #name "\n"				\
		"pmui_group_text_" #name ":\n"					\
		".incbin \"libpmu/metric/groups/" #name PMUI_GROUP_EXTENSION "\"\n" \
		".byte 0\n"							\
		".popsection");							\
	extern const char pmui_group_text_##name[] __attribute__((visibility("hidden")));
#define ENTRY(name) { #name, "built-in " #name PMUI_GROUP_EXTENSION, pmui_group_text_##name },

#define GROUPS(each) each(ipc) each(branches) each(caches) each(tlb) each(stalls)

GROUPS(EMBED)

const struct pmui_group pmui_builtin_groups[] = { GROUPS(ENTRY) { 0 } };
/* clang-format on */

/* The first definition of each has generic events only. */
static const char *const default_names[] = {
	"ipc",
	"branch-miss-rate",
	"cache-miss-rate",
	"l1d-miss-rate",
	"llc-miss-rate",
	"dtlb-miss-rate",
	NULL,
};

int pmui_metrics_load_defaults(struct pmui_metrics *metrics)
{
	const struct pmui_selection defaults = { default_names, .skips_alternatives = true };
	int err = 0;

	for (const struct pmui_group *group = pmui_builtin_groups; !err && group->name; group++)
		err = pmui_group_add(metrics, group, &defaults);
	return err;
}
