// SPDX-License-Identifier: MIT
/*
 * What gcc and clang call under -fsanitize=thread.  Each program or library links a copy,
 * so that a hook is a direct call, and so that it runs where there is no pfmon.
 */
#include <elf.h>
#include <stdbool.h>
#include <string.h>

#include "runtime/hooks/abi.h"

#pragma weak pfmon_exact_count_1

/* Weak, since a build may well name this object twice. */
#define HOOK(type, name, ...)                                                        \
	__attribute__((weak, visibility("hidden"))) type __tsan_##name(__VA_ARGS__); \
	type __tsan_##name(__VA_ARGS__)

#define INLINE static inline __attribute__((always_inline))

#define WORD_SIZE   8
#define VECTOR_SIZE 16

static const struct {
	Elf64_Nhdr header;
	char name[8];
} note __attribute__((used, section(EXACT_SECTION), aligned(4))) = {
	{ .n_namesz = sizeof("pfmon"), .n_type = 1 },
	"pfmon",
};

static struct exact_gate closed_gate;
static __thread struct exact_gate *own_gate = &closed_gate;

static __attribute__((noinline)) void miss(uintptr_t address, enum exact_access access, uint64_t nr)
{
	if (pfmon_exact_count_1)
		own_gate = pfmon_exact_count_1(address, access, nr) ?: &closed_gate;
}

/* With one instruction, a signal handler cannot come between the load and the store. */
INLINE void add(uint64_t *count, uint64_t nr)
{
#ifdef __x86_64__
	__asm__("addq %1, %0" : "+m"(*count) : "er"(nr));
#else
	__atomic_store_n(count, *count + nr, __ATOMIC_RELAXED);
#endif
}

INLINE void count_by_node(const struct exact_gate *gate, struct exact_sum *sum, uintptr_t address,
			  enum exact_access access, uint64_t nr)
{
	if (*(volatile uint64_t *)&sum->tag == (address >> EXACT_PAGE_SHIFT | gate->node_bits) &&
	    *(const uint32_t *)((uintptr_t)gate + gate->cpu_now) == gate->cpu)
		add(&sum->counts[access], nr);
	else
		miss(address, access, nr);
}

INLINE void count_many(uintptr_t address, enum exact_access access, uint64_t nr)
{
	const struct exact_gate *gate = own_gate;
	uint64_t page = address >> EXACT_PAGE_SHIFT;
	struct exact_sum *sum = (struct exact_sum *)((uintptr_t)gate + gate->sums) +
				(page & gate->row_mask);

	/* With one node, tags have none, and this is as fast as a hook that does nothing. */
	if (__builtin_expect(sum->tag == page, 1))
		add(&sum->counts[access], nr);
	else
		count_by_node(gate, sum, address, access, nr);
}

INLINE void count(const volatile void *address, enum exact_access access)
{
	count_many((uintptr_t)address, access, 1);
}

INLINE void count_both(const volatile void *address)
{
	count(address, EXACT_READ);
	count(address, EXACT_WRITE);
}

/* What no single instruction would move is one access for each word, in the word's page. */
static void count_range(const void *start, size_t size, enum exact_access access)
{
	size_t nr_left = size <= VECTOR_SIZE ? !!size : (size + WORD_SIZE - 1) / WORD_SIZE;
	const size_t page_size = 1 << EXACT_PAGE_SHIFT;

	for (uintptr_t address = (uintptr_t)start; nr_left;) {
		size_t nr = (page_size - address % page_size + WORD_SIZE - 1) / WORD_SIZE;

		if (nr > nr_left)
			nr = nr_left;
		count_many(address, access, nr);
		address += nr * WORD_SIZE;
		nr_left -= nr;
	}
}

