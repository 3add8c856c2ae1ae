// SPDX-License-Identifier: MIT
/* An OTF2 archive.  One file of the recording is in memory, and one of the archive open, at a time. */
#include <errno.h>

#include "base/compare.h"
#include "base/message.h"
#include "export/export.h"
#include "export/otf2/script.h"

#define SUFFIX	     ".otf2"
#define DEFAULT_PATH "pfmon-otf2"

/* Each costs two files, and a chunk that grows with the number of ranks. */
#define MAX_MISSING_RANKS 16384
#define TOO_MANY_MISSING \
	"over " G_STRINGIFY(MAX_MISSING_RANKS) " ranks have no file; use --format=chrome"

struct archive {
	OTF2_Archive *otf2;
	struct report *report;
	struct definitions definitions;
	const struct part *part;
	GPtrArray *scripts; /* of that part's threads */
	GHashTable *by_thread;
	char *error; /* libotf2's first.  It reports them all here, so no call's result is needed */
};

static OTF2_ErrorCode keep_error(void *data, const char *file, uint64_t line, const char *function,
				 OTF2_ErrorCode code, const char *format, va_list args)
{
	struct archive *archive = data;

	if (code > OTF2_SUCCESS && !archive->error)
		archive->error = g_strdup(OTF2_Error_GetDescription(code));
	return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
				   void *caller, bool is_final)
{
	return OTF2_FLUSH;
}

/* Readers want both of a location's files, even if they are empty.  @script may be NULL. */
static void write_place(struct archive *archive, guint id, const struct script *script)
{
	struct otf2_location *place = &g_array_index(archive->definitions.places,
						     struct otf2_location, id);
	OTF2_EvtWriter *out = archive->error ? NULL : OTF2_Archive_GetEvtWriter(archive->otf2, id);

	if (!out)
		return;
	if (script) {
		place->thread = script->thread;
		script_write(script, out);
	}
	OTF2_EvtWriter_GetNumberOfEvents(out, &place->nr_events);
	OTF2_Archive_CloseEvtWriter(archive->otf2, out);
	OTF2_Archive_CloseDefWriter(archive->otf2, OTF2_Archive_GetDefWriter(archive->otf2, id));
}

static int by_first_call(const void *one, const void *other)
{
	const struct script *a = *(void *const *)one, *b = *(void *const *)other;

	return COMPARE(a->first_call_ns, b->first_call_ns);
}

/* The thread that called MPI first speaks for its rank. */
static guint place_thread(struct definitions *definitions, const struct thread *thread)
{
	GArray *places = definitions->places;
	guint rank = (guint)thread->part->rank;

	if (places->len < definitions->recording->nr_ranks)
		g_array_set_size(places, definitions->recording->nr_ranks);
	if (rank < definitions->recording->nr_ranks &&
	    !g_array_index(places, struct otf2_location, rank).thread)
		return rank;
	return g_array_set_size(places, places->len + 1)->len - 1;
}

static void write_part(struct archive *archive)
{
	g_ptr_array_sort(archive->scripts, by_first_call);
	for (guint i = 0; i < archive->scripts->len; i++) {
		const struct script *script = archive->scripts->pdata[i];

		write_place(archive, place_thread(&archive->definitions, script->thread), script);
	}
	g_ptr_array_set_size(archive->scripts, 0);
	g_hash_table_remove_all(archive->by_thread);
}

static struct script *script_of(struct archive *archive, const struct track *track)
{
	const struct thread *thread = track->thread;
	struct script *script;

	if (archive->part != thread->part)
		write_part(archive);
	archive->part = thread->part;
	script = g_hash_table_lookup(archive->by_thread, thread);
	if (!script) {
		script = script_new(thread, &archive->definitions, &archive->report->notes);
		g_hash_table_insert(archive->by_thread, (void *)thread, script);
		g_ptr_array_add(archive->scripts, script);
	}
	return script;
}

static void add_slice(void *archive, const struct slice *slice)
{
	script_add_slice(script_of(archive, slice->track), slice);
}

static void add_off_cpu(void *archive, const struct off_cpu *off_cpu)
{
	struct slice slice = slice_of_off_cpu(off_cpu);

	add_slice(archive, &slice);
}

static void add_instant(void *data, const struct instant *instant)
{
	struct archive *archive = data;

	if (instant->stack)
		notes_add(&archive->report->notes,
			  "samples are left out; --format=chrome has them");
	else
		script_add_mark(script_of(archive, instant->track), instant);
}

static void add_flow(void *archive, const struct flow *flow)
{
	script_add_flow(script_of(archive, flow->track), flow);
}

static bool misses_too_many_ranks(const struct recording *recording)
{
	return recording->nr_ranks > recording->parts->len + MAX_MISSING_RANKS;
}

