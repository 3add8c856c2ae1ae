// SPDX-License-Identifier: MIT
/* The program's backtrace(), without the return stubs that an unwinder finds between its frames. */
#include <dlfcn.h>
#include <execinfo.h>

#include "runtime/base/export.h"
#include "runtime/trace/returns.h"

/* Up to this, there is room for a stub after each frame.  A longer one may come out cut. */
#define MAX_COPIED 256

static __typeof__(backtrace) *real_backtrace;

/* So that a signal handler need not. */
__attribute__((constructor)) static void find_backtrace(void)
{
	real_backtrace = dlsym(RTLD_NEXT, "backtrace");
}

EXPORT int backtrace(void **array, int size)
{
	bool is_copied = size > 0 && size <= MAX_COPIED;
	int room = is_copied ? 2 * size + 3 : size, nr_found, nr = 0;
	void *copy[is_copied ? room : 1], **found = is_copied ? copy : array;

	if (!real_backtrace)
		find_backtrace();
	nr_found = real_backtrace(found, room);
	if (nr_found <= 0)
		return 0;
	/* The first that is no stub is this function's. */
	for (int i = is_return_stub((uintptr_t)found[0]) + 1; i < nr_found && nr < size; i++)
		if (!is_return_stub((uintptr_t)found[i]))
			array[nr++] = found[i];
	return nr;
}
