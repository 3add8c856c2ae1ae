// SPDX-License-Identifier: MIT
/* The C library's functions would change registers that the hooks do not save, and errno. */
#include <elf.h>
#include <errno.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>

#include "runtime/trace/fetch.h"
#include "runtime/trace/system_call.h"

/* The smallest that there is.  A string may end just before one that is not mapped. */
#define PAGE_SIZE     UINT64_C(4096)
/* One system call mostly serves for an object's vtable pointer, its members and a short name. */
#define WINDOW_SIZE   256
#define MAX_CONSTANTS 4

typedef uint16_t __attribute__((aligned(1), may_alias)) loose_u16;
typedef uint64_t __attribute__((aligned(1), may_alias)) loose_u64;

struct range {
	uint64_t start;
	uint64_t size;
};

struct run {
	const struct fetch_registers *registers;
	uint8_t *results;
	uint16_t starts[FETCH_MAX_COUNT]; /* of each result so far */
	size_t nr;
	long tid;		 /* or 0, so far */
	struct range tried_page; /* it was readable */
	struct range in_window;
	uint8_t window[WINDOW_SIZE];
};

/* The program's literals and vtables.  Unlike a library's, they are there for good. */
static struct range constants[MAX_CONSTANTS];
static size_t nr_constants;

static __attribute__((constructor)) void find_constants(void)
{
	const Elf64_Phdr *segments = (const Elf64_Phdr *)getauxval(AT_PHDR);
	size_t nr = getauxval(AT_PHNUM);

	if (!nr || segments[0].p_type != PT_PHDR)
		return;
	for (size_t i = 0; i < nr && nr_constants < MAX_CONSTANTS; i++) {
		const Elf64_Phdr *segment = &segments[i];
		uint64_t start = (uintptr_t)segments - segments[0].p_vaddr + segment->p_vaddr;

		if (segment->p_type == PT_GNU_RELRO ||
		    (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R))
			constants[nr_constants++] = (struct range){ start, segment->p_filesz };
	}
}

