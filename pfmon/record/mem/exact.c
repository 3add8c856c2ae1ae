// SPDX-License-Identifier: MIT
/* The probe for programs that were built with the compiler's hooks. */
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/installation.h"
#include "base/message.h"
#include "debuginfo/elf/elf_file.h"
#include "record/areas/areas.h"
#include "record/loadable.h"
#include "record/mem/exact_table.h"
#include "record/mem/homes.h"
#include "record/mem/probe.h"
#include "record/source.h"

/* Each harvest puts every busy page on record again, so it is rare unless the times matter. */
#define BRISK_PERIOD_NS (NSEC_PER_SEC / 20)
#define CALM_PERIOD_NS	NSEC_PER_SEC

#define HOW_TO_BUILD "compile it with $(pfmon mem --cflags), and link it with $(pfmon mem --libs)"

struct thread {
	pid_t pid;
	pid_t tid;
	struct exact_reader *reader; /* NULL once it has ended */
	GArray *news;		     /* struct exact_sum.  Any ring may yet define their keys */
	uint64_t news_ns;
	uint64_t began_ns; /* its keys are of the program that ran then, even after an exec */
};

struct exact {
	GPtrArray *threads;
	uint64_t harvested_ns;
	bool has_met_hooks;
};

static bool lacks_hooks(const char *command)
{
	g_autofree char *path = loadable_path(command);
	struct elf_file file = {};
	GElf_Shdr header;
	bool has_hooks = path && !elf_file_open(&file, path) &&
			 elf_file_section(&file, EXACT_SECTION, &header);

	elf_file_close(&file);
	return !has_hooks;
}

/* A user who names this probe may know of hooks in a library, or in a program run later. */
static char *excuse(const struct capture *capture)
{
	const char *command = capture->count.program ?: capture->count.command[0];
	g_autofree char *tracer = installation_find("trace.so");

	if (!tracer)
		return g_strdup("this pfmon has no tracer, which is for x86-64 and arm64");
	if (g_strcmp0(capture->config->mem.probe, "exact") && lacks_hooks(command))
		return g_strdup("the program was not built for it; " HOW_TO_BUILD);
	return NULL;
}

static void free_thread(void *data)
{
	struct thread *thread = data;

	if (thread->reader)
		exact_reader_close(thread->reader);
	g_array_unref(thread->news);
	g_free(thread);
}

static int prepare(struct watch *watch)
{
	const struct count_config *count = &watch->capture->count;
	const char *mode = homes_differ(watch->capture->homes) ? EXACT_BY_NODE : EXACT_ONE_NODE;
	struct exact *exact = watch->state = g_new0(struct exact, 1);
	int err = loadable_check(count->program ?: count->command[0]);

	exact->threads = g_ptr_array_new_with_free_func(free_thread);
	if (err)
		return err;
	return setenv(EXACT_VARIABLE, mode, true) ? fail_no_memory() :
						    areas_want_keys(watch->capture);
}

static void release(struct watch *watch)
{
	g_autofree struct exact *exact = watch->state;

	g_ptr_array_unref(exact->threads);
}

static void hand_over(struct watch *watch, struct thread *thread)
{
	for (guint i = 0; i < thread->news->len; i++) {
		const struct exact_sum *sum = &g_array_index(thread->news, struct exact_sum, i);
		struct access access = {
			.time_ns = thread->news_ns,
			.address = exact_tag_address(sum->tag),
			.reads = sum->counts[EXACT_READ],
			.writes = sum->counts[EXACT_WRITE],
			.pid = thread->pid,
			.tid = thread->tid,
			.node = exact_tag_node(sum->tag),
		};

		access.area = areas_find_key(watch->capture, access.pid, sum->key, access.address,
					     sum->key ? thread->began_ns : access.time_ns);
		watch_add(watch, &access, 1);
	}
	g_array_set_size(thread->news, 0);
}

static void hand_over_all(struct watch *watch)
{
	struct exact *exact = watch->state;

	for (guint i = 0; i < exact->threads->len;) {
		struct thread *thread = exact->threads->pdata[i];

		hand_over(watch, thread);
		if (thread->reader)
			i++;
		else
			g_ptr_array_remove_index_fast(exact->threads, i);
	}
}

