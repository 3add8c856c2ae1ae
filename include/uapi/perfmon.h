/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The interface of /dev/perfmon.
 *
 * Each open() makes a context: a virtual PMU whose PMCs say what to count and
 * whose PMDs hold 64-bit counts.  Write its PMCs, load it on a thread or a
 * CPU, start it, and read its PMDs at any time and from any CPU.  The last
 * close() unloads it.
 *
 * Registers: number n is general counter n, and PERFMON_FIXED + n is fixed
 * counter n.  Masks use the same numbers as bits.  General counters are
 * virtual and interchangeable, so a counter that someone else holds always
 * clears the highest bit of a mask.
 *
 * Sets: registers belong to a numbered set.  A context with several sets
 * counts with one at a time, in turn.
 *
 * Core types: CPUs with different PMUs have different core types, numbered
 * from 0.  A `core_types` field is a mask of them, in which 0 means all.
 *
 * Privilege: a context is privileged if its opener had CAP_PERFMON, whoever uses
 * the descriptor later.  Any other counts only its opener's threads, at user
 * level, within RLIMIT_MEMLOCK.
 *
 * Growth: every structure states its size.  The kernel takes missing fields
 * as zero, and accepts fields that it does not know if they are zero (E2BIG
 * if not).  Unknown flags and reserved fields that are not zero give EINVAL.
 * A call that fails changes nothing.
 */
#ifndef _UAPI_PERFMON_H
#define _UAPI_PERFMON_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PERFMON_DEVICE "/dev/perfmon"

/* Changes only if a program built for the old value could not run. */
#define PERFMON_ABI_VERSION 1

#define PERFMON_FIXED	      32
#define PERFMON_NAME_SIZE     32
#define PERFMON_OBSTACLE_SIZE 128

/**
 * struct perfmon_info - what this module offers
 * @size: in: the size of this structure
 * @flags: in: 0
 * @abi_version: the module's PERFMON_ABI_VERSION
 * @nr_core_types: core types seen so far; 0 if the machine has no usable PMU
 * @max_sets: set numbers are below this
 * @max_entries: the longest vector
 * @driver: the name of the PMU driver
 * @obstacle: why no context can be loaded; empty if one can
 */
struct perfmon_info {
	__u32 size;
	__u32 flags;
	__u32 abi_version;
	__u32 nr_core_types;
	__u32 max_sets;
	__u32 max_entries;
	char driver[PERFMON_NAME_SIZE];
	char obstacle[PERFMON_OBSTACLE_SIZE];
};

/* What a `target` field names. */
#define PERFMON_TARGET_THREAD 0 /* a tid in the caller's pid namespace; 0 is the caller */
#define PERFMON_TARGET_CPU    1

/**
 * struct perfmon_pmu - the counters that a target could have now
 * @size: in: the size of this structure
 * @flags: in: 0
 * @target_kind: in: PERFMON_TARGET_*
 * @target: in: the thread or CPU
 * @implemented: the CPU's counters; for a thread, those that every CPU has
 * @available: those that a new context could use; for a thread, on every CPU
 *	and beside the contexts that it already carries.  This is a snapshot:
 *	loading is the real test.
 * @core_type: the CPU's core type; 0 for a thread
 * @perf_type: the CPU's PMU as a perf_event_attr.type; 0 for a thread
 * @model: the name of the CPU's PMU; empty for a thread
 */
struct perfmon_pmu {
	__u32 size;
	__u32 flags;
	__u32 target_kind;
	__s32 target;
	__u64 implemented;
	__u64 available;
	__u32 core_type;
	__u32 perf_type;
	char model[PERFMON_NAME_SIZE];
};

/**
 * struct perfmon_vector - an array of struct perfmon_pmc or struct perfmon_pmd
 * @size: the size of this structure
 * @flags: 0
 * @entries: the address of the array
 * @entry_size: the size of one entry
 * @nr_entries: from 1 to perfmon_info.max_entries (E2BIG above that)
 */
struct perfmon_vector {
	__u32 size;
	__u32 flags;
	__u64 entries;
	__u32 entry_size;
	__u32 nr_entries;
};

/* Each includes that level of any KVM guest that the target runs. */
#define PERFMON_LEVEL_USER   (1U << 0)
#define PERFMON_LEVEL_KERNEL (1U << 1)

