// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "model/endpoint.h"
#include "model/files.h"
#include "model/input.h"
#include "model/merge.h"
#include "model/pool.h"
#include "model/progress.h"
#include "model/recording.h"

#define RECORDS_PER_UPDATE 16384
#define LOOK_AHEAD	   4

struct pass {
	struct recording *recording;
	const struct listener *listeners;
	size_t nr_listeners;
	struct progress progress;
	uint64_t nr_records;
	uint64_t bytes_done; /* of earlier files */
	uint64_t bytes;
	guint next_endpoint; /* of the part being read */
	uint64_t nr_unsurveyed;
	uint64_t nr_moved;
	uint64_t longest_move_ns;
};

int recording_open(struct recording **recording, const char *const *paths, size_t nr_paths)
{
	struct pool *pool = pool_new();
	int err = 0;

	*recording = g_new(struct recording, 1);
	**recording = (struct recording){
		.parts = g_ptr_array_new_with_free_func((GDestroyNotify)part_free),
		.events = pool_objects(pool, POOL_EVENTS),
		.threads = pool_objects(pool, POOL_THREADS),
		.stacks = pool_objects(pool, POOL_STACKS),
		.communicators = pool_objects(pool, POOL_COMMUNICATORS),
		.pool = pool,
		.strangers = g_ptr_array_new_with_free_func((GDestroyNotify)part_free),
	};
	for (size_t i = 0; !err && i < nr_paths; i++)
		err = files_add(*recording, paths[i]);
	if (err)
		g_clear_pointer(recording, recording_close);
	else
		merge_sort_parts(*recording);
	return err;
}

void recording_close(struct recording *recording)
{
	notes_clear(&recording->faults);
	notes_clear(&recording->notes);
	g_ptr_array_unref(recording->strangers);
	g_ptr_array_unref(recording->parts);
	pool_free(recording->pool);
	g_free(recording);
}

static bool includes_file(const GPtrArray *parts, const struct stat *file)
{
	for (guint i = 0; i < parts->len; i++) {
		const struct stat *own = &((const struct part *)parts->pdata[i])->input->file;

		if (own->st_dev == file->st_dev && own->st_ino == file->st_ino)
			return true;
	}
	return false;
}

bool recording_includes_file(const struct recording *recording, const struct stat *file)
{
	return S_ISREG(file->st_mode) &&
	       (includes_file(recording->parts, file) || includes_file(recording->strangers, file));
}

static void tell(const struct pass *pass, const struct track *track,
		 const struct pmu_record *record)
{
	bool is_wanted = filter_passes_record(&pass->recording->filter, track, record);

	for (size_t i = 0; i < pass->nr_listeners; i++)
		if (is_wanted || pass->listeners[i].hears_all)
			pass->listeners[i].hear(pass->listeners[i].data, track, record);
}

/* From then on its id stands for the unknown track, which itself ends last. */
static void end_track(const struct pass *pass, struct part *part, guint id, uint64_t time_ns)
{
	static const uint64_t no_fields[PMU_RECORD_MAX_FIELDS];
	const struct track *track = part_track(part, id);

	if (id && track == part_track(part, 0))
		return;
	tell(pass, track,
	     &(struct pmu_record){ PMU_RECORD_TRACK_END, id, time_ns, .fields = no_fields });
	part->tracks->pdata[id] = part->tracks->pdata[0];
}

/* Counts the timestamps that had to be moved beyond their clock's correction. */
static uint64_t correct(struct pass *pass, struct part *part, uint64_t elapsed_ns)
{
	uint64_t aligned_ns = timemap_align(&part->timemap, elapsed_ns);
	uint64_t shift_ns = timemap_shift_at(&part->timemap, aligned_ns);

	part->elapsed_ns = MAX(part->elapsed_ns, elapsed_ns);
	pass->nr_moved += !!shift_ns;
	pass->longest_move_ns = MAX(pass->longest_move_ns, shift_ns);
	return time_add(aligned_ns, shift_ns);
}

