// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/trace/apply.h"
#include "runtime/trace/ask.h"
#include "runtime/trace/entry.h"
#include "runtime/trace/room.h"
#include "runtime/trace/trap.h"

static int protection_of(const ElfW(Phdr) * segment)
{
	return PROT_EXEC | (segment->p_flags & PF_R ? PROT_READ : 0) |
	       (segment->p_flags & PF_W ? PROT_WRITE : 0);
}

/* The code stays executable all along, since mprotect() itself may be part of it. */
static int protect_code(const struct module *module, int extra)
{
	for (size_t i = 0; i < module->nr_segments; i++) {
		const ElfW(Phdr) *segment = &module->segments[i];
		uintptr_t start = module->bias + segment->p_vaddr;
		uintptr_t page = start & -(uintptr_t)getpagesize();

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
		    mprotect((void *)page, start + segment->p_memsz - page,
			     protection_of(segment) | extra))
			return -errno;
	}
	return 0;
}

static char *target_of(const struct plan_site *site)
{
	return (char *)site->address + site->offset;
}

/* Byte by byte, since it may be memcpy() that is half written. */
static void write_site(struct module *module, const struct plan_site *site)
{
	volatile char *target = target_of(site);

	for (size_t i = 0; i < site->size; i++) {
		if (!module->witness)
			module->unpatched[i] = target[i];
		target[i] = (char)site->bytes[i];
	}
	if (!module->witness)
		__atomic_store_n(&module->witness, site, __ATOMIC_RELEASE);
	__builtin___clear_cache(target_of(site), target_of(site) + site->size);
}

static bool changes_code(const struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sites; i++)
		if (plan->sites[i].size)
			return true;
	return false;
}

static int write_sites(struct runtime_thread *thread, struct module *module)
{
	const struct plan *plan = module->plan;
	int err = protect_code(module, PROT_WRITE);
	size_t nr_untrapped = 0;

	if (err)
		return err;
	for (const struct plan_site *site = plan->sites; site < plan->sites + plan->nr_sites;
	     site++) {
		if (site->is_trap &&
		    trap_add((uintptr_t)target_of(site), (uintptr_t)plan + site->stub)) {
			nr_untrapped++;
		} else if (site->size) {
			write_site(module, site);
		}
	}
	if (nr_untrapped)
		runtime_problem(thread,
				"%zu functions of %s are left out after all: they need traps, and "
				"a thread may have blocked SIGTRAP",
				nr_untrapped, module->name);
	return protect_code(module, 0);
}

static int fetch_plan(struct runtime_thread *thread, const struct plan_request *request)
{
	char *room = (char *)request->room;
	struct plan_answer answer;
	int err = ask_collector(thread, request, &answer);

	if (err)
		return err;
	if (mprotect(room, request->room_size, PROT_READ | PROT_EXEC))
		return -errno;
	__builtin___clear_cache(room, room + answer.size);
	return 0;
}

/* The hooks must be able to find the plan before any function can reach them. */
static int carry_out(struct runtime_thread *thread, struct module *module, const struct plan *plan)
{
	__atomic_store_n(&module->plan, plan, __ATOMIC_RELEASE);
	return changes_code(plan) ? write_sites(thread, module) : 0;
}

int apply_plan(struct runtime_thread *thread, struct module *module, uint32_t request_flags)
{
	struct plan_request request = { module->bias, module->code_start,
					.hook = (uintptr_t)trace_entry, .flags = request_flags };
	struct plan_answer answer;
	int err = ask_collector(thread, &request, &answer);
	void *room;

	if (err || !answer.size)
		return err;
	room = room_map(module, answer.size);
	if (!room)
		return -ENOMEM;
	request.room = (uintptr_t)room;
	request.room_size = module->room_size = answer.size;
	err = fetch_plan(thread, &request);
	if (!err)
		return carry_out(thread, module, room);
	munmap(room, request.room_size);
	return err;
}

bool apply_still_holds(const struct module *module)
{
	const struct plan_site *site = __atomic_load_n(&module->witness, __ATOMIC_ACQUIRE);

	return !site || memcmp(target_of(site), module->unpatched, site->size) != 0;
}

void apply_forget(struct module *module)
{
	const struct plan *plan = __atomic_exchange_n(&module->plan, NULL, __ATOMIC_ACQ_REL);

	if (!plan)
		return;
	trap_forget(module->code_start, module->code_end);
	munmap((void *)plan, module->room_size);
}