/**
 * struct perfmon_pmc - what one counter counts
 * @set: the set's number
 * @reg: the register's number
 * @core_types: where this encoding applies.  Write the register once for each
 *	encoding; on a core type that has none it does not count.
 * @levels: PERFMON_LEVEL_*, at least one
 * @flags: 0
 * @event: the event's number, with no filter or enable bits.  A fixed counter
 *	takes only its own event.
 * @reserved: 0
 */
struct perfmon_pmc {
	__u16 set;
	__u16 reg;
	__u32 core_types;
	__u32 levels;
	__u32 flags;
	__u64 event;
	__u64 reserved;
};

/* Why a context has missed events.  The bits stay set until a PMC is written. */
#define PERFMON_LOSS_EVICTED (1U << 0) /* another user of the PMU took a counter */
#define PERFMON_LOSS_HOTPLUG (1U << 1) /* a CPU was going away or coming back */
#define PERFMON_LOSS_INHERIT (1U << 2) /* no memory to follow a new thread */
#define PERFMON_LOSS_SETUID  (1U << 3) /* a thread gained privileges at exec */
#define PERFMON_LOSS_STALLED (1U << 4) /* perf stopped a sampling counter, to throttle it */

/**
 * struct perfmon_pmd - one count, summed over threads and over @core_types
 * @set: in: the set's number
 * @reg: in: a register whose PMC has been written
 * @core_types: in: the core types to sum
 * @flags: in: 0
 * @supported: those of @core_types on which this counter counts
 * @value: the count.  This is the only result that a write takes; it goes to
 *	the lowest of @core_types, and the others become 0.
 * @enabled_ns: time on a CPU while started
 * @running_ns: the part of that in which this set had its turn, on a
 *	@supported core type
 * @lost_ns: at most this much of @running_ns passed without the counter
 * @lost_threads: threads that should have been followed and were not
 * @losses: PERFMON_LOSS_*
 *
 * Writing any PMC sets all times and losses to 0.  Otherwise they only grow, so
 * the difference of two reads describes the interval between them.  @value
 * missed nothing if @running_ns equals @enabled_ns, and @lost_ns and
 * @lost_threads are 0.  A write must leave all results but @value at 0.
 */
struct perfmon_pmd {
	__u16 set;
	__u16 reg;
	__u32 core_types;
	__u32 flags;
	__u32 supported;
	__u64 value;
	__u64 enabled_ns;
	__u64 running_ns;
	__u64 lost_ns;
	__u32 lost_threads;
	__u32 losses;
};

/* Follow new threads and children.  Their counts survive their exit. */
#define PERFMON_LOAD_INHERIT	   (1U << 0)
/* Start each thread at its next exec, unless START or STOP comes first. */
#define PERFMON_LOAD_START_ON_EXEC (1U << 1)

/**
 * struct perfmon_load - where a context counts
 * @size: the size of this structure
 * @flags: PERFMON_LOAD_*; they apply to threads only
 * @target_kind: PERFMON_TARGET_*
 * @target: the thread or CPU
 * @switch_ns: the length of a set's turn, in the target's own running time;
 *	0 for the default, 2 ms, and at least 0.1 ms
 */
struct perfmon_load {
	__u32 size;
	__u32 flags;
	__u32 target_kind;
	__s32 target;
	__u64 switch_ns;
};

/*
 * A thread that counts itself has two cheaper ways to read than READ_PMDS: the
 * ioctl READ_SELF, and a mapped page.  Both give every register's value, in the
 * order of the registers' numbers and summed over core types, and one time.
 *
 * They serve only a plain context, whose values have missed nothing.  It is
 * loaded on the calling thread without PERFMON_LOAD_INHERIT; it has one set,
 * whose registers count on every core type; it has no losses; and its PMDs
 * started from 0 at this load and have not been written.  For any other
 * context they say so, and READ_PMDS has the answer.
 */

/**
 * struct perfmon_self - the result of PERFMON_IOC_READ_SELF
 * @enabled_ns: as in struct perfmon_pmd, and equal to its running_ns
 * @values: one for each register
 */
struct perfmon_self {
	__u64 enabled_ns;
	__u64 values[];
};

/* Values of perfmon_page_count.counter.  Any lower one, n, is PMEVCNTR<n>_EL0. */
#define PERFMON_PAGE_CYCLES  31 /* PMCCNTR_EL0 */
#define PERFMON_PAGE_STOPPED 32 /* no counter: take its value as 0 */

