// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "view/traced/values.h"

void values_add(struct valued_stack *stack, const struct pmu_record *record, bool with_address)
{
	uint64_t name = record->fields[PMU_ARGUMENT_NAME];
	uint64_t address = record->fields[PMU_ARGUMENT_ADDRESS];

	if (stack->values)
		g_string_append(stack->values, ", ");
	else
		stack->values = g_string_new(NULL);
	if (name) {
		g_string_append(stack->values,
				part_name(stack->stack.track->thread->part, name)->text);
		g_string_append_c(stack->values, '=');
	}
	g_string_append(stack->values, record->texts[0]);
	if (address && with_address)
		g_string_append_printf(stack->values, " @0x%" PRIx64, address);
}

char *values_take(struct valued_stack *stack)
{
	return stack->values ? g_string_free(g_steal_pointer(&stack->values), false) : NULL;
}

void values_clear(void *stack)
{
	g_free(values_take(stack));
}
