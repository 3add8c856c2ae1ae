// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "export/html/run.h"

static const struct part *leader_of(const struct recording *recording)
{
	for (guint i = 0; i < recording->parts->len; i++)
		if (((const struct part *)recording->parts->pdata[i])->is_launcher)
			return recording->parts->pdata[i];
	return recording->parts->pdata[0];
}

/* One failure is the whole run's. */
static void put_ending(struct json *json, const struct recording *recording)
{
	const struct part *worst = leader_of(recording);
	uint64_t elapsed_ns = 0;

	for (guint i = 0; i < recording->parts->len; i++) {
		const struct part *part = recording->parts->pdata[i];

		elapsed_ns = MAX(elapsed_ns, part->elapsed_ns);
		if (!worst->signal && !worst->exit_status && (part->signal || part->exit_status))
			worst = part;
	}
	json_uint(json, "elapsed", elapsed_ns);
	if (worst->has_exited)
		json_int(json, "exitStatus", worst->exit_status);
	else
		json_null(json, "exitStatus");
	if (worst->signal)
		json_int(json, "signal", worst->signal);
	else
		json_null(json, "signal");
}

static void add_total(struct total *sum, const struct total *total)
{
	if (!sum->event) {
		*sum = *total;
		return;
	}
	sum->count.value += MIN(total->count.value, UINT64_MAX - sum->count.value);
	if (total->count.status == sum->count.status)
		return;
	if (total->count.status > sum->count.status)
		sum->detail = total->detail;
	sum->count.status = MIN(MAX(sum->count.status, total->count.status), PMU_STATUS_PARTIAL);
}

static void put_total(struct json *json, const struct total *total)
{
	json_open(json, NULL, '{');
	json_string(json, "event", total->event->name);
	json_string(json, "unit", total->event->unit);
	if (total->count.status == PMU_STATUS_UNAVAILABLE)
		json_null(json, "value");
	else
		json_real(json, "value", (double)total->count.value * total->event->scale);
	json_string(json, "status", pmu_status_name(total->count.status));
	json_string(json, "detail", total->detail);
	json_close(json, '}');
}

/* A launcher's totals may include its ranks', so they are left out. */
static void put_totals(struct json *json, const struct recording *recording)
{
	g_autofree struct total *sums = g_new0(struct total, MAX_EVENTS);

	for (guint i = 0; i < recording->parts->len; i++) {
		const struct part *part = recording->parts->pdata[i];

		if (part->is_launcher || !filter_passes_part(&recording->filter, part))
			continue;
		for (guint nth = 0; nth < part->totals->len; nth++) {
			const struct total *total = &g_array_index(part->totals, struct total, nth);

			add_total(&sums[total->event->index], total);
		}
	}
	json_open(json, "totals", '[');
	for (guint i = 0; i < MAX_EVENTS; i++)
		if (sums[i].event)
			put_total(json, &sums[i]);
	json_close(json, ']');
}

void run_put(struct json *json, const char *key, const struct report *report)
{
	const struct recording *recording = report->recording;
	const struct part *leader = leader_of(recording);

	json_open(json, key, '{');
	json_string(json, "command", leader->command);
	json_string(json, "path", leader->path);
	json_string(json, "host", leader->host[PMU_HOST_NAME] ?: "");
	json_string(json, "cpu", leader->host[PMU_HOST_CPU_MODEL] ?: "");
	json_string(json, "kernel", leader->host[PMU_HOST_KERNEL] ?: "");
	json_string(json, "writer", leader->host[PMU_HOST_WRITER] ?: "");
	json_uint(json, "dateMs", leader->date_ns / NSEC_PER_MSEC);
	json_uint(json, "nrCpus", leader->nr_cpus);
	json_uint(json, "nrRanks", recording->nr_ranks);
	put_ending(json, recording);
	json_string(json, "integrity", integrity_name(recording->integrity));
	json_bool(json, "isFiltered", filter_is_set(&recording->filter));
	json_put_notes(json, &report->notes);
	put_totals(json, recording);
	json_close(json, '}');
}
