// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "base/hash.h"
#include "runtime/trace/signals.h"
#include "runtime/trace/trap.h"

#if defined(__x86_64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define PAST_TRAP	    1
#elif defined(__aarch64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define PAST_TRAP	    0
#endif

#define FIRST_TABLE_BITS 7

struct trap {
	uintptr_t address; /* set last, and never changed */
	uintptr_t stub;	   /* 0 once it is forgotten */
};

/* Open addressing, at most half full.  The handler takes no lock, so none is ever unmapped. */
struct table {
	unsigned int bits;
	size_t nr_used;
	struct trap traps[];
};

static struct table *current;

static size_t capacity(const struct table *table)
{
	return (size_t)1 << table->bits;
}

/* The slot of @address, or the empty one where it belongs. */
static struct trap *find(struct table *table, uintptr_t address)
{
	size_t i = hash_index(address, table->bits);

	for (;; i = (i + 1) % capacity(table)) {
		uintptr_t held = __atomic_load_n(&table->traps[i].address, __ATOMIC_ACQUIRE);

		if (!held || held == address)
			return &table->traps[i];
	}
}

static void insert(struct table *table, uintptr_t address, uintptr_t stub)
{
	struct trap *trap = find(table, address);

	table->nr_used += !trap->address;
	__atomic_store_n(&trap->stub, stub, __ATOMIC_RELAXED);
	__atomic_store_n(&trap->address, address, __ATOMIC_RELEASE);
}

static int grow(void)
{
	unsigned int bits = current ? current->bits + 1 : FIRST_TABLE_BITS;
	struct table *table = mmap(NULL, sizeof(*table) + (sizeof(struct trap) << bits),
				   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (table == MAP_FAILED)
		return -errno;
	table->bits = bits;
	for (size_t i = 0; current && i < capacity(current); i++)
		if (current->traps[i].stub)
			insert(table, current->traps[i].address, current->traps[i].stub);
	__atomic_store_n(&current, table, __ATOMIC_RELEASE);
	return 0;
}

static uintptr_t stub_for(uintptr_t address)
{
	struct trap *trap = find(__atomic_load_n(&current, __ATOMIC_ACQUIRE), address);

	/* An empty slot may be being filled for another. */
	if (__atomic_load_n(&trap->address, __ATOMIC_ACQUIRE) != address)
		return 0;
	return __atomic_load_n(&trap->stub, __ATOMIC_RELAXED);
}

static void handle_trap(int signal, siginfo_t *info, void *interrupted)
{
	ucontext_t *context = interrupted;
	uintptr_t stub = signals_is_fault(info) ? stub_for(CONTEXT_PC(context) - PAST_TRAP) : 0;

	if (stub)
		CONTEXT_PC(context) = stub;
	else
		signals_pass_on(info, context);
}

int trap_add(uintptr_t address, uintptr_t stub)
{
	int err = !current || current->nr_used >= capacity(current) / 2 ? grow() : 0;

	if (!err)
		err = signals_take_trap(handle_trap);
	if (!err)
		insert(current, address, stub);
	return err;
}

void trap_forget(uintptr_t start, uintptr_t end)
{
	for (size_t i = 0; current && i < capacity(current); i++)
		if (current->traps[i].address >= start && current->traps[i].address < end)
			__atomic_store_n(&current->traps[i].stub, 0, __ATOMIC_RELAXED);
}
