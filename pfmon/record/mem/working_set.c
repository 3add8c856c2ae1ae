// SPDX-License-Identifier: MIT
/*
 * How many pages of each mapping are used in an interval, by the page tables' accessed bits:
 * smaps counts them, and clear_refs clears them.  Which pages they are, only root could learn.
 */
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "follow/maps.h"
#include "follow/proc.h"
#include "protocol/plan.h"
#include "record/mem/probe.h"
#include "record/preload.h"
#include "record/tracer.h"

#define INTERVAL_NS 100000000
#define REFERENCED  "Referenced:"

struct member {
	pid_t pid;
	int directory; /* in /proc; it never comes to stand for another process */
};

struct working_set {
	GHashTable *members; /* by pid */
	GHashTable *areas;   /* ids, by pid and name */
	uint64_t looked_ns;
};

/* One pass over one process's smaps. */
struct survey {
	struct watch *watch;
	pid_t pid;
	char *program;
	uint64_t program_end; /* of its latest mapping */

	uint64_t start, end;
	enum pmu_area_kind kind;
	char *name;
};

static char *excuse(const struct capture *capture)
{
	if (access("/proc/self/clear_refs", W_OK))
		return g_strdup("there is no /proc/PID/clear_refs (CONFIG_PROC_PAGE_MONITOR)");
	if (access("/proc/thread-self/children", R_OK))
		return g_strdup("there is no /proc/PID/task/TID/children (CONFIG_PROC_CHILDREN)");
	return NULL;
}

/* Without a last look, a program's last interval would be missing, or all of a short one. */
static int prepare(struct watch *watch)
{
	const struct record_config *config = watch->capture->config;

	return config->count->command ? tracer_offer(config, PLAN_FAREWELLS) : 0;
}

static void free_member(void *data)
{
	struct member *member = data;

	close(member->directory);
	g_free(member);
}

static struct member *enrol(struct working_set *state, pid_t pid)
{
	struct member *member = g_hash_table_lookup(state->members, GINT_TO_POINTER(pid));
	g_autofree char *path = g_strdup_printf("/proc/%d", pid);
	int directory = member ? -1 : open(path, O_PATH | O_CLOEXEC);

	if (directory < 0)
		return member;
	member = g_new(struct member, 1);
	*member = (struct member){ pid, directory };
	g_hash_table_insert(state->members, GINT_TO_POINTER(pid), member);
	return member;
}

static char *path_in(const struct member *member, pid_t tid, const char *name)
{
	return g_strdup_printf("/proc/self/fd/%d/task/%d/%s", member->directory, tid, name);
}

static int begin(struct watch *watch)
{
	struct working_set *state = watch->state = g_new(struct working_set, 1);

	state->members = g_hash_table_new_full(NULL, NULL, NULL, free_member);
	state->areas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	state->looked_ns = clock_now_ns();
	enrol(state, watch->pid);
	return 0;
}

/* Anonymous mappings grow downwards as they merge, so it is their end that stays. */
static void name_mapping(struct survey *survey, const struct maps_line *mapping)
{
	const char *path = mapping->path;
	bool is_bss = !*path && mapping->start == survey->program_end;

	g_free(survey->name);
	survey->start = mapping->start;
	survey->end = mapping->end;
	survey->kind = *path == '/' ? PMU_AREA_FILE : PMU_AREA_ANONYMOUS;
	if (is_bss || !g_strcmp0(path, survey->program))
		survey->program_end = mapping->end;
	if (*path)
		survey->name = g_strdup(path);
	else if (is_bss)
		survey->name = g_strconcat(survey->program, " (.bss)", NULL);
	else
		survey->name = g_strdup_printf("mapping below %#" G_GINT64_MODIFIER "x",
					       mapping->end);
}

static uint32_t area_of(const struct survey *survey)
{
	struct working_set *state = survey->watch->state;
	g_autofree char *key = g_strdup_printf("%d %s", survey->pid, survey->name);
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(state->areas, key));

	if (id)
		return id;
	id = journal_add(
		survey->watch->capture->journal,
		(struct pmu_record){
			.kind = PMU_RECORD_AREA,
			FIELDS([PMU_AREA_KIND] = survey->kind, [PMU_AREA_PID] = survey->pid,
			       [PMU_AREA_START] = survey->start,
			       [PMU_AREA_LENGTH] = survey->end - survey->start),
			TEXTS(survey->name) });
	g_hash_table_insert(state->areas, g_steal_pointer(&key), GUINT_TO_POINTER(id));
	return id;
}

/* Its rings and its runtimes, which the program would not have without it. */
static bool is_pfmons_own(const char *name)
{
	return g_str_has_prefix(name, "/memfd:pfmon-") || preload_is_runtime(name);
}

