// SPDX-License-Identifier: MIT
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/base/site.h"
#include "runtime/trace/returns.h"

uint32_t return_buckets[RETURN_NR_BUCKETS];

static uint64_t nr_used = 1; /* an unwinder looks just before a return address */
static bool is_filled[RETURN_POOL_SIZE / RETURN_CHUNK_SIZE];

/* Writes to @code the stub that will run at @address. */
#ifdef __x86_64__
static void write_stub(void *code, uintptr_t address)
{
	struct __attribute__((packed)) {
		uint8_t call;
		int32_t hook;
		uint8_t jump[2];
		int32_t target;
	} *stub = code;

	stub->call = 0xe8;
	stub->hook = (uintptr_t)trace_return - (address + sizeof(stub->call) + sizeof(stub->hook));
	stub->jump[0] = 0xff; /* jmp *target(%rip) */
	stub->jump[1] = 0x25;
	stub->target = RETURN_POOL_SIZE - sizeof(*stub);
}
#else
static void write_stub(void *code, uintptr_t address)
{
	const uint32_t pages = RETURN_POOL_SIZE >> 12;
	uint32_t *stub = code;

	/* bl trace_return;  adrp x30, target;  ldr x30, [x30, :lo12:target];  ret */
	stub[0] = 0x94000000 | (((uintptr_t)trace_return - address) / 4 & 0x3ffffff);
	stub[1] = 0x9000001e | pages / 4 << 5;
	stub[2] = 0xf94003de | address % 4096 / 8 << 10;
	stub[3] = 0xd65f03c0;
}
#endif

/* Threads that race here put the same bytes in place, each at one stroke. */
static bool fill_chunk(void *chunk)
{
	char *code = mmap(NULL, RETURN_CHUNK_SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		return false;
	for (size_t i = 0; i < RETURN_CHUNK_SIZE; i += RETURN_STUB_SIZE)
		write_stub(code + i, (uintptr_t)chunk + i);
	__builtin___clear_cache(code, code + RETURN_CHUNK_SIZE);
	/* UCX, which MPI loads, replaces mremap() by one that loses the last argument. */
	if (!mprotect(code, RETURN_CHUNK_SIZE, PROT_READ | PROT_EXEC) &&
	    syscall(SYS_mremap, code, RETURN_CHUNK_SIZE, RETURN_CHUNK_SIZE,
		    MREMAP_MAYMOVE | MREMAP_FIXED, chunk) != -1)
		return true;
	munmap(code, RETURN_CHUNK_SIZE);
	return false;
}

/* Returns its offset, or 0. */
static uint32_t make_stub(uintptr_t address)
{
	uint64_t offset = __atomic_fetch_add(&nr_used, 1, __ATOMIC_RELAXED) * RETURN_STUB_SIZE;
	size_t chunk = offset / RETURN_CHUNK_SIZE;

	if (offset >= RETURN_POOL_SIZE)
		return 0;
	if (!__atomic_load_n(&is_filled[chunk], __ATOMIC_ACQUIRE)) {
		if (!trace_call_out(fill_chunk, trace_return_pool + chunk * RETURN_CHUNK_SIZE))
			return 0;
		__atomic_store_n(&is_filled[chunk], true, __ATOMIC_RELEASE);
	}
	*return_target(offset) = address;
	return offset;
}

uintptr_t return_stub_slowly(uintptr_t address)
{
	uint32_t made = 0;

	for (size_t i = return_bucket(address);; i = (i + 1) % RETURN_NR_BUCKETS) {
		uint32_t offset = __atomic_load_n(&return_buckets[i], __ATOMIC_ACQUIRE);

		if (!offset) {
			made = made ?: make_stub(address);
			if (!made)
				return 0;
			if (__atomic_compare_exchange_n(&return_buckets[i], &offset, made, false,
							__ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
				offset = made;
		}
		if (*return_target(offset) == address)
			return (uintptr_t)trace_return_pool + offset;
	}
}

uintptr_t pfmon_real_return_address(uintptr_t address)
{
	return real_return_address(address);
}
