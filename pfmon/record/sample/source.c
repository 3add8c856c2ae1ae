// SPDX-License-Identifier: MIT
/* The source of samples, and of what the kernel tells about threads and their code. */
#include <inttypes.h>

#include "count/session.h"
#include "record/sample/frames.h"
#include "record/sample/period.h"
#include "record/source.h"

/* Finer digits of a sample's time are the interrupt's jitter, which does not compress. */
#define TIME_STEP_NS 1024

struct sampler {
	struct pmu_sampling sampling;
	struct pmu_period usual_period;
	char *excuse; /* for sampling a clock; or NULL */
	struct unwinder *unwinder;
	struct pmu_loss loss;
};

static struct sampler *sampler_of(const struct capture *capture)
{
	return capture->states[SOURCE_SAMPLE];
}

static uint32_t flags_for(const struct record_config *config)
{
	return PMU_SAMPLING_TASKS | (config->sample.blocks ? PMU_SAMPLING_BLOCK : 0) |
	       (config->stacks ? PMU_SAMPLING_CHAINS | PMU_SAMPLING_STACKS : 0);
}

/* A clock that stands in for cycles keeps to their level. */
static void choose_event(struct sampler *sampler, struct count_config *count)
{
	count->events = (char *)period_default_event(count, &sampler->excuse);
	count->levels = count->levels ?: PMU_LEVEL_USER;
}

static int prepare(struct capture *capture)
{
	struct sampler *sampler = capture->states[SOURCE_SAMPLE] = g_new0(struct sampler, 1);
	const struct sample_config *config = &capture->config->sample;
	struct count_config *count = &capture->count;
	int err = 0;

	sampler->usual_period.events = PERIOD_USUAL;
	if (!count->events)
		choose_event(sampler, count);
	else if (!config->nr_periods)
		err = period_choose(&sampler->usual_period.events, count);
	sampler->sampling = (struct pmu_sampling){
		sizeof(sampler->sampling),
		.periods = config->nr_periods ? config->periods : &sampler->usual_period,
		.nr_periods = config->nr_periods ?: 1,
		.ring_size = config->ring_size,
		.flags = flags_for(capture->config),
	};
	count->sampling = &sampler->sampling;
	return err;
}

static void begin(struct capture *capture)
{
	struct sampler *sampler = sampler_of(capture);

	journal_warn_lines(capture->journal, sampler->excuse);
	if (!capture->config->stacks)
		return;
	sampler->unwinder = unwinder_new();
	if (!(pmu_session_sampling(capture->session)->flags & PMU_SAMPLING_STACKS))
		journal_warn(capture->journal,
			     "stacks follow frame pointers, and miss the callers of code that has "
			     "none; --backend=perf_event needs none");
}

static void release(struct capture *capture)
{
	struct sampler *sampler = sampler_of(capture);

	if (!sampler)
		return;
	if (sampler->unwinder)
		unwinder_free(sampler->unwinder);
	g_free(sampler->excuse);
	g_free(sampler);
}

static uint64_t time_of(const struct pmu_entry *entry)
{
	return entry->time_ns - entry->time_ns % TIME_STEP_NS;
}

/* With one event, its count would only repeat the period. */
static void add_sample(struct capture *capture, const struct pmu_entry *entry)
{
	const GArray *counted = capture->event_ids->len > 1 ? capture->event_ids : NULL;
	struct task *thread = tasks_thread(capture->tasks, entry->pid, entry->tid);
	const struct pmu_sample *sample = &entry->sample;
	uint32_t stack = frames_intern(capture, sampler_of(capture)->unwinder, entry);
	uint64_t event = g_array_index(capture->event_ids, uint64_t, sample->event);
	const struct pmu_record record = {
		.kind = PMU_RECORD_SAMPLE,
		.time_ns = time_of(entry),
		FIELDS([PMU_SAMPLE_STACK] = stack, [PMU_SAMPLE_EVENT] = event,
		       [PMU_SAMPLE_CPU] = entry->cpu, [PMU_SAMPLE_PERIOD] = sample->period),
		.values = sample->counts,
		.nr_values = counted && sample->counts ? counted->len : 0,
	};

	if (!thread->samples.id)
		journal_open_track(capture->journal, &thread->samples, entry->pid, entry->tid,
				   counted);
	journal_add_to_track(capture->journal, &thread->samples, record);
	if (++capture->amounts[SOURCE_SAMPLE] == capture->config->sample.max_samples)
		journal_note(capture->journal, "only the first samples were kept, as was asked");
}

static void add_loss(struct capture *capture, const struct pmu_loss *loss)
{
	struct pmu_loss *sum = &sampler_of(capture)->loss;

	sum->samples += loss->samples;
	sum->throttles += loss->throttles;
	sum->missed += loss->missed;
	if (loss->tasks)
		journal_warn(capture->journal, "news of threads or mappings was lost, so some "
					       "samples may have no name or a wrong one");
	journal_add(
		capture->journal,
		(struct pmu_record){
			.kind = PMU_RECORD_LOSS,
			FIELDS([PMU_LOSS_SAMPLES] = loss->samples, [PMU_LOSS_MISSED] = loss->missed,
			       [PMU_LOSS_THROTTLES] = loss->throttles) });
}

static bool is_saturated(const struct capture *capture)
{
	uint64_t most = capture->config->sample.max_samples;

	return most && capture->amounts[SOURCE_SAMPLE] == most;
}

static int visit(const struct pmu_entry *entry, void *data)
{
	struct capture *capture = data;

	journal_advance(capture->journal, time_of(entry));
	if (is_saturated(capture))
		return 0;
	if (entry->kind == PMU_ENTRY_SAMPLE)
		add_sample(capture, entry);
	else if (entry->kind == PMU_ENTRY_LOSS)
		add_loss(capture, &entry->loss);
	else
		tasks_hear(capture->tasks, entry);
	return 0;
}

static int drain(struct capture *capture, bool is_last_time)
{
	return session_check(pmu_session_drain(capture->session, visit, capture,
					       is_last_time ? PMU_DRAIN_ALL : 0));
}

static void summarize(const struct capture *capture, GString *line)
{
	const struct pmu_loss *loss = &sampler_of(capture)->loss;

	if (!capture->amounts[SOURCE_SAMPLE] && !loss->samples)
		g_string_append_printf(line, " (the period is %" PRIu64 "; -c sets a shorter one)",
				       capture->count.sampling->periods->events);
	if (loss->samples)
		g_string_append_printf(line,
				       " (%" PRIu64 " more were lost; -c sets a longer period)",
				       loss->samples);
	if (loss->missed)
		g_string_append_printf(line, " (%" PRIu64 " periods ended without one)",
				       loss->missed);
	else if (loss->throttles)
		g_string_append_printf(line, " (throttled by the kernel: %" PRIu64 " pauses)",
				       loss->throttles);
}

const struct record_source sample_source = {
	.one = "sample",
	.many = "samples",
	.prepare = prepare,
	.begin = begin,
	.drain = drain,
	.summarize = summarize,
	.release = release,
};