static void add_use(const struct survey *survey, uint64_t kibibytes)
{
	struct access use = {
		.time_ns = clock_now_ns(),
		.address = survey->start,
		.reads = kibibytes * 1024 / getpagesize(),
		.pid = survey->pid,
		.tid = survey->pid,
	};

	if (!use.reads || is_pfmons_own(survey->name))
		return;
	use.area = area_of(survey);
	watch_add(survey->watch, &use, 1);
}

static void read_smaps(struct survey *survey, FILE *smaps)
{
	g_autofree char *line = NULL;
	struct maps_line mapping;
	size_t size;

	while (getline(&line, &size, smaps) > 0)
		if (maps_line_parse(&mapping, line))
			name_mapping(survey, &mapping);
		else if (g_str_has_prefix(line, REFERENCED))
			add_use(survey, g_ascii_strtoull(line + strlen(REFERENCED), NULL, 10));
	g_free(survey->name);
}

static int look_through(struct watch *watch, const struct member *member, pid_t tid)
{
	g_autofree char *path = path_in(member, tid, "smaps"), *link = path_in(member, tid, "exe");
	g_autofree char *refs = path_in(member, tid, "clear_refs");
	g_autofree char *program = g_file_read_link(link, NULL);
	int fd = open(refs, O_WRONLY | O_CLOEXEC);
	FILE *smaps = fd < 0 ? NULL : fopen(path, "re");
	int err = smaps ? 0 : -errno;

	if (smaps) {
		read_smaps(&(struct survey){ watch, member->pid, .program = program }, smaps);
		fclose(smaps);
		err = write(fd, "1", 1) < 0 ? -errno : 0;
	}
	if (fd >= 0)
		close(fd);
	return err;
}

/* A thread that is exiting shows no memory, and its files are root's as if it were hiding. */
static void look_at(struct watch *watch, const struct member *member)
{
	g_autofree pid_t *tids = proc_threads(member->pid);

	for (size_t i = 0; tids && tids[i]; i++) {
		int err = look_through(watch, member, tids[i]);

		if (!proc_status(tids[i]).has_memory)
			continue;
		if (err == -EACCES)
			journal_warn(watch->capture->journal,
				     "a process's working set is missing, since pfmon may not read "
				     "its mappings; the program must be a readable file, and stay "
				     "dumpable");
		return;
	}
}

static void enrol_children(struct working_set *state, const struct member *parent, GQueue *due)
{
	g_autofree pid_t *tids = proc_threads(parent->pid);

	for (size_t i = 0; tids && tids[i]; i++) {
		g_autofree char *file = path_in(parent, tids[i], "children"), *list = NULL;
		char *rest;
		pid_t pid;

		if (!g_file_get_contents(file, &list, NULL, NULL))
			continue;
		for (rest = list; (pid = (pid_t)strtol(rest, &rest, 10));)
			if (!g_hash_table_contains(state->members, GINT_TO_POINTER(pid)) &&
			    enrol(state, pid))
				g_queue_push_tail(due, enrol(state, pid));
	}
}

static int drain(struct watch *watch, bool is_last_time)
{
	struct working_set *state = watch->state;
	GQueue due = G_QUEUE_INIT;
	struct member *member;
	GHashTableIter members;

	/* Drains come a little early or late, and the next would be a whole interval away. */
	if (!is_last_time && clock_now_ns() - state->looked_ns < INTERVAL_NS * 9 / 10)
		return 0;
	state->looked_ns = clock_now_ns();
	g_hash_table_iter_init(&members, state->members);
	while (g_hash_table_iter_next(&members, NULL, (void **)&member))
		g_queue_push_tail(&due, member);
	while ((member = g_queue_pop_head(&due))) {
		if (faccessat(member->directory, "task", F_OK, 0)) {
			g_hash_table_remove(state->members, GINT_TO_POINTER(member->pid));
			continue;
		}
		look_at(watch, member);
		enrol_children(state, member, &due);
	}
	return 0;
}

static void look_last(struct watch *watch, pid_t pid)
{
	const struct member *member = enrol(watch->state, pid);

	if (member)
		look_at(watch, member);
}

static void release(struct watch *watch)
{
	struct working_set *state = watch->state;

	if (!state)
		return;
	g_hash_table_unref(state->members);
	g_hash_table_unref(state->areas);
	g_free(state);
}

const struct probe working_set_probe = {
	.blind_spots =
		"which pages of a mapping were used, how often and by whom; a page that stays in "
		"the TLB, is used only as the interval ends, or is unmapped before; hugetlbfs",
	.excuse = excuse,
	.prepare = prepare,
	.begin = begin,
	.drain = drain,
	.farewell = look_last,
	.release = release,
};
