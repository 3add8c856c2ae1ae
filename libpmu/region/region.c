// SPDX-License-Identifier: MIT
/* Regions and marks: which are open on each thread. */
#define PMU_NO_INLINE
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "region/log.h"
#include "region/names.h"

/* Some hundreds of records with the usual events, and eight with as many as there can be. */
#define RING_SIZE (256 << 10)

#define CALLER ((intptr_t)__builtin_return_address(0))

struct thread {
	struct pmui_log log;
	struct pmui_names names;
	struct pmui_name **open; /* the innermost last */
	size_t depth;
	size_t max_depth;
	volatile sig_atomic_t is_busy;
};

/* What a call is given beside a name. */
struct operands {
	/* Of a mark; whether a use writes; memory's address; or where a begin or end returns to. */
	int64_t value;
	size_t size;
};

typedef int action(struct thread *thread, struct pmui_name *name, struct operands operands);

static __thread struct thread this_thread;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static int key_error;

static void release_thread(void *data)
{
	struct thread *thread = data;

	thread->is_busy = true;
	pmui_log_close(&thread->log);
	pmui_names_release(&thread->names);
	free(thread->open);
	*thread = (struct thread){ 0 };
}

static void create_key(void)
{
	key_error = pthread_key_create(&exit_key, release_thread);
}

/* Regions that were open at a fork are the parent's to report.  The child may still end them. */
static void disown_regions(struct thread *thread)
{
	while (thread->depth) {
		struct pmui_name *name = thread->open[--thread->depth];

		name->nr_open--;
		name->nr_inherited++;
	}
}

/* Leaves the log closed if regions are off. */
static int prepare_thread(struct thread *thread)
{
	const struct pmui_setup *setup;
	int err = pmui_setup_get(&setup);

	if (!setup)
		return err;
	pthread_once(&key_once, create_key);
	err = key_error ?: pthread_setspecific(exit_key, thread);
	if (err)
		return pmui_fail_system(-err, "watch for this thread's exit");
	disown_regions(thread);
	pmui_log_close(&thread->log);
	return pmui_log_open(&thread->log, setup, RING_SIZE);
}

/* The program may rely on there being no cancellation point where regions are idle. */
static int prepare_thread_uncancelled(struct thread *thread)
{
	int state, err;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	err = prepare_thread(thread);
	pthread_setcancelstate(state, NULL);
	return err;
}

static int look_up(struct thread *thread, const char *text, struct pmui_name **found)
{
	struct pmui_name *name;

	if (!text)
		return pmui_fail_null("name");
	if (!*text)
		return pmui_fail(-EINVAL, "the name is empty");
	if (strnlen(text, PMU_REGION_NAME_MAX + 1) > PMU_REGION_NAME_MAX)
		return pmui_fail(-ENAMETOOLONG, "the name '%.32s...' is longer than %d bytes", text,
				 PMU_REGION_NAME_MAX);
	name = *found = pmui_names_get(&thread->names, text);
	if (!name)
		return pmui_fail_memory();
	if (name->generation == thread->log.generation)
		return 0;
	name->generation = thread->log.generation;
	return pmui_log_define_name(&thread->log, text, &name->id);
}

static int begin(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	if (thread->depth == thread->max_depth) {
		size_t max_depth = 2 * thread->max_depth + 16;
		void *open = reallocarray(thread->open, max_depth, sizeof(void *));

		if (!open) {
			pmui_ring_count_drop(&thread->log.ring);
			return pmui_fail_memory();
		}
		thread->open = open;
		thread->max_depth = max_depth;
	}
	thread->open[thread->depth++] = name;
	name->nr_open++;
	return pmui_log_point(&thread->log, PMUI_RECORD_BEGIN, name->id, operands.value);
}

static int end_unopened(struct thread *thread, struct pmui_name *name)
{
	int err;

	if (name->nr_inherited) {
		name->nr_inherited--;
		return 0;
	}
	err = pmui_log_point(&thread->log, PMUI_RECORD_END, name->id, 0);
	return err ?: pmui_fail(-ENOENT, "no region '%s' is open on this thread", name->text);
}

