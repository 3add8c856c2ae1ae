// SPDX-License-Identifier: MIT
/* Which memory was used, and from where.  Sources are never added up: a table is of one. */
#include <inttypes.h>

#include "view/mem/mem.h"
#include "view/mem/sheet.h"

/* With fewer, even independent samples may put a share out by 3 points. */
#define ENOUGH_SAMPLES 1000

#define MAX_ADVICE 5

struct mem {
	const struct filter *filter;
	const struct view_options *options;
	struct histogram histograms[NR_PROBE_KINDS];
	struct histogram touches; /* all first touches, whatever the filter */
	struct sources *sources;
	struct notes source_notes;
};

static const char *const grouping_names[] = { "region", "page", "node", NULL };

/* In the order of their names. */
static void (*const groupings[])(const struct sheet *sheet) = { sheet_by_region, sheet_by_page,
								sheet_by_node };

/* First touch is last, since it is recorded beside the others. */
static const enum pmu_probe_kind best_first[] = { PMU_PROBE_EXACT, PMU_PROBE_HARDWARE,
						  PMU_PROBE_BURSTS, PMU_PROBE_WORKING_SET,
						  PMU_PROBE_FIRST_TOUCH };

static void *open_mem(const struct recording *recording, const struct view_options *options)
{
	struct mem *mem = g_new0(struct mem, 1);

	mem->filter = &recording->filter;
	mem->options = options;
	for (int kind = 0; kind < NR_PROBE_KINDS; kind++)
		histogram_init(&mem->histograms[kind], &units[kind]);
	histogram_init(&mem->touches, &units[PMU_PROBE_FIRST_TOUCH]);
	mem->sources = sources_new(&mem->source_notes);
	return mem;
}

static void hear_probe(struct mem *mem, const struct probe_spec *probe)
{
	if (probe->kind < NR_PROBE_KINDS)
		g_ptr_array_add(mem->histograms[probe->kind].probes, (void *)probe);
}

static bool is_pfmons_own(const struct area *area)
{
	return g_str_has_prefix(area->name, "/memfd:pfmon-") ||
	       g_str_equal(area->name, "pfmon's runtime");
}

/* So that one that nobody uses is listed too. */
static void hear_area(struct mem *mem, const struct area *area)
{
	for (int kind = 0; kind < NR_PROBE_KINDS; kind++)
		if (!units[kind].is_coarse && !is_pfmons_own(area))
			histogram_region(&mem->histograms[kind], area);
}

static void hear_access(struct mem *mem, const struct thread *thread,
			const struct pmu_record *record)
{
	const struct probe_spec *probe = part_probe(thread->part, record->fields[PMU_ACCESS_PROBE]);

	if (probe->kind == PMU_PROBE_FIRST_TOUCH && filter_is_set(mem->filter))
		histogram_add(&mem->touches, thread, record->fields);
	if (probe->kind < NR_PROBE_KINDS && filter_passes_thread(mem->filter, thread) &&
	    filter_passes_time(mem->filter, record->time_ns))
		histogram_add(&mem->histograms[probe->kind], thread, record->fields);
}

static void hear_mem(void *mem, const struct track *track, const struct pmu_record *record)
{
	const struct part *part = track->thread->part;

	if (record->kind == PMU_RECORD_ACCESS)
		hear_access(mem, track->thread, record);
	else if (record->kind == PMU_RECORD_PROBE)
		hear_probe(mem, part_probe(part, part->probes->len - 1));
	else if (record->kind == PMU_RECORD_AREA &&
		 filter_passes_part(((struct mem *)mem)->filter, part))
		hear_area(mem, part_area(part, part->areas->len - 1));
}

/* The best that has seen something.  First touch never stands in for one that has not. */
static const struct histogram *choose(const struct mem *mem)
{
	const struct histogram *used = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(best_first); i++) {
		const struct histogram *histogram = &mem->histograms[best_first[i]];

		if (!g_strcmp0(mem->options->source, histogram->unit->source))
			return histogram;
		if (mem->options->source || !histogram->probes->len)
			continue;
		if (sum_total(&histogram->sum) && best_first[i] != PMU_PROBE_FIRST_TOUCH)
			return histogram;
		used = used ?: histogram;
	}
	return used ?: &mem->histograms[PMU_PROBE_EXACT];
}

static void note_other_sources(struct notes *notes, const struct mem *mem,
			       const struct histogram *shown)
{
	for (int kind = 0; kind < NR_PROBE_KINDS; kind++) {
		const struct histogram *other = &mem->histograms[kind];

		if (other == shown || !sum_total(&other->sum) ||
		    (kind == PMU_PROBE_FIRST_TOUCH && sum_total(&shown->sum)))
			continue;
		notes_add(notes, "--source=%s shows another histogram, of %" PRIu64 " samples",
			  other->unit->source, sum_total(&other->sum));
	}
}

