// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "follow/maps.h"
#include "follow/proc.h"
#include "record/mem/homes.h"

#define RUN_PAGES  16
#define BATCH_RUNS 256

/* A process's last accesses are on record well within this time. */
#define ROLL_CALL_NS UINT64_C(2000000000)

/* To find the resident pages of a larger mapping would hold its process up for seconds. */
#define MAX_SWEPT_SIZE	(UINT64_C(256) << 30)
#define PAGEMAP_PRESENT (UINT64_C(1) << 63)

/* Nodes are 1 + their number.  Times are milliseconds, and wrap. */
struct sighting {
	uint16_t node : 15;
	uint16_t has_left : 1; /* so one on another node is another page */
	uint16_t earlier_node; /* until @moved_ms */
	uint32_t seen_ms;
	uint32_t moved_ms;
};

/* Neighbouring pages.  A run is short, so that a lone page costs little. */
struct run {
	uint64_t index;
	pid_t pid;
	pid_t tid;
	uint16_t asked;	  /* a bit for each page */
	uint16_t leaving; /* likewise */
	struct sighting pages[RUN_PAGES];
};

struct huge_page {
	uint64_t start;
	pid_t pid;
	unsigned int order;
};

struct homes {
	char *directory;
	unsigned int nr_nodes;
	int only_node;
	GHashTable *nodes_by_cpu;

	unsigned int page_shift;
	GHashTable *runs;
	struct run *latest;
	GPtrArray *asked;

	GHashTable *huge_pages;
	uint64_t huge_orders; /* a bit for each that has been met */

	GHashTable *pids; /* to whether it was gone at the last roll call */
	uint64_t roll_call_ns;

	uint64_t nr_moves;
	int refusal; /* an errno of move_pages() */
};

static guint hash_run(gconstpointer key)
{
	const struct run *run = key;

	return hash_number(run->index + ((uint64_t)run->pid << 40));
}

static gboolean is_same_run(gconstpointer a, gconstpointer b)
{
	const struct run *one = a, *other = b;

	return one->index == other->index && one->pid == other->pid;
}

static guint hash_huge_page(gconstpointer key)
{
	const struct huge_page *page = key;

	return hash_number(page->start + page->pid);
}

static gboolean is_same_huge_page(gconstpointer a, gconstpointer b)
{
	return !memcmp(a, b, sizeof(struct huge_page));
}

/* The N of the next entry that is named @prefix and N; or -1. */
static int next_numbered(GDir *directory, const char *prefix)
{
	const char *name;
	guint64 number;

	while (directory && (name = g_dir_read_name(directory)))
		if (g_str_has_prefix(name, prefix) &&
		    g_ascii_string_to_unsigned(name + strlen(prefix), 10, 0, INT16_MAX - 1, &number,
					       NULL))
			return (int)number;
	return -1;
}

static void read_cpus(struct homes *homes, int node)
{
	g_autofree char *path = g_strdup_printf("%s/node%d", homes->directory, node);
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);

	for (int cpu; (cpu = next_numbered(directory, "cpu")) >= 0;)
		g_hash_table_insert(homes->nodes_by_cpu, GINT_TO_POINTER(cpu),
				    GINT_TO_POINTER(node));
}

static void read_nodes(struct homes *homes, const char *path)
{
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);

	homes->only_node = NODE_UNKNOWN;
	for (int node; (node = next_numbered(directory, "node")) >= 0;) {
		homes->only_node = homes->nr_nodes++ ? NODE_UNKNOWN : node;
		read_cpus(homes, node);
	}
}

struct homes *homes_new(const char *directory)
{
	struct homes *homes = g_new0(struct homes, 1);

