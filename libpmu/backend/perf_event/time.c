// SPDX-License-Identifier: MIT
#include "backend/perf_event/time.h"

void pmui_perf_split_time(uint64_t enabled_ns, const uint64_t *running_ns, uint64_t *on_type_ns,
			  size_t nr)
{
	uint64_t total = 0;
	size_t idle = nr;

	for (size_t i = 0; i < nr; i++) {
		on_type_ns[i] = running_ns[i];
		total += running_ns[i];
		if (!running_ns[i])
			idle = i;
	}
	if (total >= enabled_ns)
		return;

	/* The rest may have passed on a type that never counted, and then must not be scaled up. */
	if (idle < nr) {
		on_type_ns[idle] = enabled_ns - total;
		return;
	}
	/* Rounding up keeps the smallest gap visible. */
	for (size_t i = 0; i < nr; i++)
		on_type_ns[i] = ((unsigned __int128)running_ns[i] * enabled_ns + total - 1) / total;
}
