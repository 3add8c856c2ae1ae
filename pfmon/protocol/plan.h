/* SPDX-License-Identifier: MIT */
/*
 * How the collector tells the tracer what to do to a module.
 *
 * The tracer asks twice.  With no room, it learns how much the plan may take.  It then
 * finds that much within a jump's reach of the module, and asks for the plan itself, which
 * it copies there.  So a plan holds its own stubs, and is readable and executable.
 */
#ifndef PFMON_PROTOCOL_PLAN_H
#define PFMON_PROTOCOL_PLAN_H

#include <stdint.h>

#include "protocol/fetch.h"

/* What holds for the whole run, in hexadecimal: the fields of struct plan_settings. */
#define PLAN_VARIABLE "PFMON_TRACE"
#define PLAN_FORMAT   "%x:%x"

enum plan_setting {
	PLAN_CALLS = 1 << 0,
	PLAN_HEAP = 1 << 1,	   /* log allocations and frees */
	PLAN_HEAP_STACKS = 1 << 2, /* with whole stacks */
	PLAN_INSTANCES = 1 << 3,   /* so frees matter, even without PLAN_HEAP */
	PLAN_AREAS = 1 << 4,	   /* log what memory belongs to which area */
	PLAN_AREA_KEYS = 1 << 5,   /* and keep that map in the process too */
	PLAN_FAREWELLS = 1 << 7,   /* wait for the collector before memory goes */
};

struct plan_settings {
	uint32_t flags;
	uint32_t max_depth; /* 0 for no limit */
};

enum plan_request_flag {
	PLAN_IS_PROGRAM = 1 << 0,  /* and no library.  It is the first to be asked about */
	PLAN_IS_LATE = 1 << 1,	   /* it was only found at the exit, and wants no plan */
	PLAN_IS_FIRST = 1 << 2,	   /* of the modules that have just been loaded */
	PLAN_IS_FAREWELL = 1 << 3, /* instead, @room_size bytes at @code are about to go */
};

#define PLAN_EVERYTHING UINT64_MAX /* as that size */

struct plan_request {
	uint64_t bias;
	uint64_t code; /* an address in its code */
	uint64_t room; /* 0 the first time */
	uint64_t room_size;
	uint64_t hook; /* what a stub calls: trace_entry() */
	uint32_t flags;
	uint32_t reserved;
};

/* The second answer comes with a file that holds the plan. */
struct plan_answer {
	uint64_t size; /* 0 if there is nothing to do */
};

enum plan_engine {
	PLAN_PATCHED,	   /* its entry jumps to its stub */
	PLAN_TRAPPED,	   /* its entry traps, and the handler goes on to its stub */
	PLAN_INSTRUMENTED, /* it has no stub: it calls __cyg_profile_func_enter() */
};

/*
 * A function's stub follows this at once.  It calls the hook in PLAN_LEAD_IN_SIZE bytes,
 * and then does what the function's first instructions did.
 *
 * x86-64:  call *hook(%rip)
 * arm64:   stp x16, x30, [sp, #-16]!;  ldr x16, hook;  blr x16;  ldp x16, x30, [sp], #16
 *
 * So the hook's own return address lies PLAN_HOOK_RETURN bytes past the end of this.
 */
struct plan_function {
	uint32_t id;	 /* from 1; the same in all processes */
	int32_t fetches; /* from the start of this: those for the entry, then those for the return */
	uint8_t nr_entry_fetches;
	uint8_t nr_return_fetches;
	uint8_t engine;
	uint8_t is_system; /* it is of a library that the tracer itself calls */
	uint32_t instance; /* enum instance_kind */
};

#ifdef __aarch64__
#define PLAN_LEAD_IN_SIZE 16
#define PLAN_HOOK_RETURN  12
#else
#define PLAN_LEAD_IN_SIZE 6
#define PLAN_HOOK_RETURN  6
#endif

#define PLAN_MAX_PATCH 5

struct plan_site {
	uint64_t address;  /* of the function, in the process */
	uint32_t function; /* from the start of the plan */
	uint32_t stub;	   /* likewise: where the patch or the trap leads */
	uint8_t is_trap;
	uint8_t offset; /* from @address to where @bytes go */
	uint8_t size;
	uint8_t bytes[PLAN_MAX_PATCH];
};

struct plan {
	uint64_t hook;
	uint32_t nr_sites;
	uint32_t classes; /* from the start of the plan: what instances need of the module; or 0 */
	struct plan_site sites[]; /* in order of address */
};

static inline const struct fetch *plan_fetches(const struct plan_function *function)
{
	return (const struct fetch *)((const char *)function + function->fetches);
}

#endif /* PFMON_PROTOCOL_PLAN_H */
