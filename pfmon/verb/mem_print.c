// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "base/message.h"
#include "verb/mem_print.h"
#include "view/mem/mem.h"

struct printer {
	const struct mem_style *style;
	struct output *output;
	uint64_t start_ns;
	bool has_printed;

	GMutex lock; /* for the rest, while there is a ticker */
	GCond ended;
	bool has_ended;
	void *state;
	struct losses losses;
};

static void hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct printer *printer = data;

	g_mutex_lock(&printer->lock);
	view_mem.hear(printer->state, track, record);
	if (record->kind == PMU_RECORD_LOSS)
		printer->losses = track->thread->part->losses;
	g_mutex_unlock(&printer->lock);
}

/* Notes go to standard error if the output has no place for them, or has nothing else. */
static void tell_notes(const struct printer *printer, const struct report *report)
{
	bool is_unseen = !output_shares_standard_error(printer->output);

	if (!printer->style->exporter->omits_notes && (!is_unseen || table_nr_rows(report->table)))
		return;
	for (size_t i = 0; i < report->notes.nr; i++)
		message("%s", report->notes.texts[i]);
}

/* Frees @table. */
static void print(struct printer *printer, struct recording *recording, struct table *table,
		  bool is_last)
{
	const struct mem_style *style = printer->style;
	struct report report = { recording, &style->options, &view_mem,
				 table,	    style->top,	     .continues = printer->has_printed };

	notes_add_all(&report.notes, &recording->notes);
	notes_add_all(&report.notes, &table->notes);
	if (is_last)
		tell_notes(printer, &report);
	flockfile(printer->output->stream);
	style->exporter->print(printer->output->stream, &report);
	funlockfile(printer->output->stream);
	printer->has_printed = true;
	notes_clear(&report.notes);
	table_free(table);
}

static struct table *table_now(const struct printer *printer)
{
	return mem_table_at(printer->state, clock_now_ns() - printer->start_ns, printer->has_ended);
}

/* Under the lock.  Ticks that a slow output has missed are skipped. */
static bool wait_for_tick(struct printer *printer)
{
	uint64_t interval_ns = printer->style->interval_ns;
	uint64_t wait_ns = interval_ns - (clock_now_ns() - printer->start_ns) % interval_ns;
	gint64 due = g_get_monotonic_time() + (gint64)(wait_ns / 1000) + 1;

	while (!printer->has_ended)
		if (!g_cond_wait_until(&printer->ended, &printer->lock, due))
			break;
	return !printer->has_ended;
}

/* It prints without the lock, so that a slow output never holds the recorder up. */
static void *tick(void *data)
{
	struct printer *printer = data;

	g_mutex_lock(&printer->lock);
	while (wait_for_tick(printer)) {
		struct recording so_far = { .integrity = INTEGRITY_INCOMPLETE,
					    .losses = printer->losses };
		struct table *table = table_now(printer);

		g_mutex_unlock(&printer->lock);
		print(printer, &so_far, table, false);
		g_mutex_lock(&printer->lock);
	}
	g_mutex_unlock(&printer->lock);
	return NULL;
}

static struct table *read_with_ticks(struct printer *printer, struct recording *recording)
{
	struct listener listener = { hear, printer, .hears_all = true };
	struct table *table;
	GThread *ticker;

	printer->state = view_mem.open(recording, &printer->style->options);
	ticker = g_thread_new("ticker", tick, printer);
	recording_read(recording, &listener, 1);

	g_mutex_lock(&printer->lock);
	printer->has_ended = true;
	g_cond_signal(&printer->ended);
	g_mutex_unlock(&printer->lock);
	g_thread_join(ticker);

	table = table_now(printer);
	mem_free(printer->state);
	return table;
}

void mem_print(struct output *output, struct recording *recording, struct mem_style *style)
{
	struct printer printer = { style, output, .start_ns = clock_now_ns() };
	struct table *table;

	style->options.screen = screen_of(output->stream);
	if (style->interval_ns)
		table = read_with_ticks(&printer, recording);
	else
		views_run(recording, &style->options, (const struct view *[]){ &view_mem }, &table,
			  1);
	print(&printer, recording, table, true);
}
