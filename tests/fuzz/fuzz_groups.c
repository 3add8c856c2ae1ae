// SPDX-License-Identifier: MIT
/* Any file of groups is refused or can be used, and any text can be a function's name. */
#include <assert.h>
#include <glib.h>

#include "fuzz/fuzzer.h"
#include "select/selection.h"

static void ask(struct selection *selection, const char *symbol, bool is_program)
{
	const struct candidate candidate = { { "/lib/libgeo.so.1", is_program }, .symbol = symbol };

	if (selection_chooses(selection, &candidate))
		assert(selection_covers(selection, &candidate.module));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct selection_request request = { .groups = (const char *[]){ "a", NULL },
						   .group_file = "/proc/self/fd/0" };
	g_autofree char *text = input_text(data, size);
	struct selection *selection;

	feed_stdin(data, size);
	if (selection_new(&selection, &request))
		return 0;
	ask(selection, "main", true);
	ask(selection, "_ZN4ListIN3geo4MeshEEC1Ev", false);
	/* The demangler is not ours to test. */
	if (!g_str_has_prefix(text, "_Z"))
		ask(selection, text, true);
	g_strfreev(selection_explain_misses(selection));
	selection_free(selection);
	return 0;
}
