// SPDX-License-Identifier: MIT
#include <assert.h>
#include <errno.h>
#include <sys/auxv.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "runtime/trace/entry.h"

static_assert(offsetof(struct fetch_registers, vectors) == SAVED_VECTORS &&
		      offsetof(struct fetch_registers, vector_stride) == SAVED_VECTOR_STRIDE &&
		      offsetof(struct fetch_registers, stack) == SAVED_STACK &&
		      sizeof(struct fetch_registers) <= SAVED_SIZE,
	      "the assembly fills in a struct fetch_registers");
static_assert(sizeof(struct plan_function) == 16, "the assembly defines one");

struct errand {
	bool (*function)(void *data);
	void *data;
};

bool trace_has_wide_vectors;

/* Before the constructor that applies plans. */
__attribute__((constructor(101))) static void find_vectors(void)
{
#ifdef __x86_64__
	unsigned int eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	trace_has_wide_vectors = ecx & bit_OSXSAVE;
#else
	trace_has_wide_vectors = getauxval(AT_HWCAP) & HWCAP_SVE;
#endif
}

static bool run_keeping_errno(void *data)
{
	const struct errand *errand = data;
	int saved_errno = errno;
	bool result = errand->function(errand->data);

	errno = saved_errno;
	return result;
}

bool trace_call_out(bool (*function)(void *data), void *data)
{
	return trace_call_keeping_vectors(run_keeping_errno, &(struct errand){ function, data });
}
