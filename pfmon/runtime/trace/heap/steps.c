// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <link.h>

#include "protocol/heap.h"
#include "base/hash.h"
#include "runtime/trace/heap/log.h"
#include "runtime/trace/heap/steps.h"

#define MAX_MODULES 1024

struct steps steps;

/* Those that the collector has seen. */
static const struct link_map *modules[MAX_MODULES];

static void forget_steps(void)
{
	__atomic_add_fetch(&steps.epoch, hash_scramble(1), __ATOMIC_SEQ_CST);
}

static bool replace_module(const void *old, const struct link_map *new)
{
	for (size_t i = 0; i < MAX_MODULES; i++) {
		const struct link_map *found = __atomic_load_n(&modules[i], __ATOMIC_ACQUIRE);

		if (found == old && __atomic_compare_exchange_n(&modules[i], &found, new, false,
								__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return true;
	}
	return false;
}

/* The loader's lock keeps other code from taking a module's place until this is over. */
void steps_hear_loader(const void *block)
{
	while (replace_module(block, NULL))
		forget_steps();
}

/* False if its unloading would go unnoticed. */
static bool introduce(struct runtime_thread *thread, const struct link_map *module)
{
	if (replace_module(module, module))
		return true;
	heap_log_code(thread);
	return replace_module(NULL, module);
}

static enum step_owner owner_of(const struct link_map *module)
{
	if (module->l_ld == _DYNAMIC)
		return OWNER_TRACER;
	return heap_is_language_library(basename(module->l_name)) ? OWNER_LANGUAGE : OWNER_PROGRAM;
}

enum step_owner steps_owner(uintptr_t instruction)
{
	struct dl_find_object found;

	return _dl_find_object((void *)instruction, &found) ? OWNER_PROGRAM :
							      owner_of(found.dlfo_link_map);
}

union step steps_learn(struct runtime_thread *thread, uintptr_t instruction)
{
	struct known_step *known = steps_slot(instruction);
	struct dl_find_object found;
	union step step;

	if (_dl_find_object((void *)instruction, &found))
		return (union step){ .kind = STEP_UNKNOWN };
	step = cfi_step(found.dlfo_eh_frame, instruction);
	/* The loader's entry, which calls the libraries' constructors, has no table. */
	if (step.kind == STEP_UNKNOWN && heap_is_loader(basename(found.dlfo_link_map->l_name)))
		step.kind = STEP_OUTERMOST;
	step.owner = owner_of(found.dlfo_link_map);
	if (step.owner == OWNER_TRACER || introduce(thread, found.dlfo_link_map)) {
		__atomic_store_n(&known->bits, step.bits, __ATOMIC_RELAXED);
		__atomic_store_n(&known->check, steps_check(instruction, step.bits),
				 __ATOMIC_RELEASE);
	}
	return step;
}
