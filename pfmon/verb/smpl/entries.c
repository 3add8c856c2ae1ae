// SPDX-License-Identifier: MIT
/* The modules that print every sample: compact and detailed.  PMD n is the nth event. */
#include <inttypes.h>

#include "verb/smpl/print.h"

struct entries {
	FILE *out;
	const struct smpl_request *smpl;
	uint64_t nr;
	GHashTable *counts; /* for each track, how far its events have come */
};

static void *open_entries(FILE *out, const struct request *request)
{
	struct entries *entries = g_new0(struct entries, 1);

	entries->out = out;
	entries->smpl = &request->smpl;
	entries->counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return entries;
}

static void finish_entries(void *state, const struct part *part)
{
	struct entries *entries = state;

	g_hash_table_destroy(entries->counts);
	g_free(entries);
}

static uint64_t *counts_of(struct entries *entries, const struct track *track)
{
	uint64_t *counts = g_hash_table_lookup(entries->counts, track);

	if (!counts) {
		counts = g_new0(uint64_t, track->nr_events);
		g_hash_table_insert(entries->counts, (void *)track, counts);
	}
	return counts;
}

static void print_companions(struct entries *entries, const struct smpl_sample *sample,
			     void (*print)(FILE *out, unsigned int pmd, uint64_t count))
{
	const struct track *track = sample->track;
	uint64_t *counts = counts_of(entries, track);

	for (guint i = 0; i < MIN(track->nr_events, sample->record->nr_values); i++) {
		if (track->events[i]->period)
			continue;
		if (entries->smpl->resets_companions)
			counts[i] = 0;
		counts[i] += sample->record->values[i];
		print(entries->out, i, counts[i]);
	}
}

static void *open_compact(FILE *out, const struct request *request)
{
	if (request->style.header)
		fprintf(out, "# entry tid pid cpu address time event set period companions...%s\n",
			request->smpl.resolves ? " symbol" : "");
	return open_entries(out, request);
}

static void print_compact_count(FILE *out, unsigned int pmd, uint64_t count)
{
	fprintf(out, " 0x%" PRIx64, count);
}

static void add_compact(void *state, const struct smpl_sample *sample)
{
	const struct thread *thread = sample->track->thread;
	struct entries *entries = state;

	fprintf(entries->out,
		"%-8" PRIu64 " %-8d %-8d %-2u 0x%016" PRIx64 " 0x%016" PRIx64 " %3u 0 %" PRIu64,
		entries->nr++, thread->tid, thread->pid, sample->cpu, sample->address,
		sample->record->time_ns, sample->event, sample->record->fields[PMU_SAMPLE_PERIOD]);
	print_companions(entries, sample, print_compact_count);
	if (entries->smpl->resolves)
		smpl_print_symbol(entries->out, sample->location, true);
	fputc('\n', entries->out);
}

static void print_detailed_count(FILE *out, unsigned int pmd, uint64_t count)
{
	fprintf(out, "\tPMD%-3u: 0x%016" PRIx64 "\n", pmd, count);
}

static void add_detailed(void *state, const struct smpl_sample *sample)
{
	const struct thread *thread = sample->track->thread;
	struct entries *entries = state;

	fprintf(entries->out,
		"entry %" PRIu64 " PID:%d TID:%d CPU:%u STAMP:0x%" PRIx64
		" OVFL:%u LAST_VAL:%" PRIu64 " SET:0 IIP:0x%016" PRIx64,
		entries->nr++, thread->pid, thread->tid, sample->cpu, sample->record->time_ns,
		sample->event, sample->record->fields[PMU_SAMPLE_PERIOD], sample->address);
	if (entries->smpl->resolves)
		smpl_print_symbol(entries->out, sample->location, true);
	fputc('\n', entries->out);
	print_companions(entries, sample, print_detailed_count);
}

const struct smpl_printer smpl_compact = { open_compact, add_compact, finish_entries };
const struct smpl_printer smpl_detailed = { open_entries, add_detailed, finish_entries };
