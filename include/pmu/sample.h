/* SPDX-License-Identifier: MIT */
/*
 * Sampling: a note of where a session's target is, every so many events.
 *
 *	struct pmu_period period = { .events = 1000000 };
 *	struct pmu_sampling sampling = { sizeof(sampling), .periods = &period, .nr_periods = 1 };
 *	struct pmu_options options = { sizeof(options), .sampling = &sampling };
 *
 *	pmu_session_open(&session, "instructions", &options);
 *	pmu_session_start(session);
 *	work();
 *	pmu_session_stop(session);
 *	pmu_session_drain(session, visit, NULL, PMU_DRAIN_ALL);
 *
 * Such a session counts as any other does.  A full ring loses samples, and says
 * how many, but never a count.  pmu.h lists the errors that all calls share.
 */
#ifndef PMU_SAMPLE_H
#define PMU_SAMPLE_H

#include <pmu/pmu.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

struct pmu_period {
	uint64_t events; /* between samples; 0 for a companion, which samples only read */
	/* Below 2^32: a random number, masked by this, lengthens each period. */
	uint64_t random_mask;
	uint64_t reserved[2];
};

/* Add the callers that frame pointers lead to, and the kernel's. */
#define PMU_SAMPLING_CHAINS (1U << 0)
/* Add the user's registers and the top of the stack, where the back end can, for unwinding. */
#define PMU_SAMPLING_STACKS (1U << 1)
/* Tell of threads and of the code that they map. */
#define PMU_SAMPLING_TASKS  (1U << 2)
/* A thread that finds its ring full waits for room. */
#define PMU_SAMPLING_BLOCK  (1U << 3)
/* Make pmu_session_poll_fd() readable at every sample, instead of when a ring is a quarter full. */
#define PMU_SAMPLING_PROMPT (1U << 4)

/*
 * With this, pmu_session_open() also fails with:
 *
 * -EDOM        a period that the event cannot have
 * -EOPNOTSUPP  an event that cannot be sampled; or, through perf_event, a random period
 *              or PMU_SAMPLING_BLOCK, which with PMU_SESSION_BEST_EFFORT are only a notice
 * -EDQUOT      even the smallest rings exceed the limit on locked memory
 * -EBUSY       the events do not fit on the counters at once
 */
struct pmu_sampling {
	size_t size;			  /* sizeof(struct pmu_sampling) */
	const struct pmu_period *periods; /* of the first events; the rest are companions */
	size_t nr_periods;
	size_t ring_size; /* in bytes, for each CPU.  If it must shrink, the session has a notice */
	uint32_t flags;	  /* PMU_SAMPLING_* */
	int signal;	  /* if not 0, the thread that a session counts gets it at each sample */
	uint32_t stack_size; /* bytes to copy with PMU_SAMPLING_STACKS; by default 16 KiB */
	uint32_t reserved;
};

/*
 * The settings in effect, without the periods.  Where they are less than was asked
 * for, pmu_session_notice() says why.  NULL if the session does not sample.
 */
const struct pmu_sampling *pmu_session_sampling(const struct pmu_session *session);

/* Later releases add kinds, so pass over those that you do not know; and fields, at the ends. */
enum pmu_entry_kind {
	PMU_ENTRY_SAMPLE = 1,
	PMU_ENTRY_LOSS,
	PMU_ENTRY_FORK, /* the thread is new */
	PMU_ENTRY_EXEC, /* its process has a new program, and so a new name and no mappings */
	PMU_ENTRY_NAME,
	PMU_ENTRY_EXIT,
	PMU_ENTRY_MAPPING,
};

struct pmu_sample {
	uint32_t event; /* its place in the list */
	uint32_t level; /* PMU_LEVEL_*: where it was taken */
	uint64_t period;
	/*
	 * The instruction's address, and then return addresses, innermost first.  The
	 * first @nr_kernel are the kernel's, and the user's begin with an instruction's again.
	 */
	const uint64_t *addresses;
	uint32_t nr_addresses;
	uint32_t nr_kernel;
	/* For each event, how much it has counted since a sample last told.  NULL if unknown. */
	const uint64_t *counts;
	/* By DWARF's numbers, and then the program counter.  NULL without a copy of the stack. */
	const uint64_t *registers;
	const void *stack; /* from the stack pointer up */
	uint32_t nr_registers;
	uint32_t stack_size;
};

/* Each is how many more there have been. */
struct pmu_loss {
	uint64_t samples;   /* found their ring full */
	uint64_t throttles; /* times that the kernel paused sampling, as it came too often */
	uint64_t missed;    /* periods that ended in a pause or before a late interrupt, if known */
	uint64_t tasks;	    /* entries about threads and mappings that found their ring full */
};

struct pmu_mapping {
	uint64_t start;
	uint64_t length;
	uint64_t offset;
	uint64_t inode;
	const char *path;    /* as in /proc/PID/maps */
	uint32_t protection; /* PROT_* */
};

struct pmu_entry {
	uint32_t kind; /* enum pmu_entry_kind */
	int cpu;
	pid_t pid;
	pid_t tid;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	__extension__ union {
		struct pmu_sample sample;
		struct pmu_loss loss;
		struct pmu_mapping mapping;
		const char *name;
		struct {
			pid_t pid;
			pid_t tid;
		} parent;
	};
};

/* Becomes readable when a ring wants draining.  It stays the session's.  Or -errno. */
int pmu_session_poll_fd(struct pmu_session *session);

/* For the last drain: hold nothing back for the sake of order, and look for untold losses. */
#define PMU_DRAIN_ALL (1U << 0)

/*
 * Calls @visit for each entry that waits, in order of time, until it returns
 * something other than 0, which is then the result.  @entry is valid during that
 * call only, and the session is locked: calls that need it give -EDEADLK.
 * -ENOTCONN if the session does not sample.
 *
 * An entry that the kernel was still writing comes with the next drain, a little
 * out of order; but never after one that it led to, such as a sample in a mapping.
 */
int pmu_session_drain(struct pmu_session *session,
		      int (*visit)(const struct pmu_entry *entry, void *data), void *data,
		      uint32_t flags);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* PMU_SAMPLE_H */
