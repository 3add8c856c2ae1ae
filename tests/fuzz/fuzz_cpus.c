// SPDX-License-Identifier: MIT
/* Any list of CPUs is refused with a reason, or is printed as one that means the same. */
#include <assert.h>
#include <glib.h>

#include <pmu/pmu.h>

#include "base/cpus.h"
#include "fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = input_text(data, size);
	struct pmui_cpus cpus, again;
	char *list;
	int err;

	if (pmui_cpus_parse(&cpus, text)) {
		assert(strstr(pmu_error_message(), "CPU"));
		return 0;
	}
	list = pmui_cpus_format(&cpus);
	err = pmui_cpus_parse(&again, list);
	assert(!err && !memcmp(&cpus, &again, sizeof(cpus)));
	assert(strlen(list) <= strlen(text));
	free(list);
	return 0;
}