/**
 * struct perfmon_page_count - how to work out one register's value
 * @base: the value when the hardware counter stood at @start
 * @start: the low half of the hardware counter
 * @counter: which one that is
 */
struct perfmon_page_count {
	__u64 base;
	__u32 start;
	__u32 counter;
};

/**
 * struct perfmon_page - reading without a system call, on arm64
 * @sequence: changes whenever anything else does
 * @nr_counts: the number of registers; 0 unless the context is plain
 * @enabled_ns: the time when CNTVCT_EL0 stood at @clock_start
 * @clock_start: see @enabled_ns
 * @clock_mult: nanoseconds per tick, times 2^32; 0 while stopped
 * @reserved: ignore it
 * @counts: one for each register
 *
 * Map one page at PERFMON_MMAP_PAGE, with PROT_READ and MAP_SHARED.  A context
 * has one such page, which belongs for good to the thread that mapped it.  That
 * thread may read the hardware counters until it executes a program or exits,
 * or the context is both closed and unmapped.  No other thread may use the page,
 * nor may a forked child.  A thread-local variable can tell; the thread pointer
 * cannot, since a later thread may get the same one.
 *
 *	do {
 *		sequence = page->sequence;
 *		barrier();
 *		if (!PMUSERENR_EL0 || !page->nr_counts)
 *			return read_by_ioctl();
 *		ns = page->enabled_ns +
 *		     ((__uint128_t)(CNTVCT_EL0 - page->clock_start) * page->clock_mult >> 32);
 *		for (i = 0; i < page->nr_counts; i++) {
 *			count = &page->counts[i];
 *			values[i] = count->base + (__u32)(hardware(count->counter) - count->start);
 *		}
 *		barrier();
 *	} while (page->sequence != sequence);
 *
 * The page changes only while its thread is out of user mode, so barrier() need
 * only restrain the compiler.  Whatever @counter has ever held is safe to read
 * on every CPU.  Select the register by a branch, since PMSELR_EL0 is not kept
 * across an interrupt.  Any ioctl on the device turns PMUSERENR_EL0 back on.
 *
 * mmap() fails with
 *	EINVAL      another offset or length, or a private mapping
 *	EACCES      PROT_WRITE or PROT_EXEC
 *	EPERM       the module was loaded without user_reads=1
 *	EOPNOTSUPP  not the pmuv3 driver, a 32-bit caller, or pseudo-NMIs are on
 *	ENODEV      some CPU has no usable PMU
 *	EBUSY       the page has been mapped before
 *	EMFILE      the thread already has the pages of 64 contexts
 *	EDQUOT      over the limit on locked memory
 */
struct perfmon_page {
	__u32 sequence;
	__u32 nr_counts;
	__u64 enabled_ns;
	__u64 clock_start;
	__u64 clock_mult;
	__u64 reserved[4];
	struct perfmon_page_count counts[];
};

/* The shortest periods.  At kernel level a counter also counts its own interrupts. */
#define PERFMON_MIN_PERIOD	  100
#define PERFMON_MIN_KERNEL_PERIOD 5000

/**
 * struct perfmon_period - how often one counter takes a sample
 * @set: the set's number
 * @reg: a register whose PMC has been written
 * @random_mask: a random number, masked by this, lengthens each period
 * @events: between samples; below 2^62
 *
 * Each thread has periods of its own, which begin at the load or at its birth,
 * and go with it from CPU to CPU.  A late interrupt does not delay the next.
 */
struct perfmon_period {
	__u16 set;
	__u16 reg;
	__u32 random_mask;
	__u64 events;
};

/* A ring for each possible CPU, as PERFMON_LOAD_INHERIT needs, and not just one. */
#define PERFMON_SAMPLING_PER_CPU (1U << 0)
/* Add the kernel's callers, and those that the user's frame pointers lead to. */
#define PERFMON_SAMPLING_CHAINS	 (1U << 1)
/* A thread that leaves its ring over half full waits until it is not, or for a signal. */
#define PERFMON_SAMPLING_BLOCK	 (1U << 2)

#define PERFMON_MAX_ADDRESSES 128
#define PERFMON_MAX_STACK     65536
#define PERFMON_MAX_RING      (1U << 30)

