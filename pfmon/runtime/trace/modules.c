// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

#include "runtime/base/export.h"
#include "runtime/trace/apply.h"
#include "runtime/trace/areas/log.h"
#include "runtime/trace/modules.h"
#include "runtime/trace/settings.h"

#define MAX_MODULES 4096

/* Slots are taken and freed within dl_iterate_phdr(), whose lock serves for them too. */
static struct module modules[MAX_MODULES];
static size_t nr_slots;

extern const char own_header[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));

struct scan {
	size_t nr_passed;  /* of the loader's list */
	size_t nr_to_pass; /* that an earlier walk has dealt with */
	unsigned long long nr_unloads;
	struct module *found; /* a new one */
};

static bool holds(const struct module *module, uintptr_t address)
{
	return address - module->start < __atomic_load_n(&module->size, __ATOMIC_ACQUIRE);
}

const struct plan *modules_plan_at(uintptr_t address)
{
	size_t nr = __atomic_load_n(&nr_slots, __ATOMIC_ACQUIRE);

	for (size_t i = 0; i < nr; i++)
		if (holds(&modules[i], address))
			return __atomic_load_n(&modules[i].plan, __ATOMIC_ACQUIRE);
	return NULL;
}

const struct plan_function *modules_function_at(uintptr_t address)
{
	const struct plan *plan = modules_plan_at(address);
	size_t low = 0, high = plan ? plan->nr_sites : 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct plan_site *site = &plan->sites[middle];

		if (address == site->address || address == site->address + site->offset)
			return (const void *)((const char *)plan + site->function);
		if (address < site->address)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}

/* The loader and the vDSO run where no hook can, and this library is the hooks. */
static bool is_off_limits(const struct module *module)
{
	return !module->code_start || holds(module, (uintptr_t)own_header) ||
	       holds(module, _r_debug.r_brk) || holds(module, getauxval(AT_SYSINFO_EHDR));
}

static bool overlap(const struct module *a, const struct module *b)
{
	return a->size && a->start < b->start + b->size && b->start < a->start + a->size;
}

static void free_slot(struct module *slot)
{
	__atomic_store_n(&slot->size, 0, __ATOMIC_RELEASE);
	apply_forget(slot);
}

/* Frees the slot of any other module that used to be there. */
static struct module *find_slot(const struct module *module)
{
	for (struct module *slot = modules; slot < modules + nr_slots; slot++) {
		if (!overlap(slot, module))
			continue;
		if (slot->start == module->start && slot->fingerprint == module->fingerprint &&
		    apply_still_holds(slot))
			return slot;
		free_slot(slot);
	}
	return NULL;
}

static struct module *take_slot(struct module module)
{
	struct module *slot = modules;
	size_t size = module.size;

	while (slot < modules + nr_slots && slot->size)
		slot++;
	if (slot == modules + MAX_MODULES)
		return NULL;
	module.size = 0;
	*slot = module;
	__atomic_store_n(&slot->size, size, __ATOMIC_RELEASE);
	if (slot == modules + nr_slots)
		__atomic_store_n(&nr_slots, nr_slots + 1, __ATOMIC_RELEASE);
	return slot;
}

/* Stops at a new module, so that the lock is not held while the collector thinks. */
static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
	struct scan *scan = data;
	struct module module;

	if (info->dlpi_subs != scan->nr_unloads)
		scan->nr_to_pass = 0;
	scan->nr_unloads = info->dlpi_subs;
	if (scan->nr_passed++ < scan->nr_to_pass)
		return 0;
	module_describe(&module, info);
	if (is_off_limits(&module) || find_slot(&module))
		return 0;
	scan->found = take_slot(module);
	return 1;
}

static bool find_new_module(struct scan *scan)
{
	scan->nr_to_pass = scan->nr_passed;
	scan->nr_passed = 0;
	return dl_iterate_phdr(visit, scan);
}

static void plan_new_modules(struct runtime_thread *thread, uint32_t flags)
{
	struct scan scan = { 0 };

	for (flags |= PLAN_IS_FIRST; find_new_module(&scan); flags &= ~PLAN_IS_FIRST) {
		bool is_program = scan.nr_passed == 1;
		int err;

		if (!scan.found) {
			runtime_problem(thread, "only %d libraries can be traced", MAX_MODULES);
			return;
		}
		if (areas_are_logged())
			areas_log_module(thread, scan.found, is_program);
		err = apply_plan(thread, scan.found, flags | (is_program ? PLAN_IS_PROGRAM : 0));
		if (err && err != -EPIPE)
			runtime_problem(thread, "%s is not traced: cannot patch its code: %s",
					scan.found->name, strerrordesc_np(-err));
	}
}

static void scan_modules(uint32_t flags)
{
	int saved_errno = errno, state;
	struct runtime_thread *thread;

	settings_read();
	thread = trace_settings.flags ? runtime_enter() : NULL;
	if (!thread)
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	plan_new_modules(thread, flags);
	pthread_setcancelstate(state, NULL);
	errno = saved_errno;
	runtime_leave(thread);
}

/*
 * The start files make every module call the profiler's __gmon_start__(), if there is one,
 * before its constructors.  So a library is patched before any of it runs, and dlopen() needs
 * no wrapper, which would change whose RUNPATH it searches.
 */
EXPORT void modules_hear_of_load(void) __asm__("__gmon_start__");

__attribute__((constructor)) void modules_hear_of_load(void)
{
	scan_modules(0);
}

/* A library that was linked without the start files must at least be owned up to. */
static __attribute__((destructor)) void find_missed_modules(void)
{
	scan_modules(PLAN_IS_LATE);
}
