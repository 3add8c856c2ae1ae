/* SPDX-License-Identifier: MIT */
/*
 * Reading the PMU's registers and the clock from user mode.
 *
 * pmui_register_section() is what the calling thread must pass to the others,
 * or NULL if it cannot read registers.  pmui_register_read() fails
 * instead of trapping.  pmui_register_done() follows the last of them.
 */
#ifndef PMUI_BACKEND_REGISTER_H
#define PMUI_BACKEND_REGISTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

#if defined(__aarch64__) && __has_include(<sys/rseq.h>) && (__GNUC__ >= 11 || defined(__clang__))

#include <sys/rseq.h>

/* The event counters, and then the cycle counter.  One more index reads as 0. */
#define PMUI_NR_REGISTERS 32

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define PMUI_LANDING_PAD "bti j\n"
#else
#define PMUI_LANDING_PAD
#endif

static inline uint64_t *pmui_register_section(void)
{
	char *area = (char *)__builtin_thread_pointer() + __rseq_offset;

	return __rseq_size ? (uint64_t *)(area + offsetof(struct rseq, rseq_cs)) : NULL;
}

/*
 * Access can end whenever the thread is preempted or runs a signal handler.  So
 * the check and the read are a restartable sequence, which either of them aborts.
 */
static __always_inline bool pmui_register_read(uint64_t *section, uint32_t index, uint64_t *result)
{
	uint64_t value;

	/* clang-format off */
	__asm__ volatile goto(
			 "	.pushsection .data.rel.ro, \"aw\"\n"
			 "	.balign 32\n"
			 "0:	.long 0, 0\n"
			 "	.quad 1f, 3f - 1f, 4f\n"
			 "	.popsection\n"
			 "	adrp %[value], 0b\n"
			 "	add %[value], %[value], :lo12:0b\n"
			 "	str %[value], [%[section]]\n"
			 "1:	mrs %[value], pmuserenr_el0\n"
			 "	tbz %[value], #3, 4f\n" /* ER */
			 "	adr %[value], 2f\n"
			 "	add %[value], %[value], %w[index], uxtw #4\n"
			 "	br %[value]\n"
			 "	.balign 16\n"
			 "2:	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"
					"16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
			 PMUI_LANDING_PAD
			 "	mrs %[value], pmevcntr\\n\\()_el0\n"
			 "	b 5f\n"
			 "	.balign 16\n"
			 "	.endr\n"
			 PMUI_LANDING_PAD
			 "	mrs %[value], pmccntr_el0\n"
			 "	b 5f\n"
			 "	.balign 16\n"
			 PMUI_LANDING_PAD
			 "	mov %[value], #0\n"
			 "	b 5f\n"
			 "3:	.inst %c[signature]\n"
			 "4:	b %l[denied]\n"
			 "5:\n"
			 : [value] "=&r"(value)
			 : [section] "r"(section), [index] "r"(index), [signature] "i"(RSEQ_SIG_CODE)
			 :
			 : denied);
	/* clang-format on */
	*result = value;
	return true;
denied:
	return false;
}

/* The kernel would follow the pointer even after the library was unloaded. */
static __always_inline void pmui_register_done(uint64_t *section)
{
	*(volatile uint64_t *)section = 0;
}

static __always_inline uint64_t pmui_register_clock(void)
{
	uint64_t cycles;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(cycles));
	return cycles;
}

#elif defined(__x86_64__)

/* This has not run on a machine with a PMU.  Access lasts as long as an event is mapped. */
#define PMUI_NR_REGISTERS UINT32_MAX

static inline uint64_t *pmui_register_section(void)
{
	static uint64_t unused;

	return &unused;
}

static __always_inline bool pmui_register_read(uint64_t *section, uint32_t index, uint64_t *result)
{
	uint32_t low, high;

	/* Without the fence, a later read could overtake this one. */
	__asm__ volatile("lfence; rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	*result = (uint64_t)high << 32 | low;
	return true;
}

static __always_inline void pmui_register_done(uint64_t *section)
{
}

static __always_inline uint64_t pmui_register_clock(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}

#else

#define PMUI_NR_REGISTERS 1

static inline uint64_t *pmui_register_section(void)
{
	return NULL;
}

static inline bool pmui_register_read(uint64_t *section, uint32_t index, uint64_t *result)
{
	return false;
}

static inline void pmui_register_done(uint64_t *section)
{
}

static inline uint64_t pmui_register_clock(void)
{
	return 0;
}

#endif

#endif