/**
 * struct perfmon_sampling - makes a context sample, for good
 * @size: the size of this structure
 * @flags: PERFMON_SAMPLING_*
 * @periods: the address of an array of struct perfmon_period.  The context's
 *	other counters are companions, which samples only read.
 * @period_size: the size of one entry
 * @nr_periods: at least 1
 * @ring_size: each ring's data, in bytes: a power of two, and at least a page
 * @watermark: poll() gives POLLIN while some ring holds this many bytes; at
 *	most half of @ring_size, and 0 for a quarter
 * @stack_size: if not 0, samples have the user's registers, and up to this much
 *	of the user's stack; a multiple of 8
 * @signal: if not 0, the thread gets this signal at each sample, until it
 *	executes a program
 * @nr_rings: out: 1, or one more than the highest possible CPU number
 * @reserved: 0
 *
 * Call it after the last WRITE_PMCS and before LOAD.  The context counts as any
 * other does, whatever becomes of its samples.
 */
struct perfmon_sampling {
	__u32 size;
	__u32 flags;
	__u64 periods;
	__u32 period_size;
	__u32 nr_periods;
	__u32 ring_size;
	__u32 watermark;
	__u32 stack_size;
	__u32 signal;
	__u32 nr_rings;
	__u32 reserved;
};

/**
 * struct perfmon_ring - the page before a ring's data
 * @head: the bytes ever written.  Load it with acquire semantics.
 * @lost: samples that found the ring full
 * @throttles: times that sampling paused, because it came too often
 * @missed: periods that ended without a sample, in such a pause or because an
 *	interrupt came more than a period late
 * @reserved: ignore it
 * @tail: the bytes ever consumed.  The reader stores it, with release semantics.
 *
 * Map all rings at once at PERFMON_MMAP_RINGS, with PROT_READ | PROT_WRITE and
 * MAP_SHARED, from a descriptor that is open for writing.  Each takes one page
 * and then ring_size bytes.  The next record is at @tail % ring_size.  Records
 * are in order of time, and none wraps around the end.
 *
 * mmap() fails with
 *	EINVAL      another length, or a private mapping
 *	EACCES      PROT_EXEC
 *	ENODATA     the context does not sample
 */
struct perfmon_ring {
	__u64 head;
	__u64 lost;
	__u64 throttles;
	__u64 missed;
	__u64 reserved[12];
	__u64 tail;
};

/* Pass over a record of any other kind.  It may have no more than its first 8 bytes. */
#define PERFMON_RECORD_PADDING 0
#define PERFMON_RECORD_SAMPLE  1

/**
 * struct perfmon_sample - a record in a ring
 * @size: of the whole record; a multiple of 8
 * @kind: PERFMON_RECORD_*
 * @reg: the register whose period ended
 * @pid: in the opener's pid namespace; 0 outside it, and for the idle task
 * @tid: likewise
 * @cpu: where it was taken
 * @level: the PERFMON_LEVEL_* of the first address
 * @time_ns: CLOCK_MONOTONIC
 * @period: the length of the period that ended
 * @nr_counts: for each of the context's registers, in the order of their
 *	numbers: its count since this thread's, or this CPU context's, previous record
 * @nr_addresses: at least 1: the instruction's, and then return addresses,
 *	innermost first.  The user's begin with an instruction's again.
 * @nr_kernel: how many of those, from the first, are the kernel's.  It is 0 unless
 *	@reg counts at kernel level: an interrupt that comes late, in the kernel,
 *	gives the place where the thread left user mode, or else address 0.
 * @nr_registers: the user's, by DWARF's numbers, and then the program counter: 33
 *	on arm64 and 17 on x86-64.  0 for a kernel thread or a 32-bit one.
 * @stack_size: the bytes copied, from the stack pointer up; a multiple of 8
 * @reserved: ignore it
 * @data: the counts, the addresses, the registers and the stack, in that order
 */
struct perfmon_sample {
	__u32 size;
	__u16 kind;
	__u16 reg;
	__u32 pid;
	__u32 tid;
	__u32 cpu;
	__u32 level;
	__u64 time_ns;
	__u64 period;
	__u16 nr_counts;
	__u16 nr_addresses;
	__u16 nr_kernel;
	__u16 nr_registers;
	__u32 stack_size;
	__u32 reserved;
	__u64 data[];
};