static void harvest(struct thread *thread)
{
	thread->news_ns = clock_now_ns();
	exact_reader_harvest(thread->reader, thread->news);
}

/* The rings have been read since the last time, so the keys of all older news are known. */
static int drain(struct watch *watch, bool is_last_time)
{
	const struct capture *capture = watch->capture;
	bool is_brisk = capture->config->mem.is_live || homes_differ(capture->homes);
	struct exact *exact = watch->state;

	hand_over_all(watch);
	if (clock_now_ns() - exact->harvested_ns < (is_brisk ? BRISK_PERIOD_NS : CALM_PERIOD_NS))
		return 0;
	for (guint i = 0; i < exact->threads->len; i++)
		harvest(exact->threads->pdata[i]);
	exact->harvested_ns = clock_now_ns();
	return 0;
}

static void conclude(struct watch *watch)
{
	struct exact *exact = watch->state;

	hand_over_all(watch);
	if (!exact->has_met_hooks)
		journal_warn(watch->capture->journal,
			     "no code that was built for exact counts has accessed memory; "
			     "to count a program's accesses, " HOW_TO_BUILD);
}

static int open_table(struct exact_reader **reader, pid_t owner, uint32_t owners_fd)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/fd/%u", owner, owners_fd);
	struct stat status;
	int fd = open_regular(path, &status), err;

	if (fd < 0)
		return fd;
	err = exact_reader_open(reader, fd);
	close(fd);
	return err;
}

/* The thread waits for this.  A process whose first thread has left shows no descriptors. */
static void read_table(struct watch *watch, struct stream *stream, uint32_t fd)
{
	struct exact *exact = watch->state;
	struct exact_reader *reader;
	struct thread *thread;

	exact->has_met_hooks = true;
	if (open_table(&reader, stream->pid, fd) && open_table(&reader, stream->tid, fd)) {
		journal_warn(watch->capture->journal,
			     "some threads' accesses are missing, since pfmon could not map their "
			     "tables; the program must stay dumpable, and see 'ulimit -v'");
		return;
	}
	thread = stream->states[SOURCE_MEM] = g_new(struct thread, 1);
	*thread = (struct thread){ stream->pid, stream->tid, reader,
				   .news = g_array_new(false, false, sizeof(struct exact_sum)) };
	thread->began_ns = clock_now_ns();
	g_ptr_array_add(exact->threads, thread);
}

static int read_sum(struct thread *thread, uint32_t index, const struct pmui_sum_record *record)
{
	const struct exact_sum last = { record->tag,
					{ record->reads, record->writes },
					record->key };

	if (!thread->news->len)
		thread->news_ns = clock_now_ns();
	return exact_reader_retire(thread->reader, index, last, thread->news);
}

static int read_record(struct watch *watch, struct stream *stream, struct pmui_record header,
		       const void *record)
{
	struct thread *thread = stream->states[SOURCE_MEM];

	if (header.kind == PMUI_RECORD_EXACT_TABLE) {
		if (thread)
			return -EBADMSG;
		read_table(watch, stream, header.id);
		return 0;
	}
	if (header.nr_words * 8 < sizeof(struct pmui_sum_record))
		return -EBADMSG;
	return thread ? read_sum(thread, header.id, record) : 0;
}

static void close_stream(struct watch *watch, struct stream *stream)
{
	struct thread *thread = stream->states[SOURCE_MEM];

	if (!thread)
		return;
	harvest(thread);
	g_clear_pointer(&thread->reader, exact_reader_close);
}

const struct probe exact_probe = {
	.blind_spots = "code built without the hooks (libc's memcpy, other libraries, assembly, "
		       "the kernel), const tables, and locals whose address is never passed on",
	.excuse = excuse,
	.prepare = prepare,
	.drain = drain,
	.conclude = conclude,
	.release = release,
	.ring_kinds = RING_KIND(PMUI_RECORD_EXACT_TABLE) | RING_KIND(PMUI_RECORD_EXACT_SUM),
	.read = read_record,
	.close = close_stream,
};
