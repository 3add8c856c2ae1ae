/* SPDX-License-Identifier: MIT */
/* Follows each thread's calls, defines the objects that they run on, and applies the filters. */
#ifndef PFMON_RECORD_INSTANCES_INSTANCES_H
#define PFMON_RECORD_INSTANCES_INSTANCES_H

#include "record/instances/probe.h"
#include "record/stream.h"

struct instances;

/* Leaves @instances alone if @config has no use for them.  Reports a bad filter. */
int instances_new(struct instances **instances, const struct calls_config *config);
void instances_free(struct instances *instances);

struct probes *instances_probes(const struct instances *instances);

/* The run has ended. */
void instances_report(const struct instances *instances);

/* The process has freed this much. */
void instances_forget(struct instances *instances, pid_t pid, uint64_t address, uint64_t size);

struct instance_thread *instance_thread_new(struct instances *instances, struct stream *stream);
void instance_thread_free(struct instance_thread *thread);

struct instance_call {
	const struct instance_probe *probe; /* or NULL */
	const struct fetched *fetched;	    /* only with a probe */
	size_t nr_fetches;		    /* of the function's own list */
	bool is_silent;			    /* it never shows */
};

/*
 * Every call comes here, and every return from one.  False if the filters hide it.  Otherwise
 * @instance is the id of its instance's definition, or 0.
 */
bool instance_thread_call(struct instance_thread *thread, const struct instance_call *call,
			  uint32_t *instance);
bool instance_thread_return(struct instance_thread *thread, bool is_unwound);

#endif /* PFMON_RECORD_INSTANCES_INSTANCES_H */
