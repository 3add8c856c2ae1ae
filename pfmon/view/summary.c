// SPDX-License-Identifier: MIT
/* What was recorded, where, and how much of it can be trusted. */
#include <inttypes.h>

#include "base/clock.h"
#include "view/mem/units.h"
#include "view/view.h"

struct summary {
	const struct recording *recording;
	uint64_t (*nr_samples)[MAX_EVENTS];	 /* by part and event */
	uint64_t (*nr_records)[UINT8_MAX + 1];	 /* by part and kind */
	uint64_t (*nr_seen)[NR_PROBE_KINDS + 1]; /* by part and kind of probe */
	struct table *table;
	const struct part *part; /* whose rows are being put */
};

static const struct column columns[] = {
	{ "file", NULL, COLUMN_TEXT },	   { "item", "Item", COLUMN_TEXT },
	{ "event", "Event", COLUMN_TEXT }, { "value", "Value", COLUMN_TEXT },
	{ "number", NULL, COLUMN_COUNT },  { "status", "Status", COLUMN_TEXT },
	{ "reason", NULL, COLUMN_TEXT },
};

static void *open_summary(const struct recording *recording, const struct view_options *options)
{
	struct summary *summary = g_new0(struct summary, 1);

	summary->recording = recording;
	summary->nr_samples = g_malloc0_n(recording->parts->len, sizeof(*summary->nr_samples));
	summary->nr_records = g_malloc0_n(recording->parts->len, sizeof(*summary->nr_records));
	summary->nr_seen = g_malloc0_n(recording->parts->len, sizeof(*summary->nr_seen));
	return summary;
}

static void hear_summary(void *state, const struct track *track, const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	struct summary *summary = state;

	summary->nr_records[part->index][(uint8_t)record->kind]++;
	if (record->kind == PMU_RECORD_SAMPLE)
		summary->nr_samples[part->index]
				   [part_event(part, record->fields[PMU_SAMPLE_EVENT])->index]++;
	if (record->kind == PMU_RECORD_ACCESS)
		summary->nr_seen[part->index]
				[part_probe(part, record->fields[PMU_ACCESS_PROBE])->kind] +=
			record->fields[PMU_ACCESS_READS] + record->fields[PMU_ACCESS_WRITES];
}

/* A row's cells after its file.  Those that are NULL are null. */
struct item {
	const char *name;
	const char *event;
	const char *value;
	const uint64_t *number;
	const char *status;
	const char *reason;
};

static void put_item(struct summary *summary, struct item item)
{
	struct table *table = summary->table;

	table_put_text(table, summary->part->path);
	table_put_text(table, item.name);
	table_put_text(table, item.event);
	table_put_text(table, item.value);
	if (item.number)
		table_put_whole(table, *item.number);
	else
		table_put_null(table);
	table_put_text(table, item.status);
	table_put_text(table, item.reason);
}

static void put_text(struct summary *summary, const char *name, const char *text)
{
	if (text && *text)
		put_item(summary, (struct item){ name, .value = text });
}

static void put_number(struct summary *summary, const char *name, const char *event,
		       uint64_t number)
{
	g_autofree char *text = g_strdup_printf("%" PRIu64, number);

	put_item(summary, (struct item){ name, event, text, .number = &number });
}

static void put_machine(struct summary *summary, const struct part *part)
{
	put_text(summary, "host", part->host[PMU_HOST_NAME]);
	put_text(summary, "kernel", part->host[PMU_HOST_KERNEL]);
	put_text(summary, "architecture", part->host[PMU_HOST_ARCHITECTURE]);
	put_text(summary, "cpu_model", part->host[PMU_HOST_CPU_MODEL]);
	put_number(summary, "cpus", NULL, part->nr_cpus);
	for (guint i = 0; i < part->core_types->len; i++) {
		struct core_type type = g_array_index(part->core_types, struct core_type, i);
		g_autofree char *text = g_strdup_printf("%s on %s", type.name, type.cpus);

		put_text(summary, "core_type", text);
	}
	put_text(summary, "backend", part->backend ? pmu_backend_name(part->backend) : NULL);
	put_text(summary, "writer", part->host[PMU_HOST_WRITER]);
}