static int end(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	struct pmui_name *inner;
	size_t level;
	int err;

	if (!name->nr_open)
		return end_unopened(thread, name);
	err = pmui_log_point(&thread->log, PMUI_RECORD_END, name->id, operands.value);
	name->nr_open--;
	inner = thread->open[--thread->depth];
	if (err || inner == name)
		return err;

	for (level = thread->depth; thread->open[level] != name;)
		level--;
	memmove(&thread->open[level], &thread->open[level + 1],
		(thread->depth - level) * sizeof(void *));
	return pmui_fail(-EILSEQ, "region '%s' has ended with '%s' still open inside it",
			 name->text, inner->text);
}

static int mark(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	return pmui_log_point(&thread->log, PMUI_RECORD_MARK, name->id, operands.value);
}

static int use(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	int err = pmui_log_use(&thread->log, name->id, operands.value);

	if (err || thread->depth)
		return err;
	return pmui_fail(-ENOENT, "no region is open on this thread to %s '%s'",
			 operands.value ? "write" : "read", name->text);
}

static int log_memory(struct thread *thread, const char *text, struct operands operands)
{
	uintptr_t start = operands.value;

	if (start + operands.size < start)
		return pmui_fail(-ERANGE, "%zu bytes at %p go past the end of the address space",
				 operands.size, (void *)start);
	return pmui_log_area(&thread->log, text, start, operands.size);
}

static int name_memory(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	return log_memory(thread, name->text, operands);
}

static int forget_memory(struct thread *thread, struct pmui_name *name, struct operands operands)
{
	return log_memory(thread, NULL, operands);
}

static int act(struct thread *thread, action *what, const char *text, struct operands operands)
{
	struct pmui_name *name = NULL;
	int err;

	if (!pmui_log_is_ours(&thread->log)) {
		err = prepare_thread_uncancelled(thread);
		if (err || !thread->log.generation)
			return err;
	}
	err = what == forget_memory ? 0 : look_up(thread, text, &name);
	if (!err)
		return what(thread, name, operands);
	pmui_ring_count_drop(&thread->log.ring);
	return err;
}

static __attribute__((noinline)) int act_alone(action *what, const char *text,
					       struct operands operands)
{
	struct thread *thread = &this_thread;
	int saved_errno = errno, err;

	if (thread->is_busy) {
		if (pmui_log_is_ours(&thread->log) && thread->log.ring.header)
			pmui_ring_count_drop(&thread->log.ring);
		return pmui_fail(-EDEADLK, "a signal handler has interrupted a call on regions");
	}
	thread->is_busy = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	err = act(thread, what, text, operands);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->is_busy = false;
	errno = saved_errno;
	return err;
}

static int act_if_wanted(action *what, const char *text, struct operands operands)
{
	if (!__atomic_load_n(&pmu_regions_wanted, __ATOMIC_RELAXED))
		return 0;
	return act_alone(what, text, operands);
}

int pmu_region_begin(const char *name)
{
	return act_if_wanted(begin, name, (struct operands){ .value = CALLER });
}

int pmu_region_end(const char *name)
{
	return act_if_wanted(end, name, (struct operands){ .value = CALLER });
}

int pmu_mark(const char *name, int64_t value)
{
	return act_if_wanted(mark, name, (struct operands){ .value = value });
}

int pmu_region_reads(const char *name)
{
	return act_if_wanted(use, name, (struct operands){ .value = false });
}

int pmu_region_writes(const char *name)
{
	return act_if_wanted(use, name, (struct operands){ .value = true });
}

int pmu_memory_name(const char *name, const void *start, size_t size)
{
	return act_if_wanted(name_memory, name, (struct operands){ (intptr_t)start, size });
}

int pmu_memory_forget(const void *start, size_t size)
{
	return act_if_wanted(forget_memory, NULL, (struct operands){ (intptr_t)start, size });
}