/* Offsets for mmap().  All others are reserved. */
#define PERFMON_MMAP_PAGE  0
#define PERFMON_MMAP_RINGS 0x100000

/*
 * READ_SELF's number states the size of its result, which spares it reading an
 * argument.  The others carry no size, so that structures can grow.  Besides
 * EFAULT, ENOMEM, E2BIG and EINVAL, the calls fail as follows.
 *
 * GET_PMU     ESRCH       no such thread
 *             EPERM       a thread that this context may not count, or a kernel thread
 *             ENXIO       no such CPU, or it is offline
 *             ENODEV      no usable PMU there
 * WRITE_PMCS  EBUSY       the context is loaded, or samples
 *             EACCES      kernel level needs privilege
 *             EDQUOT      over the limit on locked memory
 *             ENODEV      the machine has no usable PMU
 *             E2BIG       the context would have more than max_entries registers
 *             ERANGE      no such register, set or core type
 *             EOPNOTSUPP  none of the core types counts that event on that register
 * WRITE_PMDS,
 * READ_PMDS   ENOENT      that register's PMC was never written
 *             ERANGE      no such core type
 * SAMPLE      EBUSY       the context is loaded, or samples already
 *             ENOENT      that register's PMC was never written
 *             EOPNOTSUPP  the context has several sets, or this kernel cannot block threads
 *             EDOM        a period is too short or too long
 *             ENOBUFS     a ring would not hold four of the largest samples
 *             EPERM       a period at kernel level, and the kernel is locked down
 *             EDQUOT      over the limit on locked memory
 * LOAD        ESRCH, EPERM, ENXIO, ENODEV, EDQUOT as above
 *             EEXIST      the context is already loaded
 *             ENODATA     no PMC was written
 *             EACCES      a CPU needs privilege
 *             EIO         the module has not passed its self-test
 *             EBUSY       too few counters are free
 *             EINVAL      PERFMON_LOAD_INHERIT with one ring or with a signal; a CPU
 *                         with PERFMON_SAMPLING_BLOCK or with a signal
 *             EPERM       a signal for a thread of another process; without CAP_KILL,
 *                         PERFMON_SAMPLING_BLOCK for one that only privilege may count
 * START, STOP,
 * UNLOAD      ENOTCONN    the context is not loaded
 * READ_SELF   EREMOTE     the context is not plain, or not the caller's: use READ_PMDS
 *             EINVAL      it does not have @nr_values registers
 *
 * A context is loaded stopped.  Starting and stopping do not reset it, and may
 * be repeated.  It stays loaded when its threads have exited, but gives its
 * counters back.  After UNLOAD its PMDs keep their values, and it can be
 * programmed and loaded again.  START, STOP and UNLOAD take 0 as their argument.
 */
#define PERFMON_IOC_TYPE		 0xE7
#define PERFMON_IOC_GET_INFO		 _IO(PERFMON_IOC_TYPE, 0) /* struct perfmon_info */
#define PERFMON_IOC_GET_PMU		 _IO(PERFMON_IOC_TYPE, 1) /* struct perfmon_pmu */
#define PERFMON_IOC_WRITE_PMCS		 _IO(PERFMON_IOC_TYPE, 2) /* struct perfmon_vector */
#define PERFMON_IOC_WRITE_PMDS		 _IO(PERFMON_IOC_TYPE, 3) /* struct perfmon_vector */
#define PERFMON_IOC_READ_PMDS		 _IO(PERFMON_IOC_TYPE, 4) /* struct perfmon_vector */
#define PERFMON_IOC_LOAD		 _IO(PERFMON_IOC_TYPE, 5) /* struct perfmon_load */
#define PERFMON_IOC_UNLOAD		 _IO(PERFMON_IOC_TYPE, 6)
#define PERFMON_IOC_START		 _IO(PERFMON_IOC_TYPE, 7)
#define PERFMON_IOC_STOP		 _IO(PERFMON_IOC_TYPE, 8)
#define PERFMON_IOC_READ_SELF(nr_values) /* struct perfmon_self */ \
	_IOC(_IOC_READ, PERFMON_IOC_TYPE, 9, sizeof(__u64) * (1 + (nr_values)))
#define PERFMON_IOC_SAMPLE _IO(PERFMON_IOC_TYPE, 10) /* struct perfmon_sampling */

#endif /* _UAPI_PERFMON_H */
