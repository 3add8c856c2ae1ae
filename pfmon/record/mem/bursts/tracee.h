/* SPDX-License-Identifier: MIT */
/*
 * A thread that is stopped in its own code, stepped and let go, without its noticing.
 *
 * ptrace cannot let go of a thread that runs without interrupting it, but a tracer's exit can.
 * So all of this is for a thread of pfmon's that ends after tracee_release().
 */
#ifndef PFMON_RECORD_MEM_BURSTS_TRACEE_H
#define PFMON_RECORD_MEM_BURSTS_TRACEE_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include "decode/decode.h"

/* Why a thread could not be held. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_ELSEWHERE, /* in the kernel, in a signal's way, or gone: try again */
	OBSTACLE_TRACED,
	OBSTACLE_FORBIDDEN,
	OBSTACLE_NO_TIMER,
	OBSTACLE_IGNORES_TRAPS,
	OBSTACLE_32_BIT,
	NR_OBSTACLES,
};

enum tracee_state {
	TRACEE_LOOSE,	  /* it runs, or has gone */
	TRACEE_HELD,	  /* by the timer or a step */
	TRACEE_SIGNALLED, /* by a signal of its own, or by job control */
};

struct tracee {
	pid_t tid;
	enum tracee_state state;
	int signal;	     /* that it is owed */
	uint64_t mask;	     /* its blocked signals, if they have been changed; or 0 */
	uint64_t stopped_ns; /* since when it may have been kept from running; or 0 */
	FILE *pagemap;
	struct cpu_state cpu; /* while it is held */
};

/* 0, or -errno if this process may not have the timer that tracee_catch() needs. */
int tracee_check_timer(void);

/* tracee_release() must follow, whatever this returns. */
enum obstacle tracee_catch(struct tracee *tracee, pid_t tid);
void tracee_release(struct tracee *tracee);

/* Runs one instruction, which must be STEP_SAFE.  If that fails, only the release is left. */
bool tracee_step(struct tracee *tracee);

/* Returns how many of the bytes could be read. */
size_t tracee_read(const struct tracee *tracee, uint64_t address, void *bytes, size_t size);

/* The same, but only from a page that is there already, so that none is touched first by us. */
size_t tracee_peek(struct tracee *tracee, uint64_t address, void *bytes, size_t size);

#endif /* PFMON_RECORD_MEM_BURSTS_TRACEE_H */
