// SPDX-License-Identifier: MIT
/*
 * Tells of the processes that a preloaded runtime misses: those that never load it, and those
 * that outlive the recording.  It records nothing else.
 */
#include "follow/proc.h"
#include "record/source.h"
#include "record/tap.h"

#define MAX_NAMES 5

struct member {
	char program[TAP_NAME_SIZE]; /* from its exec until it maps a runtime; else empty */
};

/* Some processes, for a message. */
struct roll {
	unsigned int nr;
	unsigned int nr_names;
	char *names[MAX_NAMES + 2]; /* then perhaps "...", and NULL */
};

struct census {
	struct tap *tap;     /* NULL if the kernel has refused */
	GHashTable *members; /* by pid */
	struct roll unloaded;
	struct roll survivors;
	bool has_gaps;
	bool is_ending;
};

static struct census *census_of(const struct capture *capture)
{
	return capture->states[SOURCE_CENSUS];
}

static void roll_add(struct roll *roll, const char *name)
{
	g_autofree char *printable = g_strescape(name, "\\\"");

	roll->nr++;
	if (roll->nr_names > MAX_NAMES ||
	    g_strv_contains((const char *const *)roll->names, printable))
		return;
	roll->names[roll->nr_names] = g_strdup(roll->nr_names < MAX_NAMES ? printable : "...");
	roll->nr_names++;
}

static void roll_release(struct roll *roll)
{
	for (unsigned int i = 0; i < roll->nr_names; i++)
		g_free(roll->names[i]);
}

static void begin(struct capture *capture)
{
	static const struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.task = 1,
		.comm = 1,
		.mmap = 1,
	};
	struct census *census = capture->states[SOURCE_CENSUS] = g_new0(struct census, 1);
	int err = tap_open(&census->tap, &attr, 1, capture->pid);
	g_autofree char *reason = err ? tap_explain(err, "tell of new processes") : NULL;

	census->members = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (err)
		journal_note(capture->journal,
			     "if the command ran a program that is static, setuid or without "
			     "LD_PRELOAD, that is missing, and pfmon cannot tell: %s",
			     reason);
}

static int poll_fd(const struct capture *capture)
{
	const struct tap *tap = census_of(capture)->tap;

	return tap ? tap_fd(tap) : -1;
}

static struct member *get_member(struct census *census, pid_t pid)
{
	struct member *member = g_hash_table_lookup(census->members, GINT_TO_POINTER(pid));

	if (!member) {
		member = g_new0(struct member, 1);
		g_hash_table_insert(census->members, GINT_TO_POINTER(pid), member);
	}
	return member;
}

static void end_program(struct census *census, struct member *member)
{
	if (*member->program)
		roll_add(&census->unloaded, member->program);
	*member->program = '\0';
}

static bool is_runtime(const char *name)
{
	return g_str_has_prefix(name, "trace.so") || g_str_has_prefix(name, "sync.so");
}

/* A setuid program seems to exit just after its exec, when the kernel takes the event off it. */
static void hear(const struct tap_sample *news, void *data)
{
	struct census *census = data;
	struct member *member;

	if (news->pid != news->tid)
		return;
	member = get_member(census, (pid_t)news->pid);
	if (news->type == PERF_RECORD_COMM && news->misc & PERF_RECORD_MISC_COMM_EXEC) {
		end_program(census, member);
		memcpy(member->program, news->name, TAP_NAME_SIZE);
	} else if (news->type == PERF_RECORD_MMAP && is_runtime(news->name)) {
		*member->program = '\0';
	} else if (news->type == PERF_RECORD_EXIT) {
		end_program(census, member);
		g_hash_table_remove(census->members, GUINT_TO_POINTER(news->pid));
	}
}

static int drain(struct capture *capture, bool is_last_time)
{
	struct census *census = census_of(capture);

	census->is_ending = is_last_time;
	if (census->tap && tap_drain(census->tap, hear, census))
		census->has_gaps = true;
	return 0;
}

/* Without the kernel's news, the last rings still tell who may be left. */
static void close_stream(struct stream *stream)
{
	struct census *census = census_of(stream->capture);

	if (census->is_ending)
		get_member(census, stream->pid);
}

static void call_member(void *pid, void *member, void *data)
{
	struct proc_status status = proc_status(GPOINTER_TO_INT(pid));
	struct census *census = data;

	if (status.state && status.state != 'Z')
		roll_add(&census->survivors, status.name);
	else
		end_program(census, member);
}

static void warn_of(struct journal *journal, struct roll *roll, const char *what,
		    const char *advice)
{
	g_autofree char *names = g_strjoinv(", ", roll->names);

	if (roll->nr)
		journal_warn(journal, "%u %s %s (%s); %s", roll->nr,
			     roll->nr == 1 ? "process" : "processes", what, names, advice);
}

static void conclude(struct capture *capture)
{
	struct census *census = census_of(capture);

	g_hash_table_foreach(census->members, call_member, census);
	if (census->has_gaps)
		journal_warn(capture->journal, "processes came faster than pfmon could check that "
					       "each had loaded its runtime");
	else
		warn_of(capture->journal, &census->unloaded, "ran without pfmon's runtime",
			"a program is left out if it is static, setuid or 32-bit, or is started "
			"without LD_PRELOAD");
	warn_of(capture->journal, &census->survivors, "outlived the recording",
		"whatever came later is left out, so keep a daemon in the foreground");
}

static void release(struct capture *capture)
{
	struct census *census = census_of(capture);

	if (!census)
		return;
	tap_close(census->tap);
	g_hash_table_unref(census->members);
	roll_release(&census->unloaded);
	roll_release(&census->survivors);
	g_free(census);
}

const struct record_source census_source = {
	.serves = SOURCE_BIT(SOURCE_CALLS) | SOURCE_BIT(SOURCE_HEAP) | SOURCE_BIT(SOURCE_SYNC),
	.begin = begin,
	.poll_fd = poll_fd,
	.drain = drain,
	.conclude = conclude,
	.release = release,
	.close = close_stream,
};