	homes->directory = g_strdup(directory);
	homes->nodes_by_cpu = g_hash_table_new(NULL, NULL);
	homes->page_shift = __builtin_ctz(getpagesize());
	homes->runs = g_hash_table_new_full(hash_run, is_same_run, g_free, NULL);
	homes->asked = g_ptr_array_new();
	homes->huge_pages = g_hash_table_new_full(hash_huge_page, is_same_huge_page, g_free, NULL);
	homes->pids = g_hash_table_new(NULL, NULL);
	read_nodes(homes, directory);
	return homes;
}

void homes_free(struct homes *homes)
{
	if (!homes)
		return;
	g_hash_table_unref(homes->huge_pages);
	g_hash_table_unref(homes->pids);
	g_ptr_array_unref(homes->asked);
	g_hash_table_unref(homes->runs);
	g_hash_table_unref(homes->nodes_by_cpu);
	g_free(homes->directory);
	g_free(homes);
}

bool homes_differ(const struct homes *homes)
{
	return homes->nr_nodes > 1;
}

int homes_node_of_cpu(struct homes *homes, int cpu)
{
	void *node;

	if (homes_differ(homes) &&
	    g_hash_table_lookup_extended(homes->nodes_by_cpu, GINT_TO_POINTER(cpu), NULL, &node))
		return GPOINTER_TO_INT(node);
	return homes->only_node;
}

static struct run *find_run(struct homes *homes, pid_t pid, uint64_t page)
{
	struct run key;

	key.index = page / RUN_PAGES;
	key.pid = pid;
	if (!homes->latest || !is_same_run(homes->latest, &key))
		homes->latest = g_hash_table_lookup(homes->runs, &key);
	return homes->latest;
}

static struct run *ask_for_page(struct homes *homes, pid_t pid, pid_t tid, uint64_t page)
{
	struct run *run = find_run(homes, pid, page);

	if (!run) {
		run = g_new(struct run, 1);
		*run = (struct run){ .index = page / RUN_PAGES, .pid = pid };
		g_hash_table_add(homes->runs, run);
		g_hash_table_insert(homes->pids, GINT_TO_POINTER(pid), NULL);
	}
	if (!run->asked)
		g_ptr_array_add(homes->asked, run);
	run->asked |= 1 << page % RUN_PAGES;
	run->tid = tid;
	return run;
}

void homes_ask(struct homes *homes, pid_t pid, pid_t tid, uint64_t address)
{
	if (homes_differ(homes))
		ask_for_page(homes, pid, tid, address >> homes->page_shift);
}

/* A process whose resident pages are sought, through one of its threads. */
struct sweep {
	struct homes *homes;
	pid_t pid, tid;
	FILE *pagemap;
};

static void ask_for_leaving_page(const struct sweep *sweep, uint64_t page)
{
	ask_for_page(sweep->homes, sweep->pid, sweep->tid, page)->leaving |= 1 << page % RUN_PAGES;
}

static void sweep_pages(const struct sweep *sweep, uint64_t page, uint64_t end)
{
	uint64_t entries[4096];

	while (page < end) {
		ssize_t size = pread(fileno(sweep->pagemap), entries,
				     MIN(end - page, G_N_ELEMENTS(entries)) * sizeof(*entries),
				     (off_t)(page * sizeof(*entries)));

		if (size <= 0)
			return;
		for (size_t i = 0; i < size / sizeof(*entries); i++, page++)
			if (entries[i] & PAGEMAP_PRESENT)
				ask_for_leaving_page(sweep, page);
	}
}

static void sweep_range(const struct sweep *sweep, uint64_t start, uint64_t end)
{
	unsigned int shift = sweep->homes->page_shift;

	if (start < end && end - start <= MAX_SWEPT_SIZE)
		sweep_pages(sweep, start >> shift, ((end - 1) >> shift) + 1);
}

static void sweep_mappings(const struct sweep *sweep)
{
	FILE *maps = proc_open(sweep->tid, "maps");
	g_autofree char *line = NULL;
	struct maps_line mapping;
	size_t size;

	if (!maps)
		return;
	while (getline(&line, &size, maps) > 0)
		if (maps_line_parse(&mapping, line) && mapping.is_readable)
			sweep_range(sweep, mapping.start, mapping.end);
	fclose(maps);
}