/* Of a record whose field @duration says how long it lasts. */
static void relay_stretch(struct pass *pass, struct part *part, struct pmu_record record,
			  int duration)
{
	uint64_t fields[PMU_RECORD_MAX_FIELDS], begin_ns = part_elapsed(part, &record);
	uint64_t end_ns = time_add(begin_ns, record.fields[duration]);

	record.fields = memcpy(fields, record.fields, sizeof(fields));
	record.time_ns = correct(pass, part, begin_ns);
	fields[duration] = correct(pass, part, end_ns) - record.time_ns;
	if (record.kind == PMU_RECORD_WAIT)
		fields[PMU_WAIT_WOKEN_NS] =
			timemap_apply(&part->timemap,
				      time_add(begin_ns, fields[PMU_WAIT_WOKEN_NS])) -
			record.time_ns;
	tell(pass, part_track(part, record.track), &record);
}

/* The first pass has not seen those of a pipe, or what a file has gained since. */
static void relay_message(struct pass *pass, struct part *part, struct pmu_record record)
{
	const struct track *track = part_track(part, record.track);
	uint64_t elapsed_ns = part_elapsed(part, &record);

	/* The other ends are all over memory. */
	if (pass->next_endpoint + LOOK_AHEAD < part->endpoints->len)
		__builtin_prefetch(part_endpoint(part, pass->next_endpoint + LOOK_AHEAD)->partner);
	if (pass->next_endpoint < part->endpoints->len) {
		part->message = endpoint_message(part_endpoint(part, pass->next_endpoint++));
	} else {
		struct message_end call = { part->rank, track->thread, part_location(part, 0),
					    .begin_ns = elapsed_ns, .end_ns = elapsed_ns };
		struct endpoint endpoint = endpoint_of(part, &call, &record);

		part->message = endpoint_message(&endpoint);
		pass->nr_unsurveyed++;
	}
	part->elapsed_ns = MAX(part->elapsed_ns, elapsed_ns);
	record.time_ns = timemap_apply(&part->timemap, elapsed_ns);
	tell(pass, track, &record);
}

static void relay_other(struct pass *pass, struct part *part, struct pmu_record record)
{
	uint64_t elapsed_ns = part_elapsed(part, &record);

	part->elapsed_ns = MAX(part->elapsed_ns, elapsed_ns);
	if (record.kind == PMU_RECORD_RANK)
		recording_count_ranks(pass->recording, part);
	if (record.track && record.kind != PMU_RECORD_TRACK_END)
		record.time_ns = correct(pass, part, elapsed_ns);
	else
		record.time_ns = timemap_apply(&part->timemap, elapsed_ns);
	if (record.kind != PMU_RECORD_TRACK_END)
		tell(pass, part_track(part, record.track), &record);
	else if (record.track)
		end_track(pass, part, record.track, record.time_ns);
}

static void relay(struct pass *pass, struct part *part, struct pmu_record record)
{
	if (record.kind == PMU_RECORD_MPI_CALL)
		relay_stretch(pass, part, record, PMU_MPI_DURATION_NS);
	else if (record.kind == PMU_RECORD_WAIT)
		relay_stretch(pass, part, record, PMU_WAIT_DURATION_NS);
	else if (record.kind == PMU_RECORD_OFF_CPU)
		relay_stretch(pass, part, record, PMU_OFF_CPU_DURATION_NS);
	else if (record.kind == PMU_RECORD_MESSAGE)
		relay_message(pass, part, record);
	else
		relay_other(pass, part, record);
}

/* The rest of what a launcher's collector saw may be in the ranks' files too. */
static bool describes_run(const struct pmu_record *record)
{
	return record->kind == PMU_RECORD_HOST || record->kind == PMU_RECORD_COMMAND ||
	       record->kind == PMU_RECORD_CORE_TYPE || record->kind == PMU_RECORD_NOTE ||
	       record->kind == PMU_RECORD_EXIT;
}

