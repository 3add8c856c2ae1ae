// SPDX-License-Identifier: MIT
#include "protocol/heap.h"
#include "view/heap_site.h"

static bool is_allocating_for_caller(const struct location *location)
{
	return heap_is_language_library(location->module->name) ||
	       g_str_has_prefix(location->function->name, "operator new");
}

static const struct stack *first_outside(const struct stack *stack)
{
	for (int i = 0; i < HEAP_MAX_FRAMES && stack->caller; i++, stack = stack->caller)
		if (!is_allocating_for_caller(stack->location))
			break;
	return stack;
}

/* At a clean exit libc names its blocks itself.  These are known without that. */
bool heap_is_runtimes(const struct stack *stack)
{
	const struct stack *outside = first_outside(stack);
	const char *name = stack->location->function->name;

	if ((strstr(name, "_IO_") && g_str_has_suffix(name, "file_doallocate")) ||
	    g_str_equal(name, "_GLOBAL__sub_I_eh_alloc.cc"))
		return true;
	for (; stack != outside->caller; stack = stack->caller)
		if (heap_is_loader(stack->location->module->name))
			return true;
	return false;
}

const struct location *heap_site(const struct stack *stack)
{
	return (heap_is_runtimes(stack) ? stack : first_outside(stack))->location;
}