static size_t min(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* These return how many bytes they have written, or FETCH_FAILED. */
static size_t copy(uint8_t *to, const void *from, size_t size, size_t available)
{
	const volatile uint8_t *bytes = from; /* or the loop would become memcpy() */

	if (size > available)
		return FETCH_FAILED;
	for (size_t i = 0; i < size; i++)
		to[i] = bytes[i];
	return size;
}

/* Unlike a store, this cannot raise an exception when the register is empty. */
static __attribute__((noinline)) size_t copy_x87(uint8_t *to, const struct fetch *fetch)
{
#if defined(__x86_64__)
	struct {
		uint8_t control[32];
		uint8_t stack[8][16];
		uint8_t rest[352];
	} __attribute__((aligned(16))) state;

	__asm__ volatile("fxsave %0" : "=m"(state));
	return copy(to, state.stack[fetch->from % 8], fetch->size, sizeof(state.stack[0]));
#else
	return FETCH_FAILED;
#endif
}

/* By the thread's own id, since the process's is of no use once its first thread has exited. */
static bool fill_window(struct run *run, uint64_t address)
{
	size_t size = min(WINDOW_SIZE, PAGE_SIZE - address % PAGE_SIZE);
	struct iovec local = { run->window, size }, remote = { (void *)address, size };
	long arguments[6] = { run->tid, (long)&local, 1, (long)&remote, 1, 0 };

	if (!run->tid) {
		run->tid = system_call(SYS_gettid, arguments);
		arguments[0] = run->tid;
	}
	if (system_call(SYS_process_vm_readv, arguments) != (long)size)
		size = 0;
	run->in_window = (struct range){ address, size };
	return size;
}

/* The kernel copies a signal set in before it finds that what to do with it makes no sense. */
static long try_page(uint64_t page)
{
	return system_call(SYS_rt_sigprocmask, (long[6]){ -1, (long)page, 0, sizeof(uint64_t) });
}

static bool can_try_pages;

/* An emulator may check in the other order. */
static __attribute__((constructor)) void test_trying(void)
{
	can_try_pages = try_page(-PAGE_SIZE) == -EFAULT;
}

/* This is far quicker than a window, but another thread could take the page away meanwhile. */
static void try_for_direct_access(struct run *run, uint64_t address)
{
	uint64_t page = address & -PAGE_SIZE;

	if (can_try_pages && __libc_single_threaded && try_page(page) == -EINVAL)
		run->tried_page = (struct range){ page, PAGE_SIZE };
}

/* How much of @range there is from @address on. */
static size_t rest_of(struct range range, uint64_t address)
{
	return address - range.start < range.size ? range.start + range.size - address : 0;
}

/*
 * Gives @size bytes that are safe to read, from @address on; or NULL.  Memory that the
 * program may unmap or protect, such as its heap, only the kernel can vouch for.
 */
static const volatile uint8_t *reach(struct run *run, uint64_t address, size_t *size)
{
	struct range stack = { (run->registers->stack - 1) & -PAGE_SIZE, PAGE_SIZE };

	*size = rest_of(stack, address);
	for (size_t i = 0; i < nr_constants && !*size; i++)
		*size = rest_of(constants[i], address);
	if (!*size && !rest_of(run->tried_page, address))
		try_for_direct_access(run, address);
	*size = *size ?: rest_of(run->tried_page, address);
	if (*size)
		return (const uint8_t *)address;
	if (!rest_of(run->in_window, address) && !fill_window(run, address))
		return NULL;
	*size = rest_of(run->in_window, address);
	return run->window + (address - run->in_window.start);
}

static size_t copy_safely(struct run *run, uint8_t *to, uint64_t address, const struct fetch *fetch)
{
	size_t length = 0, size;

	while (length < fetch->size) {
		const volatile uint8_t *from = reach(run, address + length, &size);

		if (!from)
			return FETCH_FAILED;
		for (size = min(size, fetch->size - length); size; size--, length++) {
			/* NOLINTNEXTLINE(clang-analyzer-core.*): the kernel has filled the window */
			to[length] = *from++;
			if (!to[length] && fetch->kind == FETCH_STRING)
				return length;
		}
	}
	return length;
}

static bool earlier_word(const struct run *run, size_t index, size_t word, uint64_t *value)
{
	const uint8_t *result;
	size_t size;

	if (index >= run->nr)
		return false;
	result = run->results + run->starts[index];
	size = *(const loose_u16 *)result;
	if (size == FETCH_FAILED || size < (word + 1) * sizeof(*value))
		return false;
	*value = ((const loose_u64 *)(result + sizeof(uint16_t)))[word];
	return true;
}

static size_t copy_memory(struct run *run, uint8_t *to, const struct fetch *fetch)
{
	uint64_t address, plus = 0;

	if (!earlier_word(run, fetch->from, fetch->word, &address) || !address ||
	    (fetch->plus && !earlier_word(run, fetch->plus - 1, 0, &plus)))
		return FETCH_FAILED;
	address += plus + fetch->offset;
	if (fetch->kind == FETCH_ADDRESS)
		return copy(to, &address, fetch->size, sizeof(address));
	return copy_safely(run, to, address, fetch);
}

static size_t run_one(struct run *run, uint8_t *to, const struct fetch *fetch)
{
	const struct fetch_registers *registers = run->registers;
	size_t offset = (uint32_t)fetch->offset;

	switch (fetch->kind) {
	case FETCH_GENERAL:
		if (fetch->from >= FETCH_NR_GENERAL || offset >= sizeof(uint64_t))
			return FETCH_FAILED;
		return copy(to, (const char *)&registers->general[fetch->from] + offset,
			    fetch->size, sizeof(uint64_t) - offset);
	case FETCH_VECTOR:
		if (fetch->from >= FETCH_NR_VECTORS || !registers->vectors ||
		    offset >= FETCH_VECTOR_SIZE)
			return FETCH_FAILED;
		return copy(to,
			    (const char *)registers->vectors +
				    fetch->from * registers->vector_stride + offset,
			    fetch->size, FETCH_VECTOR_SIZE - offset);
	case FETCH_X87:
		return copy_x87(to, fetch);
	case FETCH_STACK:
		return copy_safely(run, to, registers->stack + fetch->offset, fetch);
	case FETCH_MEMORY:
	case FETCH_STRING:
	case FETCH_ADDRESS:
		return copy_memory(run, to, fetch);
	default:
		return FETCH_FAILED;
	}
}

size_t fetch_room(const struct fetch *fetches, size_t nr)
{
	size_t room = 0;

	for (size_t i = 0; i < nr; i++)
		room += sizeof(uint16_t) + fetches[i].size;
	return room;
}

size_t fetch_run(const struct fetch *fetches, size_t nr, const struct fetch_registers *registers,
		 void *results)
{
	size_t used = 0;
	struct run run;

	run.registers = registers;
	run.results = results;
	run.tid = 0;
	run.tried_page = run.in_window = (struct range){};
	for (run.nr = 0; run.nr < nr && run.nr < FETCH_MAX_COUNT; run.nr++) {
		uint8_t *result = run.results + used;
		size_t size = FETCH_FAILED;

		if (registers)
			size = run_one(&run, result + sizeof(uint16_t), &fetches[run.nr]);
		*(loose_u16 *)result = size;
		run.starts[run.nr] = used;
		used += sizeof(uint16_t) + (size == FETCH_FAILED ? 0 : size);
	}
	return used;
}