/* Every rank needs a location, and so does an archive. */
static void write_stand_ins(struct archive *archive)
{
	GArray *places = archive->definitions.places;

	if (!places->len) {
		notes_add(&archive->report->notes,
			  "the trace is empty; it shows the regions, marks "
			  "and MPI calls that pass the filters");
		g_array_set_size(places, MAX(archive->report->recording->nr_ranks, 1));
	}
	for (guint id = 0; id < places->len; id++)
		if (!g_array_index(places, struct otf2_location, id).thread)
			write_place(archive, id, NULL);
}

static void write_events(struct archive *archive)
{
	struct timeline_sink sink = { add_slice, add_instant, add_flow, archive, add_off_cpu };
	struct report *report = archive->report;
	struct timeline *timeline = timeline_new(report->recording, report->options, &sink);

	OTF2_Archive_OpenEvtFiles(archive->otf2);
	OTF2_Archive_OpenDefFiles(archive->otf2);
	recording_read(report->recording, &(struct listener){ timeline_hear, .data = timeline }, 1);
	/* A pipe has told its job's size only now. */
	if (!archive->error && misses_too_many_ranks(report->recording))
		archive->error = g_strdup(TOO_MANY_MISSING);
	write_part(archive);
	write_stand_ins(archive);
	OTF2_Archive_CloseDefFiles(archive->otf2);
	OTF2_Archive_CloseEvtFiles(archive->otf2);
	notes_add_all(&report->notes, &report->recording->notes);
	timeline_free(timeline);
}

/* A chunk is cleared for each location, and must hold the list of all ranks. */
static uint64_t definitions_chunk_size(const struct recording *recording)
{
	return MIN(OTF2_CHUNK_SIZE_MIN + UINT64_C(10) * recording->nr_ranks, OTF2_CHUNK_SIZE_MAX);
}

static void write_archive(struct archive *archive, const char *directory, const char *name)
{
	static const OTF2_FlushCallbacks flushing = { .otf2_pre_flush = always_flush };

	archive->otf2 = OTF2_Archive_Open(directory, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
					  definitions_chunk_size(archive->report->recording),
					  OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
	if (!archive->otf2)
		return;
	OTF2_Archive_SetFlushCallbacks(archive->otf2, &flushing, NULL);
	OTF2_Archive_SetSerialCollectiveCallbacks(archive->otf2);
	OTF2_Archive_SetCreator(archive->otf2, "pfmon");
	if (!archive->error)
		write_events(archive);
	if (!archive->error)
		definitions_write(&archive->definitions,
				  OTF2_Archive_GetGlobalDefWriter(archive->otf2));
	OTF2_Archive_Close(archive->otf2);
}

/* An archive is NAME.otf2, NAME.def and the directory NAME. */
static int make_way(const char *directory, const char *name)
{
	static const char *const suffixes[] = { SUFFIX, ".def", "" };

	for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
		g_autofree char *path = g_strdup_printf("%s/%s%s", directory, name, suffixes[i]);

		if (!lstat(path, &(struct stat){ 0 }))
			return fail(-EEXIST,
				    "%s exists; remove the archive, or name another with -o", path);
	}
	return g_mkdir_with_parents(directory, 0777) ? fail_errno(directory) : 0;
}

static int save_as(const char *directory, const char *name, struct report *report)
{
	g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);
	g_autoptr(GHashTable) by_thread = g_hash_table_new(NULL, NULL);
	struct archive archive = { .report = report, .scripts = scripts, .by_thread = by_thread };
	int err;

	if (misses_too_many_ranks(report->recording))
		return fail(-E2BIG, "cannot write an OTF2 archive: " TOO_MANY_MISSING);
	err = make_way(directory, name);
	if (err)
		return err;
	definitions_init(&archive.definitions, report->recording);
	OTF2_Error_RegisterCallback(keep_error, &archive);
	write_archive(&archive, directory, name);
	OTF2_Error_RegisterCallback(NULL, NULL);
	if (archive.error)
		err = fail(-EIO, "cannot write %s/%s" SUFFIX ": %s", directory, name,
			   archive.error);
	definitions_release(&archive.definitions);
	g_free(archive.error);
	return err;
}

static int save_otf2(const char *path, struct report *report)
{
	g_autofree char *directory = NULL, *name = NULL;

	if (!path) {
		int err = save_as(DEFAULT_PATH, "traces", report);

		if (!err)
			message("wrote " DEFAULT_PATH "/traces" SUFFIX);
		return err;
	}
	if (!*path || g_str_equal(path, "-"))
		return fail(-EINVAL, "an OTF2 archive is several files; give -o a directory");
	name = g_path_get_basename(path);
	if (!g_str_has_suffix(path, SUFFIX) || g_str_equal(name, SUFFIX))
		return save_as(path, "traces", report);
	directory = g_path_get_dirname(path);
	name[strlen(name) - strlen(SUFFIX)] = '\0';
	return save_as(directory, name, report);
}

const struct exporter export_otf2 = {
	.name = "otf2",
	.reads_recording = true,
	.omits_notes = true,
	.save = save_otf2,
};
