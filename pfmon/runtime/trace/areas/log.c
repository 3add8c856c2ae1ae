// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "runtime/base/export.h"
#include "runtime/trace/areas/keys.h"
#include "runtime/trace/areas/log.h"
#include "runtime/trace/areas/statics.h"
#include "runtime/trace/heap/allocator.h"
#include "runtime/trace/heap/stack.h"
#include "runtime/trace/heap/steps.h"

#define LIBC_ALIGNMENT 16

/* Part of each key that is an address, since one module may take another's place. */
static uint8_t nr_modules;

/* Of the latest fork that this thread has made, or come from. */
static __thread uint64_t fork_id;

static void write_change(struct runtime_thread *thread, enum pmui_area_change change,
			 const struct pmui_area_record *fields, const char *path)
{
	size_t path_size = path ? strlen(path) + 1 : 0;
	struct pmui_area_record *record = runtime_reserve(thread, PMUI_RECORD_AREA, change,
							  roundup(sizeof(*record) + path_size, 8));

	if (!record)
		return;
	record->start = fields->start;
	record->length = fields->length;
	record->key = fields->key;
	if (path)
		memcpy(record->text, path, path_size);
	record->time_ns = runtime_now();
	runtime_commit(thread, &record->record);
}

/* There is room for a whole ring only when all has been read. */
static void introduce_process(struct runtime_thread *thread)
{
	static uint64_t introduced;

	if (__atomic_load_n(&introduced, __ATOMIC_ACQUIRE) == thread->log.generation)
		return;
	write_change(thread, PMUI_AREA_PROCESS, &(struct pmui_area_record){ .key = fork_id }, NULL);
	if (!fork_id && pmui_log_is_ours(&thread->log))
		pmui_ring_make_room(&thread->log.ring, thread->log.ring.size);
	__atomic_store_n(&introduced, thread->log.generation, __ATOMIC_RELEASE);
}

static void log_change(struct runtime_thread *thread, enum pmui_area_change change, uintptr_t start,
		       size_t length, uint64_t key, const char *path)
{
	introduce_process(thread);
	write_change(thread, change,
		     &(struct pmui_area_record){ .start = start, .length = length, .key = key },
		     path);
}

static bool are_keys_wanted(void)
{
	return trace_settings.flags & PLAN_AREA_KEYS;
}

/* mremap() needs the keys of mappings in any case.  A block's padding saves dividing a unit. */
static void set_keys(enum pmui_area_layer layer, uintptr_t start, size_t length, uint64_t key)
{
	if (layer != PMUI_LAYER_MAPPINGS && !are_keys_wanted())
		return;
	if (layer == PMUI_LAYER_BLOCKS && allocator.is_libcs)
		length = roundup(length, LIBC_ALIGNMENT);
	keys_set(layer, start, length, key);
	keys_announce(start, length);
}

static uint64_t address_key(enum pmui_key_kind kind, uint64_t serial, uintptr_t address)
{
	return pmui_key(kind, serial << PMUI_AREA_ADDRESS_BITS | address);
}

static bool is_template(uintptr_t instruction)
{
	return keys_get(PMUI_LAYER_MAPPINGS, instruction) == pmui_key(PMUI_KEY_TEMPLATE, 0);
}

/* Else all the vectors of one type would have one site. */
static uintptr_t find_site(struct runtime_thread *thread, uintptr_t caller)
{
	struct call_stack stack;
	uintptr_t site;

	stack_walk(thread, &stack, caller, false);
	site = stack.nr ? stack.instructions[stack.nr - 1] : 0;
	if (!is_template(site))
		return site;
	stack_walk(thread, &stack, caller, true);
	for (size_t i = 0; i < stack.nr; i++)
		if (steps_find(thread, stack.instructions[i]).owner == OWNER_PROGRAM &&
		    !is_template(stack.instructions[i]))
			return stack.instructions[i];
	return site;
}

uint64_t areas_site_key(struct runtime_thread *thread, enum pmui_key_kind kind, uintptr_t caller)
{
	return address_key(kind, __atomic_load_n(&nr_modules, __ATOMIC_RELAXED),
			   find_site(thread, caller));
}

void areas_log_set(struct runtime_thread *thread, const void *start, size_t length, uint64_t key,
		   const char *path)
{
	log_change(thread, PMUI_AREA_SET, (uintptr_t)start, length, key, path);
	set_keys(pmui_key_layer(key), (uintptr_t)start, length, key);
}

void areas_log_clear(struct runtime_thread *thread, enum pmui_area_layer layer, const void *start,
		     size_t length)
{
	log_change(thread, PMUI_AREA_CLEAR, (uintptr_t)start, length, layer, NULL);
	keys_set(PMUI_LAYER_NAMES, (uintptr_t)start, length, 0);
	set_keys(layer, (uintptr_t)start, length, 0);
}

void areas_log_module(struct runtime_thread *thread, const struct module *module, bool is_program)
{
	uint8_t serial = __atomic_add_fetch(&nr_modules, 1, __ATOMIC_RELAXED);
	uint64_t key = address_key(PMUI_KEY_STATIC, serial, 0);
	int saved_errno = errno;

	log_change(thread, PMUI_AREA_MODULE, module->start, module->size, key, NULL);
	keys_set(PMUI_LAYER_MAPPINGS, module->start, module->size, key | module->start);
	if (are_keys_wanted() || !heap_is_language_library(basename(module->name)))
		statics_set_keys(module, is_program ? "/proc/self/exe" : module->name,
				 are_keys_wanted() ? key : 0);
	keys_announce(module->start, module->size);
	errno = saved_errno;
}

void areas_log_fork(struct runtime_thread *thread)
{
	introduce_process(thread);
	fork_id = runtime_now() ^ (uint64_t)gettid() << 42;
	log_change(thread, PMUI_AREA_FORK, 0, 0, fork_id, NULL);
}

void areas_log_birth(struct runtime_thread *thread)
{
	introduce_process(thread);
}

/* libpmu has told the collector itself.  It looks for this by PMUI_AREA_NAMED_HOOK. */
EXPORT pmui_area_named pfmon_area_named;

void pfmon_area_named(uintptr_t start, size_t length, uint64_t key)
{
	struct runtime_thread *thread = are_keys_wanted() ? runtime_enter() : NULL;

	if (!thread)
		return;
	set_keys(PMUI_LAYER_NAMES, start, length, key);
	runtime_leave(thread);
}