static void put_run(struct summary *summary, const struct part *part)
{
	g_autoptr(GDateTime)
		date = g_date_time_new_from_unix_utc((gint64)(part->date_ns / NSEC_PER_SEC));
	g_autofree char *text = part->date_ns ? g_date_time_format_iso8601(date) : NULL;

	put_text(summary, "command", part->command);
	if (part->rank != NO_RANK)
		put_number(summary, "rank", NULL, part->rank);
	if (part->nr_ranks)
		put_number(summary, "ranks", NULL, part->nr_ranks);
	put_text(summary, "date", text);
	put_number(summary, "elapsed_ns", NULL, part->elapsed_ns);
	if (part->has_exited)
		put_number(summary, "exit_status", NULL, part->exit_status);
	if (part->signal)
		put_number(summary, "signal", NULL, part->signal);
}

static void put_sampled_events(struct summary *summary, const struct part *part)
{
	const GPtrArray *events = summary->recording->events;

	for (guint i = 0; i < events->len; i++) {
		const struct event *event = events->pdata[i];
		uint64_t nr = summary->nr_samples[part->index][i];

		if (!nr && !(event->period && g_ptr_array_find(part->events, event, NULL)))
			continue;
		put_number(summary, "period", event->name, event->period);
		put_number(summary, "samples", event->name, nr);
	}
}

static char *spell_total(const struct total *total)
{
	const struct event *event = total->event;
	const char *space = *event->unit ? " " : "";

	if (event->scale == 1)
		return g_strdup_printf("%" PRIu64 "%s%s", total->count.value, space, event->unit);
	return g_strdup_printf("%.9g%s%s", (double)total->count.value * event->scale, space,
			       event->unit);
}

static void put_total(struct summary *summary, const struct total *total)
{
	const struct pmu_count *count = &total->count;
	bool has_value = count->status != PMU_STATUS_UNAVAILABLE;
	g_autofree char *text = has_value ? spell_total(total) : NULL;
	const char *status = pmu_status_name(count->status);

	put_item(summary,
		 (struct item){ "total", total->event->name, text, has_value ? &count->value : NULL,
				status, pmu_reason_name(count->reason) });
	if (*total->detail)
		notes_add(&summary->table->notes, "%s is %s: %s", total->event->name, status,
			  total->detail);
}

static void put_amount(struct summary *summary, const char *name, enum pmu_record_kind kind)
{
	uint64_t nr = summary->nr_records[summary->part->index][kind];

	if (nr)
		put_number(summary, name, NULL, nr);
}

static void put_memory(struct summary *summary)
{
	const uint64_t *nr_seen = summary->nr_seen[summary->part->index];

	put_amount(summary, "memory_regions", PMU_RECORD_AREA);
	for (int kind = 0; kind < NR_PROBE_KINDS; kind++)
		if (nr_seen[kind])
			put_number(summary, "memory_samples", units[kind].source, nr_seen[kind]);
}

static void put_part(struct summary *summary, const struct part *part)
{
	summary->part = part;
	table_add_section(summary->table, "The run in %s", part->path);
	put_run(summary, part);
	put_machine(summary, part);
	put_text(summary, "integrity", integrity_name(part->integrity));
	put_amount(summary, "calls", PMU_RECORD_CALL);
	put_amount(summary, "functions_left_out", PMU_RECORD_LEFT_OUT);
	put_amount(summary, "allocations", PMU_RECORD_ALLOCATION);
	put_memory(summary);
	put_number(summary, "lost_samples", NULL, part->losses.samples);
	put_number(summary, "throttles", NULL, part->losses.throttles);
	put_number(summary, "lost_records", NULL, part->losses.records);
	if (part->events->len > 1)
		table_add_section(summary->table, "Its events");
	put_sampled_events(summary, part);
	for (guint i = 0; i < part->totals->len; i++)
		put_total(summary, &g_array_index(part->totals, struct total, i));
}

static struct table *finish_summary(void *state)
{
	g_autofree struct summary *summary = state;
	const struct recording *recording = summary->recording;

	summary->table = table_new();
	table_add_columns(summary->table, columns, G_N_ELEMENTS(columns));
	if (filter_is_set(&recording->filter))
		notes_add(&summary->table->notes, "the filters apply to the samples only%s",
			  recording->filter.ranks ? ", but for --rank" : "");
	for (guint i = 0; i < recording->parts->len; i++)
		if (filter_passes_part(&recording->filter, recording->parts->pdata[i]))
			put_part(summary, recording->parts->pdata[i]);
	g_free(summary->nr_samples);
	g_free(summary->nr_records);
	g_free(summary->nr_seen);
	return summary->table;
}

const struct view view_summary = {
	.name = "summary",
	.help = "the command, machine, events, totals and losses",
	.advice = "no such rank",
	.open = open_summary,
	.hear = hear_summary,
	.finish = finish_summary,
};