void homes_ask_last(struct homes *homes, pid_t pid, uint64_t start, uint64_t length)
{
	struct sweep sweep = { .homes = homes, .pid = pid };

	if (!homes_differ(homes))
		return;
	sweep.tid = proc_thread_with_memory(pid);
	sweep.pagemap = proc_open(sweep.tid, "pagemap");
	if (!sweep.pagemap)
		return;
	if (length == HOMES_EVERYTHING)
		sweep_mappings(&sweep);
	else
		sweep_range(&sweep, start, start + length);
	fclose(sweep.pagemap);
}

/* All that is known of a move is that it came between two looks. */
static void note_sighting(struct homes *homes, struct sighting *page, int node, uint32_t now_ms)
{
	if (page->node && page->node != node + 1) {
		page->earlier_node = page->node;
		page->moved_ms = page->seen_ms;
		if (!page->has_left) {
			page->moved_ms += (now_ms - page->seen_ms) / 2;
			homes->nr_moves++;
		}
		page->has_left = false;
	}
	page->node = node + 1;
	page->seen_ms = now_ms;
}

/* A process whose first thread has exited answers only to its others. */
static bool query(struct homes *homes, const struct run *run, size_t nr, const uintptr_t *addresses,
		  int *nodes)
{
	if (!syscall(SYS_move_pages, run->pid, nr, addresses, NULL, nodes, 0) ||
	    (errno == EINVAL && !syscall(SYS_move_pages, run->tid, nr, addresses, NULL, nodes, 0)))
		return true;
	if (errno != ESRCH && errno != EINVAL)
		homes->refusal = errno;
	return false;
}

#define for_each_asked(i, run)                                                             \
	for (unsigned int bits = (run)->asked, i; bits && (i = __builtin_ctz(bits), true); \
	     bits &= bits - 1)

/* @runs are of one process. */
static void look_at(struct homes *homes, struct run **runs, size_t nr_runs, uint32_t now_ms)
{
	uintptr_t addresses[BATCH_RUNS * RUN_PAGES];
	int nodes[BATCH_RUNS * RUN_PAGES], *node = nodes;
	size_t nr = 0;

	for (size_t r = 0; r < nr_runs; r++)
		for_each_asked(i, runs[r])
			addresses[nr++] = (runs[r]->index * RUN_PAGES + i) << homes->page_shift;
	if (!query(homes, *runs, nr, addresses, nodes))
		return;
	for (size_t r = 0; r < nr_runs; r++)
		for_each_asked(i, runs[r]) {
			if (*node >= 0) {
				note_sighting(homes, &runs[r]->pages[i], *node, now_ms);
				runs[r]->pages[i].has_left |= runs[r]->leaving >> i & 1;
			}
			node++;
		}
}

static int compare_pids(const void *a, const void *b)
{
	return (*(struct run *const *)a)->pid - (*(struct run *const *)b)->pid;
}

static gboolean is_stray_run(void *run, void *unused, void *pids)
{
	return !g_hash_table_contains(pids, GINT_TO_POINTER(((struct run *)run)->pid));
}

static gboolean is_stray_huge_page(void *page, void *unused, void *pids)
{
	return !g_hash_table_contains(pids, GINT_TO_POINTER(((struct huge_page *)page)->pid));
}

static void forget_the_dead(struct homes *homes)
{
	guint nr_pids = g_hash_table_size(homes->pids);
	GHashTableIter pids;
	void *pid, *was_gone;

	for (g_hash_table_iter_init(&pids, homes->pids);
	     g_hash_table_iter_next(&pids, &pid, &was_gone);) {
		bool is_gone = kill(GPOINTER_TO_INT(pid), 0) && errno == ESRCH;

		if (is_gone && was_gone)
			g_hash_table_iter_remove(&pids);
		else
			g_hash_table_iter_replace(&pids, GINT_TO_POINTER(is_gone));
	}
	if (g_hash_table_size(homes->pids) == nr_pids)
		return;
	homes->latest = NULL;
	g_hash_table_foreach_remove(homes->runs, is_stray_run, homes->pids);
	g_hash_table_foreach_remove(homes->huge_pages, is_stray_huge_page, homes->pids);
}

