// SPDX-License-Identifier: MIT
#include <errno.h>

#include "base/message.h"
#include "view/mem/units.h"

const struct unit units[NR_PROBE_KINDS] = {
	[PMU_PROBE_EXACT] = { "exact", "accesses" },
	[PMU_PROBE_HARDWARE] = { "hardware", "sampled accesses", .is_sampled = true },
	[PMU_PROBE_BURSTS] = { "bursts", "accesses sampled by time", .is_sampled = true },
	[PMU_PROBE_FIRST_TOUCH] = { "first-touch", "pages first touched", .counts_pages = true },
	[PMU_PROBE_WORKING_SET] = { "working-set", "pages in use, summed over intervals",
				    .counts_pages = true, .is_coarse = true },
};

int unit_check_source(const char *source)
{
	g_autoptr(GString) known = g_string_new(NULL);

	for (int kind = 0; kind < NR_PROBE_KINDS; kind++) {
		if (g_str_equal(units[kind].source, source))
			return 0;
		g_string_append_printf(known, "%s%s", kind ? ", " : "", units[kind].source);
	}
	return fail(-EINVAL, "unknown source '%s'; choose from %s", source, known->str);
}
