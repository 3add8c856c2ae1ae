// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "follow/proc.h"
#include "record/tasks.h"

#define ROLL_CALL_NS NSEC_PER_SEC

struct tasks {
	struct journal *journal;
	struct code *code;
	struct catalog *catalog;
	bool are_told;
	GHashTable *processes; /* by id */
	GHashTable *threads;
	unsigned int round; /* from 1 */
	uint64_t roll_call_ns;
};

static void free_process(void *data)
{
	struct process *process = data;

	space_release(&process->space);
	g_free(process);
}

static void free_thread(void *data)
{
	struct task *thread = data;

	g_free(thread->name);
	g_free(thread);
}

struct tasks *tasks_new(struct journal *journal, struct code *code, struct catalog *catalog,
			bool are_told)
{
	struct tasks *tasks = g_new(struct tasks, 1);

	*tasks = (struct tasks){
		journal,
		code,
		catalog,
		are_told,
		.processes = g_hash_table_new_full(NULL, NULL, NULL, free_process),
		.threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread),
		.round = 1,
	};
	return tasks;
}

void tasks_free(struct tasks *tasks)
{
	if (!tasks)
		return;
	g_hash_table_unref(tasks->processes);
	g_hash_table_unref(tasks->threads);
	g_free(tasks);
}

/* Its space is empty if it is new. */
struct process *tasks_process(struct tasks *tasks, pid_t pid)
{
	struct process *process = g_hash_table_lookup(tasks->processes, GINT_TO_POINTER(pid));

	if (process)
		return process;
	process = g_new0(struct process, 1);
	space_init(&process->space, pid, tasks->catalog);
	g_hash_table_insert(tasks->processes, GINT_TO_POINTER(pid), process);
	return process;
}

static void close_tracks(struct tasks *tasks, struct task *thread)
{
	journal_close_track(tasks->journal, &thread->samples);
	journal_close_track(tasks->journal, &thread->accesses);
	journal_close_track(tasks->journal, &thread->touches);
}

/* It has no name if it is new. */
static struct task *get_thread(struct tasks *tasks, pid_t pid, pid_t tid)
{
	struct task *thread = g_hash_table_lookup(tasks->threads, GINT_TO_POINTER(tid));

	if (thread && thread->pid == pid)
		return thread;
	if (thread)
		close_tracks(tasks, thread);
	thread = g_new(struct task, 1);
	*thread = (struct task){ .pid = pid, .tid = tid };
	g_hash_table_insert(tasks->threads, GINT_TO_POINTER(tid), thread);
	return thread;
}

static struct task *get_named_thread(struct tasks *tasks, pid_t pid, pid_t tid)
{
	struct task *thread = get_thread(tasks, pid, tid);

	if (!thread->name)
		thread->name = g_strdup(tid ? proc_status(tid).name : "idle");
	return thread;
}

static void record_thread(struct tasks *tasks, struct task *thread)
{
	const struct pmu_record record = {
		.kind = PMU_RECORD_THREAD,
		FIELDS([PMU_THREAD_PID] = thread->pid, [PMU_THREAD_TID] = thread->tid),
		TEXTS(thread->name),
	};

	journal_add(tasks->journal, record);
	thread->is_recorded = true;
}

struct task *tasks_thread(struct tasks *tasks, pid_t pid, pid_t tid)
{
	struct task *thread = get_named_thread(tasks, pid, tid);

	if (!thread->is_recorded)
		record_thread(tasks, thread);
	return thread;
}

static void name_thread(struct tasks *tasks, const struct pmu_entry *entry, const char *name)
{
	g_autofree char *copy = g_strdup(name);
	struct task *thread = get_thread(tasks, entry->pid, entry->tid);

	g_free(thread->name);
	thread->name = g_steal_pointer(&copy);
	thread->was_gone = false;
	if (thread->is_recorded)
		record_thread(tasks, thread);
}

static void load(struct tasks *tasks, struct process *process)
{
	if (process->loaded_in == tasks->round)
		return;
	process->loaded_in = tasks->round;
	process->is_whole = true;
	space_load(&process->space, tasks->are_told);
}

