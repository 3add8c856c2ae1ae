// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <sys/mman.h>

#include "runtime/trace/room.h"

#ifdef __aarch64__
#define REACH (UINT64_C(1) << 27)
#else
#define REACH (UINT64_C(1) << 30) /* half of it, since stubs also reach for the module's data */
#endif

/* A multiple of any page size. */
#define STEP (UINT64_C(1) << 18)

static bool is_within_reach(const struct module *module, uintptr_t room, size_t size)
{
	return (room < module->code_start ? module->code_end - room :
					    room + size - module->code_start) < REACH;
}

/* The kernel takes @hint if it is free, and otherwise its own choice may do as well. */
static void *try_at(const struct module *module, uintptr_t hint, size_t size)
{
	void *room = mmap((void *)hint, size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (room == MAP_FAILED)
		return NULL;
	if (is_within_reach(module, (uintptr_t)room, size))
		return room;
	munmap(room, size);
	return NULL;
}

static void *search_down_from(const struct module *module, uintptr_t end, size_t size)
{
	void *room = NULL;

	for (uintptr_t hint = (end - size) & -STEP;
	     !room && hint && hint < end && is_within_reach(module, hint, size); hint -= STEP)
		room = try_at(module, hint, size);
	return room;
}

/* Above a program lies its heap, so there the farthest place is the best. */
void *room_map(const struct module *module, size_t size)
{
	return search_down_from(module, module->start, size) ?:
		       search_down_from(module, module->code_start + REACH - STEP, size);
}
