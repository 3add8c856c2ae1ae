// SPDX-License-Identifier: MIT
#include "view/sync/presence.h"
#include "view/sync/wait.h"

void presences_init(struct presences *presences, const struct filter *filter)
{
	*presences = (struct presences){
		filter, .by_thread = g_array_new(false, true, sizeof(struct presence))
	};
}

void presences_clear(struct presences *presences)
{
	g_array_unref(presences->by_thread);
}

struct presence *presence_of(struct presences *presences, const struct thread *thread)
{
	if (thread->index >= presences->by_thread->len)
		g_array_set_size(presences->by_thread, thread->index + 1);
	return &g_array_index(presences->by_thread, struct presence, thread->index);
}

static void extend(struct presence *presence, uint64_t begin_ns, uint64_t end_ns)
{
	presence->begin_ns = presence->is_known ? MIN(presence->begin_ns, begin_ns) : begin_ns;
	presence->end_ns = MAX(presence->end_ns, end_ns);
	presence->is_known = true;
}

static void add_off_cpu(struct presences *presences, struct off_cpu off_cpu)
{
	struct presence *presence = presence_of(presences, off_cpu.track->thread);
	uint64_t ns = filter_shown_ns(presences->filter, off_cpu.begin_ns, off_cpu.end_ns);

	extend(presence, off_cpu.begin_ns, off_cpu.end_ns);
	presences->has_switches = true;
	presence->switches = off_cpu.track;
	presence->off_cpu_ns = time_add(presence->off_cpu_ns, ns);
	if (off_cpu.was_preempted)
		presence->preempted_ns = time_add(presence->preempted_ns, ns);
}

/* Only the track of its switches ends when a thread does. */
void presences_hear(struct presences *presences, const struct track *track,
		    const struct pmu_record *record)
{
	struct presence *presence;

	if (!record->track)
		return;
	presence = presence_of(presences, track->thread);
	if (record->kind == PMU_RECORD_OFF_CPU)
		add_off_cpu(presences, off_cpu_of(track, record));
	else if (record->kind == PMU_RECORD_WAIT)
		extend(presence, record->time_ns,
		       time_add(record->time_ns, record->fields[PMU_WAIT_DURATION_NS]));
	else if (record->kind != PMU_RECORD_TRACK_END || track == presence->switches)
		extend(presence, record->time_ns, record->time_ns);
}

uint64_t presence_total_ns(struct presences *presences, const struct thread *thread)
{
	const struct presence *presence = presence_of(presences, thread);
	const struct part *part = thread->part;

	if (presence->switches)
		return filter_shown_ns(presences->filter, presence->begin_ns, presence->end_ns);
	return filter_shown_ns(presences->filter, timemap_apply(&part->timemap, 0),
			       timemap_apply(&part->timemap, part->elapsed_ns));
}
