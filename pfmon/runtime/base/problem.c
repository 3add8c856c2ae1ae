// SPDX-License-Identifier: MIT
#include "runtime/base/problem.h"
#include "runtime/base/thread.h"

void pfmon_problem(const char *text)
{
	struct runtime_thread *thread = runtime_enter();

	if (!thread)
		return;
	runtime_problem(thread, "%s", text);
	runtime_leave(thread);
}
