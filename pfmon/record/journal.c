// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "base/message.h"
#include "base/strings.h"
#include "record/journal.h"

/* Past this, the names are forgotten, and defined again as they come. */
#define MAX_NAMES (1 << 16)
#define MAX_NOTES 200

struct journal {
	struct pmu_writer *writer;
	const char *name;
	int error; /* once it has been reported */
	uint64_t time_ns;
	uint32_t nr_records[UINT8_MAX + 1]; /* by kind */
	GHashTable *events;
	GHashTable *names;
	GHashTable *notes;
	char *warnings;
};

static GHashTable *table_of_texts(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

int journal_open(struct journal **journal, int fd, const char *name)
{
	struct pmu_writer *writer;
	int err = pmu_writer_open(&writer, fd);

	if (err)
		return fail(err, "cannot write the recording to %s: %s", name,
			    pmu_record_error_message());
	*journal = g_new(struct journal, 1);
	**journal = (struct journal){ writer,
				      name,
				      .time_ns = clock_now_ns(),
				      .events = table_of_texts(),
				      .names = table_of_texts(),
				      .notes = table_of_texts() };
	return 0;
}

void journal_close(struct journal *journal)
{
	if (!journal)
		return;
	pmu_writer_close(journal->writer);
	g_hash_table_unref(journal->events);
	g_hash_table_unref(journal->names);
	g_hash_table_unref(journal->notes);
	free(journal->warnings);
	g_free(journal);
}

static int check(struct journal *journal, int err)
{
	if (err && !journal->error)
		journal->error = fail(err,
				      "cannot write the recording to %s: %s; it is incomplete, "
				      "but what was written can be read",
				      journal->name, pmu_record_error_message());
	return journal->error;
}

int journal_flush(struct journal *journal)
{
	return check(journal, pmu_writer_flush(journal->writer));
}

int journal_finish(struct journal *journal)
{
	return journal->error ?: check(journal, pmu_writer_finish(journal->writer));
}

/* After a record that is missing, later ones would have the wrong ids. */
static void put(struct journal *journal, const struct pmu_record *record)
{
	if (!journal->error)
		check(journal, pmu_writer_add(journal->writer, record));
}

void journal_advance(struct journal *journal, uint64_t time_ns)
{
	journal->time_ns = MAX(journal->time_ns, time_ns);
}

uint32_t journal_add(struct journal *journal, struct pmu_record record)
{
	record.time_ns = journal->time_ns;
	put(journal, &record);
	return ++journal->nr_records[record.kind];
}

void journal_open_track(struct journal *journal, struct journal_track *track, pid_t pid, pid_t tid,
			const GArray *event_ids)
{
	const struct pmu_record record = {
		.kind = PMU_RECORD_TRACK,
		FIELDS([PMU_THREAD_PID] = pid, [PMU_THREAD_TID] = tid),
		.values = event_ids ? (const uint64_t *)event_ids->data : NULL,
		.nr_values = event_ids ? event_ids->len : 0,
	};

	*track = (struct journal_track){ .id = journal_add(journal, record) };
}

void journal_put_in_track(struct journal *journal, struct journal_track *track,
			  struct pmu_record *record)
{
	record->track = track->id;
	record->time_ns = track->time_ns = MAX(track->time_ns, record->time_ns);
	put(journal, record);
}

void journal_close_track(struct journal *journal, struct journal_track *track)
{
	if (track->id)
		journal_add_to_track(journal, track,
				     (struct pmu_record){ .kind = PMU_RECORD_TRACK_END });
	track->id = 0;
}

static char *event_key(const struct journal_event *definition)
{
	return g_strdup_printf("%u %s\n%s", definition->event->levels, definition->event->name,
			       definition->detail ?: "");
}

uint32_t journal_define_event(struct journal *journal, const struct journal_event *definition)
{
	const struct pmu_event *event = definition->event;
	const union {
		double real;
		uint64_t bits;
	} scale = { event->scale };
	const struct pmu_record record = {
		.kind = PMU_RECORD_EVENT,
		FIELDS([PMU_EVENT_LEVELS] = event->levels, [PMU_EVENT_SCALE] = scale.bits,
		       [PMU_EVENT_PERIOD] = definition->period,
		       [PMU_EVENT_RANDOM_MASK] = definition->random_mask),
		TEXTS([PMU_EVENT_NAME] = event->name, [PMU_EVENT_UNIT] = event->unit,
		      [PMU_EVENT_DETAIL] = definition->detail),
	};
	uint32_t id = journal_add(journal, record);

	g_hash_table_insert(journal->events, event_key(definition), GUINT_TO_POINTER(id));
	return id;
}

uint32_t journal_event(struct journal *journal, const struct journal_event *definition)
{
	g_autofree char *key = event_key(definition);

	return GPOINTER_TO_UINT(g_hash_table_lookup(journal->events, key)) ?:
		       journal_define_event(journal, definition);
}

uint32_t journal_name(struct journal *journal, const char *text)
{
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(journal->names, text));

	if (id)
		return id;
	if (g_hash_table_size(journal->names) == MAX_NAMES)
		g_hash_table_remove_all(journal->names);
	id = journal_add(journal, (struct pmu_record){ .kind = PMU_RECORD_NAME, TEXTS(text) });
	g_hash_table_insert(journal->names, g_strdup(text), GUINT_TO_POINTER(id));
	return id;
}

static bool add_note(struct journal *journal, const char *text)
{
	if (!*text || !g_hash_table_add(journal->notes, g_strdup(text)))
		return false;
	journal_add(journal, (struct pmu_record){ .kind = PMU_RECORD_NOTE, TEXTS(text) });
	return true;
}

void journal_note(struct journal *journal, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	add_note(journal, g_hash_table_size(journal->notes) < MAX_NOTES ?
				  text :
				  "there were more notes than a recording keeps");
}

void journal_warn(struct journal *journal, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	journal_warn_lines(journal, text);
}

void journal_warn_lines(struct journal *journal, const char *lines)
{
	g_auto(GStrv) all = g_strsplit(lines ?: "", "\n", 0);

	for (char **line = all; *line; line++)
		if (add_note(journal, *line))
			string_append(&journal->warnings, "\n", *line);
}

const char *journal_warnings(const struct journal *journal)
{
	return journal->warnings;
}
