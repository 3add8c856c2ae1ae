// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>

#include "model/input.h"
#include "model/pool.h"
#include "model/progress.h"
#include "model/recording.h"

#define RECORDS_PER_UPDATE 16384

struct pass {
	struct recording *recording;
	const struct listener *listeners;
	size_t nr_listeners;
	uint64_t first_date_ns;
	struct progress progress;
	uint64_t nr_records;
	uint64_t bytes_done; /* of earlier files */
	uint64_t bytes;
};

static int add_file(struct recording *recording, const char *path)
{
	const struct pmu_record *first;
	struct input *input;
	struct part *part;
	int err = input_open(&input, path);

	if (err)
		return err;
	first = input->first;
	part = part_new(recording->pool, path,
			first && first->kind == PMU_RECORD_HOST ? first : NULL);
	part->index = recording->parts->len;
	g_ptr_array_add(recording->parts, part);
	g_ptr_array_add(recording->inputs, input);
	if (part->index)
		input_rest(input);
	return 0;
}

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
		.inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free),
	};
	for (size_t i = 0; !err && i < nr_paths; i++)
		err = add_file(*recording, paths[i]);
	if (err)
		g_clear_pointer(recording, recording_close);
	return err;
}

void recording_close(struct recording *recording)
{
	notes_clear(&recording->faults);
	notes_clear(&recording->notes);
	g_ptr_array_unref(recording->inputs);
	g_ptr_array_unref(recording->parts);
	pool_free(recording->pool);
	g_free(recording);
}

bool recording_includes_file(const struct recording *recording, const struct stat *file)
{
	for (guint i = 0; S_ISREG(file->st_mode) && i < recording->inputs->len; i++) {
		const struct input *input = recording->inputs->pdata[i];

		if (input->file.st_dev == file->st_dev && input->file.st_ino == file->st_ino)
			return true;
	}
	return false;
}

static bool passes_thread(const struct filter *filter, const struct thread *thread)
{
	for (guint i = 0; filter->tids && i < filter->tids->len; i++)
		if (g_array_index(filter->tids, unsigned int, i) == (unsigned int)thread->tid)
			return true;
	return !filter->tids;
}

static bool passes(const struct filter *filter, const struct track *track,
		   const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_SAMPLE || record->kind == PMU_RECORD_MARK)
		return filter_passes_time(filter, record->time_ns) &&
		       passes_thread(filter, track->thread);
	return !record->track || passes_thread(filter, track->thread);
}

static void tell(const struct pass *pass, const struct track *track,
		 const struct pmu_record *record)
{
	if (!passes(&pass->recording->filter, track, record))
		return;
	for (size_t i = 0; i < pass->nr_listeners; i++)
		pass->listeners[i].hear(pass->listeners[i].data, track, record);
}

/* Files are lined up by their machines' dates. */
static uint64_t time_since_start(const struct pass *pass, const struct part *part,
				 uint64_t elapsed_ns)
{
	return elapsed_ns + (part->date_ns ? part->date_ns - pass->first_date_ns : 0);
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

static void relay(const struct pass *pass, struct part *part, struct pmu_record record)
{
	uint64_t elapsed_ns = record.time_ns - MIN(record.time_ns, part->start_ns);

	part->elapsed_ns = MAX(part->elapsed_ns, elapsed_ns);
	record.time_ns = time_since_start(pass, part, elapsed_ns);
	if (record.kind != PMU_RECORD_TRACK_END)
		tell(pass, part_track(part, record.track), &record);
	else if (record.track)
		end_track(pass, part, record.track, record.time_ns);
}

static int read_records(struct pass *pass, struct part *part, struct input *input,
			const char **problem)
{
	for (;;) {
		const struct pmu_record *record;
		int err = input_next(input, &record, problem);

		if (err || !record)
			return err;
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
		part->integrity = err == -ENODATA ? INTEGRITY_INCOMPLETE : INTEGRITY_DAMAGED;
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

	part_begin(part);
	err = read_records(pass, part, input, &problem);
	judge(part, err, problem, &pass->recording->faults);
	for (guint id = part->tracks->len; id--;)
		end_track(pass, part, id, time_since_start(pass, part, part->elapsed_ns));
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
	struct pass pass = { recording, listeners, nr, .first_date_ns = UINT64_MAX };

	for (guint i = 0; i < recording->parts->len; i++) {
		const struct part *part = recording->parts->pdata[i];

		if (part->date_ns)
			pass.first_date_ns = MIN(pass.first_date_ns, part->date_ns);
		pass.bytes += input_size(recording->inputs->pdata[i]);
	}
	progress_begin(&pass.progress, pass.bytes ? "reading" : "records read");
	for (guint i = 0; i < recording->parts->len; i++)
		read_part(&pass, recording->parts->pdata[i], recording->inputs->pdata[i]);
	progress_end(&pass.progress);
	sum_up(recording);
}

const char *integrity_name(enum integrity integrity)
{
	static const char *const names[] = { "complete", "incomplete", "damaged" };

	return names[integrity];
}