void homes_look(struct homes *homes, uint64_t now_ns)
{
	struct run **runs = (struct run **)homes->asked->pdata;
	size_t nr = homes->asked->len;

	g_ptr_array_sort(homes->asked, compare_pids);
	for (size_t first = 0, end = 0; first < nr; first = end) {
		while (end < MIN(nr, first + BATCH_RUNS) && runs[end]->pid == runs[first]->pid)
			end++;
		look_at(homes, runs + first, end - first, now_ns / NSEC_PER_MSEC);
	}
	for (size_t i = 0; i < nr; i++)
		runs[i]->asked = runs[i]->leaving = 0;
	g_ptr_array_set_size(homes->asked, 0);
	if (now_ns - homes->roll_call_ns >= ROLL_CALL_NS) {
		homes->roll_call_ns = now_ns;
		forget_the_dead(homes);
	}
}

int homes_find(struct homes *homes, pid_t pid, uint64_t address, uint64_t time_ns)
{
	uint64_t number = address >> homes->page_shift;
	const struct run *run = homes_differ(homes) ? find_run(homes, pid, number) : NULL;
	const struct sighting *page;

	if (!run)
		return homes->only_node;
	page = &run->pages[number % RUN_PAGES];
	if (page->earlier_node && (int32_t)(time_ns / NSEC_PER_MSEC - page->moved_ms) <= 0)
		return page->earlier_node - 1;
	return page->node - 1;
}

static struct huge_page *find_huge_page(const struct homes *homes, pid_t pid, uint64_t address)
{
	struct huge_page *found = NULL;

	for (uint64_t orders = homes->huge_orders; orders && !found; orders &= orders - 1) {
		unsigned int order = __builtin_ctzll(orders), shift = order + homes->page_shift;

		found = g_hash_table_lookup(homes->huge_pages,
					    &(struct huge_page){ address >> shift << shift, pid,
								 order });
	}
	return found;
}

void homes_note_size(struct homes *homes, pid_t pid, uint64_t start, uint64_t size)
{
	struct huge_page page = { start, pid, __builtin_ctzll(size) - homes->page_shift };
	struct huge_page *former = find_huge_page(homes, pid, start);

	if (former)
		g_hash_table_remove(homes->huge_pages, former);
	if (!page.order)
		return;
	g_hash_table_insert(homes->pids, GINT_TO_POINTER(pid), NULL);
	homes->huge_orders |= UINT64_C(1) << page.order;
	g_hash_table_add(homes->huge_pages, g_memdup2(&page, sizeof(page)));
}

unsigned int homes_huge_order(const struct homes *homes, pid_t pid, uint64_t address)
{
	const struct huge_page *page = find_huge_page(homes, pid, address);

	return page ? page->order : 0;
}

char *homes_notes(const struct homes *homes)
{
	GString *notes = g_string_new("");

	if (!homes->nr_nodes)
		g_string_append_printf(notes,
				       "nodes are unknown: this kernel has no NUMA, or hides %s\n",
				       homes->directory);
	if (homes->refusal)
		g_string_append_printf(notes,
				       "some pages' nodes are unknown: move_pages: %s; a container "
				       "must allow that call, and the program stay dumpable\n",
				       g_strerror(homes->refusal));
	if (homes->nr_moves)
		g_string_append_printf(
			notes,
			"pages were found on another node than before, %" G_GUINT64_FORMAT
			" times; accesses count where a page was at the nearest look\n",
			homes->nr_moves);
	g_strchomp(notes->str);
	return g_string_free(notes, !notes->len);
}