#define PLAIN_HOOKS(kind, size)                      \
	HOOK(void, kind##read##size, void *address)  \
	{                                            \
		count(address, EXACT_READ);          \
	}                                            \
	HOOK(void, kind##write##size, void *address) \
	{                                            \
		count(address, EXACT_WRITE);         \
	}

#define ACCESS_HOOKS(alignment, size)                          \
	PLAIN_HOOKS(alignment, size)                           \
	PLAIN_HOOKS(alignment##volatile_, size)                \
	HOOK(void, alignment##read_write##size, void *address) \
	{                                                      \
		count_both(address);                           \
	}

ACCESS_HOOKS(, 1)
ACCESS_HOOKS(, 2)
ACCESS_HOOKS(, 4)
ACCESS_HOOKS(, 8)
ACCESS_HOOKS(, 16)
ACCESS_HOOKS(unaligned_, 2)
ACCESS_HOOKS(unaligned_, 4)
ACCESS_HOOKS(unaligned_, 8)
ACCESS_HOOKS(unaligned_, 16)

HOOK(void, read_range, void *start, size_t size)
{
	count_range(start, size, EXACT_READ);
}

HOOK(void, write_range, void *start, size_t size)
{
	count_range(start, size, EXACT_WRITE);
}

HOOK(void, vptr_read, void **address)
{
	count(address, EXACT_READ);
}

HOOK(void, vptr_update, void **address, void *value)
{
	count(address, EXACT_WRITE);
}

/* Clang calls these three from version 16 on. */

HOOK(void *, memset, void *to, int byte, size_t size)
{
	count_range(to, size, EXACT_WRITE);
	return memset(to, byte, size);
}

HOOK(void *, memmove, void *to, const void *from, size_t size)
{
	count_range(from, size, EXACT_READ);
	count_range(to, size, EXACT_WRITE);
	return memmove(to, from, size);
}

HOOK(void *, memcpy, void *to, const void *from, size_t size)
{
	return __tsan_memmove(to, from, size);
}

/*
 * An atomic hook stands in for its operation.  Each uses the strongest order, which is
 * right for any, except for a store: there the strongest costs much more.
 */

#define ORDER __ATOMIC_SEQ_CST

#define NATIVE_LOAD(address) __atomic_load_n(address, ORDER)
#define NATIVE_STORE(address, value, order)                           \
	((order) == ORDER ? __atomic_store_n(address, value, ORDER) : \
			    __atomic_store_n(address, value, __ATOMIC_RELEASE))
#define NATIVE_UPDATE(address, value, builtin, result) __atomic_##builtin(address, value, ORDER)

/* For 128 bits, those would have every program link libatomic. */
#define WIDE_LOAD(address)		  __sync_val_compare_and_swap(address, 0, 0)
#define WIDE_STORE(address, value, order) WIDE_UPDATE(address, value, exchange_n, value)
#define WIDE_UPDATE(address, value, builtin, result)                               \
	({                                                                         \
		uint128_t old, found = 0;                                          \
                                                                                   \
		do {                                                               \
			old = found;                                               \
			found = __sync_val_compare_and_swap(address, old, result); \
		} while (found != old);                                            \
		old;                                                               \
	})

typedef unsigned __int128 uint128_t;

#define UPDATE_HOOK(bits, way, name, builtin, result)                                 \
	HOOK(uint##bits##_t, atomic##bits##_##name, volatile uint##bits##_t *address, \
	     uint##bits##_t value, int order)                                         \
	{                                                                             \
		count_both(address);                                                  \
		return way##_UPDATE(address, value, builtin, result);                 \
	}

#define COMPARE_HOOK(bits, strength)                                                            \
	HOOK(int, atomic##bits##_compare_exchange_##strength, volatile uint##bits##_t *address, \
	     uint##bits##_t *expected, uint##bits##_t value, int order, int failure_order)      \
	{                                                                                       \
		uint##bits##_t found = __tsan_atomic##bits##_compare_exchange_val(              \
			address, *expected, value, order, failure_order);                       \
                                                                                                \
		if (found == *expected)                                                         \
			return true;                                                            \
		*expected = found;                                                              \
		return false;                                                                   \
	}

#define ATOMIC_HOOKS(bits, way)                                                                  \
	HOOK(uint##bits##_t, atomic##bits##_load, volatile uint##bits##_t *address, int order)   \
	{                                                                                        \
		count(address, EXACT_READ);                                                      \
		return way##_LOAD(address);                                                      \
	}                                                                                        \
	HOOK(void, atomic##bits##_store, volatile uint##bits##_t *address, uint##bits##_t value, \
	     int order)                                                                          \
	{                                                                                        \
		count(address, EXACT_WRITE);                                                     \
		way##_STORE(address, value, order);                                              \
	}                                                                                        \
	HOOK(uint##bits##_t, atomic##bits##_compare_exchange_val,                                \
	     volatile uint##bits##_t *address, uint##bits##_t expected, uint##bits##_t value,    \
	     int order, int failure_order)                                                       \
	{                                                                                        \
		uint##bits##_t found;                                                            \
                                                                                                 \
		count(address, EXACT_READ);                                                      \
		found = __sync_val_compare_and_swap(address, expected, value);                   \
		if (found == expected)                                                           \
			count(address, EXACT_WRITE);                                             \
		return found;                                                                    \
	}                                                                                        \
	COMPARE_HOOK(bits, strong)                                                               \
	COMPARE_HOOK(bits, weak)                                                                 \
	UPDATE_HOOK(bits, way, exchange, exchange_n, value)                                      \
	UPDATE_HOOK(bits, way, fetch_add, fetch_add, (old + value))                              \
	UPDATE_HOOK(bits, way, fetch_sub, fetch_sub, (old - value))                              \
	UPDATE_HOOK(bits, way, fetch_and, fetch_and, (old & value))                              \
	UPDATE_HOOK(bits, way, fetch_or, fetch_or, (old | value))                                \
	UPDATE_HOOK(bits, way, fetch_xor, fetch_xor, (old ^ value))                              \
	UPDATE_HOOK(bits, way, fetch_nand, fetch_nand, ~(old & value))

// NOLINTBEGIN(readability-non-const-parameter)
ATOMIC_HOOKS(8, NATIVE)
ATOMIC_HOOKS(16, NATIVE)
ATOMIC_HOOKS(32, NATIVE)
ATOMIC_HOOKS(64, NATIVE)
ATOMIC_HOOKS(128, WIDE)
// NOLINTEND(readability-non-const-parameter)

HOOK(void, atomic_thread_fence, int order)
{
	__atomic_thread_fence(ORDER);
}

/* These are no accesses.  The last two are what code that knows of the sanitizer calls. */

#define IDLE_HOOK(name, ...)          \
	HOOK(void, name, __VA_ARGS__) \
	{                             \
	}

IDLE_HOOK(init, void)
IDLE_HOOK(func_entry, void *caller)
IDLE_HOOK(func_exit, void)
IDLE_HOOK(ignore_thread_begin, void)
IDLE_HOOK(ignore_thread_end, void)
IDLE_HOOK(atomic_signal_fence, int order)
IDLE_HOOK(acquire, void *address)
IDLE_HOOK(release, void *address)