static int read_records(struct pass *pass, struct part *part, struct input *input,
			const char **problem)
{
	for (;;) {
		const struct pmu_record *record;
		int err = input_next(input, &record, problem);

		if (err || !record)
			return err;
		if (part->is_launcher && !describes_run(record))
			continue;
		if (part_learn(part, record)) {
			*problem = "it has more events than a report can hold";
			return -E2BIG;
		}
		relay(pass, part, *record);
		if (++pass->nr_records % RECORDS_PER_UPDATE == 0)
			progress_update(&pass->progress,
					pass->bytes ? pass->bytes_done + input_position(input) :
						      pass->nr_records,
					pass->bytes);
	}
}

static void judge(struct part *part, int err, const char *problem, struct notes *faults)
{
	if (err) {
		part->integrity = integrity_after(err);
		notes_add(faults, "%s: %s; this is what came before", part->path, problem);
	} else if (part->signal) {
		part->integrity = INTEGRITY_INCOMPLETE;
		notes_add(faults, "%s: it is incomplete: signal %d ended the command", part->path,
			  part->signal);
	}
}

static void read_part(struct pass *pass, struct part *part, struct input *input)
{
	const char *problem = NULL;
	int err;

	pass->next_endpoint = 0;
	part_begin(part);
	err = read_records(pass, part, input, &problem);
	judge(part, err, problem, &pass->recording->faults);
	for (guint id = part->tracks->len; id--;)
		end_track(pass, part, id, timemap_apply(&part->timemap, part->elapsed_ns));
	part_end(part);
	input_rest(input);
	pass->bytes_done += input_size(input);
}

static void note_losses(struct notes *notes, const struct losses *losses)
{
	if (losses->samples)
		notes_add(notes, "samples lost to a full ring: %" PRIu64 "; use a longer period",
			  losses->samples);
	if (losses->throttles)
		notes_add(notes,
			  "times that sampling was throttled: %" PRIu64 "; use a longer period",
			  losses->throttles);
	if (losses->missed)
		notes_add(notes, "periods that ended without a sample: %" PRIu64, losses->missed);
	if (losses->records)
		notes_add(notes, "records lost inside the program: %" PRIu64, losses->records);
}

static void note_corrections(struct notes *notes, const struct pass *pass)
{
	if (pass->nr_moved)
		notes_add(notes,
			  "timestamps moved so that no message arrives before it was sent: %" PRIu64
			  ", by at most %" PRIu64 " ns",
			  pass->nr_moved, pass->longest_move_ns);
	if (pass->nr_unsurveyed)
		notes_add(
			notes,
			"ends of messages left unmatched, which takes a rank's finished file: %" PRIu64,
			pass->nr_unsurveyed);
}

static void sum_up(struct recording *recording)
{
	const GPtrArray *parts = recording->parts;

	for (guint i = 0; i < parts->len; i++) {
		const struct part *part = parts->pdata[i];

		recording->integrity = MAX(recording->integrity, part->integrity);
		losses_add(&recording->losses, &part->losses);
	}
	note_losses(&recording->notes, &recording->losses);
	notes_add_all(&recording->notes, &recording->faults);
	for (guint i = 0; i < parts->len; i++) {
		const struct part *part = parts->pdata[i];

		for (guint note = 0; note < part->notes->len; note++)
			notes_add(&recording->notes, "%s", (const char *)part->notes->pdata[note]);
	}
}

void recording_read(struct recording *recording, const struct listener *listeners, size_t nr)
{
	struct pass pass = { recording, listeners, .nr_listeners = nr };
	struct part **parts = (struct part **)recording->parts->pdata;

	merge_parts(recording);
	for (guint i = 0; i < recording->parts->len; i++)
		pass.bytes += input_size(parts[i]->input);
	if (!recording->is_live)
		progress_begin(&pass.progress, pass.bytes ? "reading" : "records read");
	for (guint i = 0; i < recording->parts->len; i++)
		read_part(&pass, parts[i], parts[i]->input);
	progress_end(&pass.progress);
	note_corrections(&recording->notes, &pass);
	sum_up(recording);
}

const char *integrity_name(enum integrity integrity)
{
	static const char *const names[] = { "complete", "incomplete", "damaged" };

	return names[integrity];
}