/* A process that was there before the recording is known only in part, until it is loaded. */
static void hear_fork(struct tasks *tasks, const struct pmu_entry *entry)
{
	struct process *parent, *child;

	name_thread(tasks, entry,
		    get_named_thread(tasks, entry->parent.pid, entry->parent.tid)->name);
	if (entry->pid == entry->parent.pid)
		return;
	parent = tasks_process(tasks, entry->parent.pid);
	if (!parent->is_whole)
		load(tasks, parent);
	child = tasks_process(tasks, entry->pid);
	space_reset(&child->space, &parent->space);
	child->is_whole = true;
	child->was_gone = false;
}

static void hear_exec(struct tasks *tasks, const struct pmu_entry *entry)
{
	struct process *process = tasks_process(tasks, entry->pid);

	space_reset(&process->space, NULL);
	process->is_whole = true;
	name_thread(tasks, entry, entry->name);
}

static void hear_mapping(struct tasks *tasks, const struct pmu_entry *entry)
{
	const struct pmu_mapping *mapping = &entry->mapping;
	const struct mapped_code code = { entry->pid,	  mapping->path,   mapping->inode,
					  mapping->start, mapping->length, entry->time_ns };

	if (mapping->protection & PROT_EXEC)
		space_map(&tasks_process(tasks, entry->pid)->space, &code, mapping->offset);
}

/* An exit changes nothing, since samples follow it while the kernel tidies up. */
void tasks_hear(struct tasks *tasks, const struct pmu_entry *entry)
{
	switch (entry->kind) {
	case PMU_ENTRY_FORK:
		hear_fork(tasks, entry);
		break;
	case PMU_ENTRY_EXEC:
		hear_exec(tasks, entry);
		break;
	case PMU_ENTRY_NAME:
		name_thread(tasks, entry, entry->name);
		break;
	case PMU_ENTRY_MAPPING:
		hear_mapping(tasks, entry);
		break;
	default:
		break;
	}
}

void tasks_attach(struct tasks *tasks, pid_t tid)
{
	pid_t pid = proc_status(tid).pid;
	g_autofree pid_t *tids = proc_threads(pid);

	for (size_t i = 0; tids && tids[i]; i++)
		get_named_thread(tasks, pid, tids[i]);
	load(tasks, tasks_process(tasks, pid));
}

/* It takes two roll calls, so that what it left in the rings has been read. */
static bool is_forgotten(void *id, bool *was_gone)
{
	bool is_gone = GPOINTER_TO_INT(id) > 0 && kill(GPOINTER_TO_INT(id), 0) && errno == ESRCH;
	bool is_second_time = is_gone && *was_gone;

	*was_gone = is_gone;
	return is_second_time;
}

static gboolean call_process(void *pid, void *process, void *tasks)
{
	return is_forgotten(pid, &((struct process *)process)->was_gone);
}

static gboolean call_thread(void *tid, void *value, void *tasks)
{
	struct task *thread = value;

	if (!is_forgotten(tid, &thread->was_gone))
		return false;
	close_tracks(tasks, thread);
	return true;
}

void tasks_end_round(struct tasks *tasks)
{
	uint64_t now = clock_now_ns();

	tasks->round++;
	if (now - tasks->roll_call_ns < ROLL_CALL_NS)
		return;
	tasks->roll_call_ns = now;
	g_hash_table_foreach_remove(tasks->processes, call_process, tasks);
	g_hash_table_foreach_remove(tasks->threads, call_thread, tasks);
}

struct span *tasks_find(struct tasks *tasks, struct process *process, uint64_t address)
{
	struct span *span = space_find(&process->space, address);

	if (span)
		return span;
	load(tasks, process);
	return space_find(&process->space, address);
}

static void record_span(struct tasks *tasks, const struct process *process, struct span *span)
{
	uint32_t module = code_module(tasks->code, span->binary);
	const struct pmu_record record = {
		.kind = PMU_RECORD_MAPPING,
		FIELDS([PMU_MAPPING_PID] = process->space.pid, [PMU_MAPPING_MODULE] = module,
		       [PMU_MAPPING_START] = span->start,
		       [PMU_MAPPING_LENGTH] = span->end - span->start,
		       [PMU_MAPPING_BIAS] = span->bias),
	};

	journal_add(tasks->journal, record);
	span->is_recorded = true;
}

uint32_t tasks_locate(struct tasks *tasks, struct process *process, uint64_t address)
{
	struct span *span = tasks_find(tasks, process, address);

	if (!span)
		return code_location(tasks->code, NULL, address);
	if (!span->is_recorded)
		record_span(tasks, process, span);
	return code_location(tasks->code, span->binary, address - span->bias);
}