static void note_source(struct notes *notes, const struct histogram *histogram)
{
	for (guint i = 0; i < histogram->probes->len; i++) {
		const struct probe_spec *probe = histogram->probes->pdata[i];

		if (probe->period)
			notes_add(notes, "one sample in %" PRIu64 " events", probe->period);
		if (*probe->blind_spots)
			notes_add(notes, "blind spots of %s: %s", histogram->unit->source,
				  probe->blind_spots);
	}
}

static void note_scarcity(struct notes *notes, const struct mem *mem,
			  const struct histogram *histogram)
{
	const struct unit *unit = histogram->unit;
	uint64_t nr = sum_total(&histogram->sum);

	if (!nr && filter_is_set(mem->filter))
		notes_add(notes, "nothing matches the options");
	else if (unit->is_sampled && nr < ENOUGH_SAMPLES)
		notes_add(notes,
			  "too few samples to trust: %" PRIu64
			  " from %s; run the program for longer, "
			  "or build it with pfmon mem --cflags and --libs",
			  nr, unit->source);
	else if (!nr)
		notes_add(notes, "the source '%s' saw no %s", unit->source,
			  unit->counts_pages ?
				  "page in use" :
				  "access; it needs code built with pfmon mem --cflags");
	if (mem->filter->from_ns || mem->filter->to_ns)
		notes_add(notes, "memory is summed at intervals, so --from and --to are rough");
}

static void note_nodes(struct notes *notes, const struct sheet *sheet)
{
	const struct access_sum *sum = &sheet->histogram->sum;

	if (!sum_total(sum) || sheet->histogram->unit->is_coarse)
		return;
	if (!sum->located)
		notes_add(notes, "the remote share is unknown: no sample has both of its nodes");
	else if (!sheet->spans_nodes)
		notes_add(notes, "everything was on one node, so nothing was remote");
	else if (sum->located < sum_total(sum))
		notes_add(notes, "remote shares leave out %" PRIu64 " samples that lack a node",
			  sum_total(sum) - sum->located);
}

static void note_advice(struct notes *notes, const struct sheet *sheet)
{
	for (guint i = 0, nr = 0; i < sheet->regions->len && nr < MAX_ADVICE; i++) {
		const struct mem_region *region = sheet->regions->pdata[i];
		struct placement placement = placement_of(region, sheet->touchers);
		g_autofree char *advice = placement_advise(sheet->histogram, region, &placement);

		if (advice)
			notes_add(notes, "advice: %s", advice);
		nr += !!advice;
	}
}

static void add_notes(const struct mem *mem, const struct sheet *sheet, bool is_by_node)
{
	const struct histogram *histogram = sheet->histogram;
	struct notes *notes = &sheet->table->notes;

	sheet->table->explains_emptiness = histogram->probes->len || mem->options->source;
	if (histogram->probes->len)
		note_scarcity(notes, mem, histogram);
	else if (mem->options->source)
		notes_add(notes, "the source '%s' was not recorded; see pfmon record --mem-source",
			  mem->options->source);
	note_other_sources(notes, mem, histogram);
	note_source(notes, histogram);
	notes_add_all(notes, &mem->source_notes);
	if (is_by_node || sheet->spans_nodes)
		note_nodes(notes, sheet);
	note_advice(notes, sheet);
}

static struct table *tabulate(const struct mem *mem, const uint64_t *time_ns, bool is_last)
{
	int grouping = MAX(view_grouping(&view_mem, mem->options), 0);
	const struct histogram *histogram = choose(mem);
	g_autoptr(GPtrArray) regions = histogram_regions(histogram);
	struct touchers *touchers = touchers_new(filter_is_set(mem->filter) ?
							 &mem->touches :
							 &mem->histograms[PMU_PROBE_FIRST_TOUCH]);
	struct sheet sheet = { table_new(),
			       histogram,
			       regions,
			       touchers,
			       &mem->options->screen,
			       mem->sources,
			       histogram_spans_nodes(histogram),
			       time_ns };

	groupings[grouping](&sheet);
	if (is_last)
		add_notes(mem, &sheet, groupings[grouping] == sheet_by_node);
	else if (!sum_total(&histogram->sum))
		notes_add(&sheet.table->notes, "no samples yet");
	touchers_free(touchers);
	return sheet.table;
}

struct table *mem_table_at(void *state, uint64_t time_ns, bool is_last)
{
	return tabulate(state, &time_ns, is_last);
}

void mem_free(void *state)
{
	struct mem *mem = state;

	for (int kind = 0; kind < NR_PROBE_KINDS; kind++)
		histogram_release(&mem->histograms[kind]);
	histogram_release(&mem->touches);
	sources_free(mem->sources);
	notes_clear(&mem->source_notes);
	g_free(mem);
}

static struct table *finish_mem(void *state)
{
	struct table *table = tabulate(state, NULL, true);

	mem_free(state);
	return table;
}

const struct view view_mem = {
	.name = "mem",
	.help = "which memory was used, and from which node",
	.advice = "nothing on the use of memory; pfmon record --mem records it",
	.groupings = grouping_names,
	.takes_source = true,
	.may_be_default = true,
	.hears_all = true,
	.open = open_mem,
	.hear = hear_mem,
	.finish = finish_mem,
};
