/* SPDX-License-Identifier: MIT */
/*
 * Regions and marks: names for the parts of a program, which stay compiled in.
 *
 *	pmu_region_begin("solve");
 *	pmu_mark("iteration", 7);
 *	pmu_region_end("solve");
 *
 * They do nothing, and return 0, until pfmon or $PMU_REGIONS turns them on.
 * Any thread may call them.  They keep errno, and copy the name.
 */
#ifndef PMU_REGION_H
#define PMU_REGION_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The longest name, in bytes. */
#define PMU_REGION_NAME_MAX 1023

/*
 * Opens a region on the calling thread, inside those that are open there.
 *
 * -EFAULT        @name is NULL
 * -EINVAL        it is empty
 * -ENAMETOOLONG  it is longer than PMU_REGION_NAME_MAX
 * -EDEADLK       a signal handler has interrupted another of these calls
 * -EPIPE         there is no collector, or it has died; later calls are idle
 */
int pmu_region_begin(const char *name);

/*
 * Closes the calling thread's innermost region of that name.  It fails as
 * pmu_region_begin() does, or with one of these, which the report shows too:
 *
 * -ENOENT  no such region is open; nothing has changed
 * -EILSEQ  it is closed, but others were open inside it, and still are
 */
int pmu_region_end(const char *name);

/* Notes that the calling thread has got here.  It fails as pmu_region_begin() does. */
int pmu_mark(const char *name, int64_t value);

/*
 * Declare that the calling thread's innermost region reads, or writes, the data of that name.
 * A region depends on those that wrote what it reads.  They fail as pmu_region_begin() does,
 * or with:
 *
 * -ENOENT  no region is open
 */
int pmu_region_reads(const char *name);
int pmu_region_writes(const char *name);

/*
 * Makes @size bytes at @start a region of their own for "pfmon mem", in place of the array,
 * block or mapping that they lie in.  The name lasts until they are named anew, forgotten,
 * freed or unmapped.  It fails as pmu_region_begin() does, or with:
 *
 * -ERANGE  the bytes go past the end of the address space
 */
int pmu_memory_name(const char *name, const void *start, size_t size);

/* Ends the names of those bytes. */
int pmu_memory_forget(const void *start, size_t size);

#ifdef __GNUC__

/* Not for direct use: 0 once regions are known to be off. */
extern int pmu_regions_wanted;

/* When optimising, an idle call costs a load and a branch.  The functions remain real. */
#if defined(__OPTIMIZE__) && !defined(PMU_NO_INLINE)

extern int pmu_region_begin_call_(const char *name) __asm__("pmu_region_begin");
extern int pmu_region_end_call_(const char *name) __asm__("pmu_region_end");
extern int pmu_mark_call_(const char *name, int64_t value) __asm__("pmu_mark");
extern int pmu_region_reads_call_(const char *name) __asm__("pmu_region_reads");
extern int pmu_region_writes_call_(const char *name) __asm__("pmu_region_writes");

#define PMU_INLINE_ extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#define PMU_WANTED_ __builtin_expect(__atomic_load_n(&pmu_regions_wanted, __ATOMIC_RELAXED), 0)

PMU_INLINE_ int pmu_region_begin(const char *name)
{
	return PMU_WANTED_ ? pmu_region_begin_call_(name) : 0;
}

PMU_INLINE_ int pmu_region_end(const char *name)
{
	return PMU_WANTED_ ? pmu_region_end_call_(name) : 0;
}

PMU_INLINE_ int pmu_mark(const char *name, int64_t value)
{
	return PMU_WANTED_ ? pmu_mark_call_(name, value) : 0;
}

PMU_INLINE_ int pmu_region_reads(const char *name)
{
	return PMU_WANTED_ ? pmu_region_reads_call_(name) : 0;
}

PMU_INLINE_ int pmu_region_writes(const char *name)
{
	return PMU_WANTED_ ? pmu_region_writes_call_(name) : 0;
}

#undef PMU_INLINE_
#undef PMU_WANTED_
#endif

/* Always inline, so that a region's source line is its user's. */
static __inline__ __attribute__((__always_inline__)) const char *pmu_scope_begin_(const char *name)
{
	return pmu_region_begin(name) ? (const char *)0 : name;
}

static __inline__ __attribute__((__always_inline__)) void pmu_scope_end_(const char *const *name)
{
	if (*name)
		pmu_region_end(*name);
}

#define PMU_SCOPE_AT_(name, id)          \
	const char *const pmu_scope_##id \
		__attribute__((__cleanup__(pmu_scope_end_), __unused__)) = pmu_scope_begin_(name)
#define PMU_SCOPE_NUMBERED_(name, id) PMU_SCOPE_AT_(name, id)

/*
 * A region from here to the end of the enclosing block, however that is left,
 * unless by longjmp().  In C++ that includes exceptions.  @name must last as long.
 */
#define PMU_REGION(name) PMU_SCOPE_NUMBERED_(name, __COUNTER__)

#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif /* PMU_REGION_H */
