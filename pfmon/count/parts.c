// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/compare.h"
#include "base/message.h"
#include "base/sysfs.h"
#include "count/parts.h"

/* Rows with equal keys make one part, and parts come in the order of their keys. */
struct entry {
	long key[5];
	size_t row;
	struct part part;
};

enum {
	KEY_SECTION,
	KEY_SOCKET,
	KEY_DIE,
	KEY_CORE,
	KEY_NUMBER
};

/* 0 where the kernel does not say, as with dies on most machines. */
static int read_topology(int cpu, const char *name)
{
	char path[96];
	long number;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/topology/%s", cpu, name);
	number = sysfs_read(path, 0);
	return number < 0 ? 0 : (int)number;
}

static void place_on_cpu(struct entry *entry, int cpu, enum cpu_unit unit)
{
	struct place *where = &entry->part.where;

	if (unit == UNIT_CPU) {
		entry->key[KEY_NUMBER] = where->cpu = cpu;
		return;
	}
	where->nr_cpus = 1;
	entry->key[KEY_SOCKET] = where->socket = read_topology(cpu, "physical_package_id");
	if (unit == UNIT_CORE) {
		entry->key[KEY_DIE] = where->die = read_topology(cpu, "die_id");
		entry->key[KEY_CORE] = where->core = read_topology(cpu, "core_id");
	}
}

static void place_in_task(struct entry *entry, const struct task *task, bool split_exec)
{
	struct place *where = &entry->part.where;

	entry->key[KEY_NUMBER] = (long)task->number;
	entry->part.has_ended = task->has_ended;
	where->pid = task->pid;
	where->tid = task->tid;
	where->ppid = task->ppid;
	where->exec_number = split_exec ? (int)task->exec_number : -1;
	where->command = task->command;
}

/* Returns false for a row that is not to be shown. */
static bool place(struct entry *entry, const struct source *source, const struct pmu_row *row)
{
	const struct count_config *config = source->config;
	bool by_task = config->follow.kinds && !config->aggregate;
	const struct task *task;

	entry->part.where = place_everywhere;
	entry->part.where.cgroup = (char *)row->cgroup;
	if (row->cpu >= 0) {
		/* Beside tasks, these are the rows of events such as energy, and come last. */
		entry->key[KEY_SECTION] += by_task;
		if (by_task || (config->system_wide && !config->aggregate))
			place_on_cpu(entry, row->cpu, config->cpu_unit);
		return true;
	}
	task = source->follower ? follower_task(source->follower, entry->row) : NULL;
	if (task && by_task)
		place_in_task(entry, task, config->follow.split_exec);
	return task || !source->follower;
}

static int compare_keys(const struct entry *a, const struct entry *b)
{
	for (size_t i = 0; i < ARRAY_SIZE(a->key); i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return 0;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return compare_keys(a, b) ?: COMPARE(a->row, b->row);
}

/* A cgroup's rows stand together, so each change of cgroup begins a section. */
static size_t list_entries(struct entry *entries, const struct source *source,
			   const struct pmu_snapshot *snapshot)
{
	const struct pmu_row *row;
	const char *cgroup = NULL;
	long section = 0;
	size_t nr = 0;

	for (size_t i = 0; (row = pmu_snapshot_row(snapshot, i)); i++) {
		section += row->cgroup != cgroup;
		cgroup = row->cgroup;
		entries[nr] = (struct entry){ .key[KEY_SECTION] = section, .row = i };
		nr += place(&entries[nr], source, row);
	}
	return nr;
}

static void gather(struct parts *parts, const struct entry *entries, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		struct part *part;

		if (!i || compare_keys(&entries[i - 1], &entries[i])) {
			parts->all[parts->nr] = entries[i].part;
			parts->all[parts->nr++].rows = &parts->rows[i];
		}
		part = &parts->all[parts->nr - 1];
		parts->rows[i] = entries[i].row;
		part->nr_rows++;
		if (part->where.nr_cpus > 0)
			part->where.nr_cpus = (int)part->nr_rows;
	}
	/* If no task was to be shown, the sum of none is. */
	if (!nr)
		parts->all[parts->nr++] = (struct part){ .where = place_everywhere };
}

int parts_find(struct parts *parts, const struct source *source,
	       const struct pmu_snapshot *snapshot)
{
	size_t nr = pmu_session_nr_rows(source->session) + 1;
	struct entry *entries = calloc(nr, sizeof(*entries));

	*parts = (struct parts){ .all = calloc(nr, sizeof(*parts->all)),
				 .rows = calloc(nr, sizeof(*parts->rows)) };
	if (!entries || !parts->all || !parts->rows) {
		free(entries);
		return fail_no_memory();
	}
	nr = list_entries(entries, source, snapshot);
	qsort(entries, nr, sizeof(*entries), compare_entries);
	gather(parts, entries, nr);
	free(entries);
	return 0;
}

void parts_free(struct parts *parts)
{
	free(parts->rows);
	free(parts->all);
}
