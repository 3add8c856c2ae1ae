// SPDX-License-Identifier: GPL-2.0
/*
 * Periods: has a placeholder interrupt when a sample is due, and takes the sample.
 *
 * A placeholder samples only while it is armed for a live virtual PMU.  Perf
 * then reloads it at each overflow, as it does at a wrap, so its 64-bit value
 * goes on undisturbed and counting need know nothing of all this.  Whether a
 * sample is due is decided by that value, never by the interrupt: perf may
 * swallow one, and another may come late or be left over.
 *
 * overflowed() may be an NMI.  It uses only the gauges and the ring, which
 * nothing else changes while a placeholder is hooked or the PMU is enabled, and
 * leaves all else to an irq_work.
 */
#include <linux/hrtimer.h>
#include <linux/moduleparam.h>
#include <linux/prandom.h>
#include <linux/sched/clock.h>

#include "event.h"
#include "period.h"
#include "sampling.h"

#define WINDOWS_PER_SECOND 250
#define WINDOW_NS	   (NSEC_PER_SEC / WINDOWS_PER_SECOND)

/* Perf's MAX_INTERRUPTS: it stops the counter as soon as we return. */
#define THROTTLED_BY_PERF (~0ULL)

static unsigned int max_sample_rate = 100000;
module_param(max_sample_rate, uint, 0644);
MODULE_PARM_DESC(max_sample_rate, "Samples a second that a context may take on one CPU");

/* One counter.  Its total is what the virtual PMU has counted, on all core types. */
struct gauge {
	struct perfmon_listener listener;
	struct perfmon_periods *periods;
	const struct perfmon_rule *rule;
	u64 total;	 /* when it was last settled */
	u64 told;	 /* the total at the previous record */
	u64 due;	 /* the total at which this period ends */
	u64 period;	 /* this one's length */
	u64 next_period; /* drawn ahead, since perf reloads the counter before it calls us */
	u64 stalled_at;	 /* when perf stopped the counter, or 0 */

	const struct perfmon_binding *binding; /* NULL unless it counts here and now */
	u64 offset;			       /* from the placeholder's value to the total */
};

/* What overflowed() leaves to be done. */
enum chore {
	REARM,
	SIGNAL,
	BLOCK
};

struct perfmon_periods {
	struct hlist_node armed;
	struct perfmon_sampler *sampler;
	struct perfmon_writer *writer;
	const struct perfmon_bank *bank;
	u32 *losses;
	unsigned long chores;
	struct rnd_state random;
	struct gauge gauges[];
};

/* The work and the timer look in @armed, so they never outlive what they act on. */
struct periods_cpu {
	struct hlist_head armed;
	struct irq_work chore_work;
	struct hrtimer resume_timer;
};

static DEFINE_PER_CPU(struct periods_cpu, periods_cpu);

#define for_each_gauge(gauge, periods)    \
	for ((gauge) = (periods)->gauges; \
	     (gauge) < (periods)->gauges + (periods)->sampler->nr_rules; (gauge)++)

/* NULL if it has none that counts. */
static struct perf_event *gauge_event(const struct gauge *gauge)
{
	struct perf_event *event = gauge->binding ? gauge->binding->slot->event : NULL;

	return event && event->state == PERF_EVENT_STATE_ACTIVE ? event : NULL;
}

/* As of perf's last look at the counter. */
static u64 gauge_total(const struct gauge *gauge)
{
	if (!gauge->binding)
		return gauge->total;

	return gauge->offset + local64_read(&gauge->binding->slot->event->count);
}

static void begin_period(struct gauge *gauge)
{
	const struct perfmon_rule *rule = gauge->rule;

	gauge->period = gauge->next_period;
	gauge->due += gauge->period;
	gauge->next_period = rule->period;
	if (rule->random_mask)
		gauge->next_period += prandom_u32_state(&gauge->periods->random) &
				      rule->random_mask;
}

/* Of the periods that have ended by @total, only the last can still have its sample. */
static void skip_missed_periods(struct gauge *gauge, u64 total)
{
	struct perfmon_writer *writer = gauge->periods->writer;
	u64 missed;

	if (likely(total < gauge->due + gauge->next_period))
		return;

	missed = div64_u64(total - gauge->due, gauge->next_period);
	gauge->due += missed * gauge->next_period;
	writer->missed += missed;
	WRITE_ONCE(writer->shared->missed, writer->missed);
}

static void defer(struct perfmon_periods *periods, enum chore chore)
{
	set_bit(chore, &periods->chores);
	irq_work_queue(this_cpu_ptr(&periods_cpu.chore_work));
}

static u64 *tell_counts(struct perfmon_periods *periods, const struct gauge *fresh, u64 *to)
{
	struct gauge *gauge;

	for_each_gauge(gauge, periods) {
		struct perf_event *event = gauge == fresh ? NULL : gauge_event(gauge);
		u64 count;

		/* A late NMI may find it stopped, halfway to another counter or value. */
		if (event && !(event->hw.state & PERF_HES_STOPPED))
			event->pmu->read(event);
		/* An NMI may catch perf halfway through an update, and so see too little. */
		count = max_t(s64, gauge_total(gauge) - gauge->told, 0);
		gauge->told += count;
		*to++ = count;
	}
	return to;
}

static void write_sample(struct gauge *gauge, struct pt_regs *regs, u64 now)
{
	struct perfmon_periods *periods = gauge->periods;
	const struct perfmon_sampler *sampler = periods->sampler;
	struct perfmon_sample *sample = perfmon_ring_reserve(periods->writer, sampler->max_record);
	u64 *end;
	u32 size;

	if (!sample)
		return;

	sample->kind = PERFMON_RECORD_SAMPLE;
	sample->reg = gauge->rule->reg;
	sample->tid = __task_pid_nr_ns(current, PIDTYPE_PID, sampler->pid_ns);
	sample->pid = __task_pid_nr_ns(current, PIDTYPE_TGID, sampler->pid_ns);
	sample->cpu = smp_processor_id();
	sample->time_ns = now;
	sample->period = gauge->period;
	sample->nr_counts = sampler->nr_rules;
	sample->reserved = 0;
	end = tell_counts(periods, gauge, sample->data);
	end = perfmon_capture(&gauge->rule->capture, regs, sample, end);
	size = (void *)end - (void *)sample;
	sample->size = size;
	perfmon_ring_commit(periods->writer, size);
}

static bool is_throttled(const struct perfmon_writer *writer, u64 now)
{
	return !writer->budget && now < writer->window_end;
}

static void throttle(struct perfmon_periods *periods)
{
	struct perfmon_writer *writer = periods->writer;

	writer->budget = 0;
	WRITE_ONCE(writer->shared->throttles, ++writer->throttles);
	defer(periods, REARM);
}

static void take_sample(struct gauge *gauge, struct pt_regs *regs, u64 now)
{
	struct perfmon_periods *periods = gauge->periods;
	struct perfmon_writer *writer = periods->writer;

	write_sample(gauge, regs, now);
	if (periods->sampler->signal)
		defer(periods, SIGNAL);
	if (periods->sampler->flags & PERFMON_SAMPLING_BLOCK && perfmon_ring_is_crowded(writer))
		defer(periods, BLOCK);

	if (now >= writer->window_end) {
		writer->window_end = now + WINDOW_NS;
		writer->budget = max(READ_ONCE(max_sample_rate) / WINDOWS_PER_SECOND, 1U);
	}
	if (!--writer->budget)
		throttle(periods);
}

static void overflowed(struct perfmon_listener *listener, struct perf_event *event,
		       struct pt_regs *regs)
{
	struct gauge *gauge = container_of(listener, struct gauge, listener);
	struct perfmon_periods *periods = gauge->periods;
	u64 now = ktime_get_mono_fast_ns();
	u64 total = gauge_total(gauge);

	if (likely(total >= gauge->due && !is_throttled(periods->writer, now))) {
		skip_missed_periods(gauge, total);
		take_sample(gauge, regs, now);
		begin_period(gauge);
		event->hw.sample_period = gauge->next_period;
	}
	if (unlikely(local64_read(&event->hw.period_left) != gauge->due - total))
		defer(periods, REARM);
	/* NMIs that follow one another would never let the irq_work slow them down. */
	if (unlikely(is_throttled(periods->writer, now)))
		event->hw.sample_period = periods->bank->wrap_period;

	/*
	 * Perf's throttle would stop the count, so it is kept from adding up.  It
	 * still strikes if its limit has fallen to one interrupt a tick.
	 */
	if (unlikely(event->hw.interrupts == THROTTLED_BY_PERF)) {
		gauge->stalled_at = now;
		throttle(periods);
	}
	event->hw.interrupts = 0;
}

/* With the PMU disabled.  It interrupts after @left more events, and then every @period. */
static void reload(struct perf_event *event, s64 left, u64 period)
{
	event->hw.sample_period = period;
	local64_set(&event->hw.period_left, left);
	event->pmu->start(event, PERF_EF_RELOAD);
}

static void hook(struct gauge *gauge, struct perf_event *event)
{
	event->pmu->stop(event, PERF_EF_UPDATE);
	perfmon_placeholder_listen(event, &gauge->listener);
	/* A sample that is overdue, as its interrupt came too late, comes at the next event. */
	reload(event, max_t(s64, gauge->due - gauge_total(gauge), 1), gauge->next_period);
}

static void note_stall(struct gauge *gauge)
{
	struct perfmon_count *count = gauge->binding->count;
	s64 elapsed = ktime_get_mono_fast_ns() - gauge->stalled_at;

	WRITE_ONCE(count->lost_ns, count->lost_ns + max(elapsed, 1LL));
	WRITE_ONCE(*gauge->periods->losses, *gauge->periods->losses | PERFMON_LOSS_STALLED);
	gauge->stalled_at = 0;
}

/* The next user must not get our interrupt.  An evicted placeholder is never used again. */
static void unhook(struct gauge *gauge, struct perf_event *event)
{
	u64 wrap_period = gauge->periods->bank->wrap_period;

	perfmon_placeholder_listen(event, NULL);
	if (event->state == PERF_EVENT_STATE_ACTIVE) {
		event->pmu->stop(event, PERF_EF_UPDATE);
		reload(event, wrap_period, wrap_period);
	}
	if (unlikely(gauge->stalled_at))
		note_stall(gauge);
}

/* One bracket for all, since a sample reads every counter and none may be half reloaded. */
static void set_hooked(struct perfmon_periods *periods, bool hooked)
{
	struct pmu *pmu = NULL;
	struct gauge *gauge;

	for_each_gauge(gauge, periods) {
		struct perf_event *event = gauge->binding ? gauge->binding->slot->event : NULL;

		if (!event || !gauge->rule->period)
			continue;

		if (!pmu) {
			pmu = event->pmu;
			pmu->pmu_disable(pmu);
		}
		if (hooked && gauge_event(gauge))
			hook(gauge, event);
		else if (is_sampling_event(event))
			unhook(gauge, event);
	}
	if (pmu)
		pmu->pmu_enable(pmu);
}

/* A throttled context's counters go on counting, but interrupt nobody until the window ends. */
static void hook_unless_throttled(struct perfmon_periods *periods)
{
	struct hrtimer *timer = this_cpu_ptr(&periods_cpu.resume_timer);
	const struct perfmon_writer *writer = periods->writer;

	if (likely(writer->budget) || !is_throttled(writer, ktime_get_mono_fast_ns()))
		set_hooked(periods, true);
	else if (!hrtimer_is_queued(timer))
		hrtimer_start(timer, writer->window_end, HRTIMER_MODE_ABS_PINNED_HARD);
}

static void rearm(struct perfmon_periods *periods)
{
	set_hooked(periods, false);
	hook_unless_throttled(periods);
}

static void do_chores(struct irq_work *work)
{
	struct perfmon_periods *periods;

	hlist_for_each_entry(periods, this_cpu_ptr(&periods_cpu.armed), armed) {
		unsigned long chores = xchg(&periods->chores, 0);

		if (chores & BIT(REARM))
			rearm(periods);
		if (chores & BIT(SIGNAL))
			perfmon_sampler_signal(periods->sampler);
		if (chores & BIT(BLOCK))
			perfmon_sampler_block(periods->sampler, periods->writer);
	}
}

/* Hotplug may have moved @timer here from another CPU, so it is not used. */
static enum hrtimer_restart resume_timer_expired(struct hrtimer *timer)
{
	struct perfmon_periods *periods;

	hlist_for_each_entry(periods, this_cpu_ptr(&periods_cpu.armed), armed) {
		if (!periods->writer->budget)
			rearm(periods);
	}
	return HRTIMER_NORESTART;
}

void perfmon_periods_arm(struct perfmon_periods *periods, const struct perfmon_bank *bank,
			 const struct perfmon_binding *binding, const struct perfmon_binding *end,
			 const struct perfmon_count *counts)
{
	struct perfmon_rings *rings = periods->sampler->rings;

	periods->bank = bank;
	periods->writer = &rings->writers[rings->nr_writers > 1 ? smp_processor_id() : 0];
	for (; binding != end; binding++) {
		struct gauge *gauge = &periods->gauges[binding->count - counts];

		if (perfmon_slot_counts(binding->slot, binding->config)) {
			gauge->binding = binding;
			gauge->offset = gauge->total - binding->slot->last;
		}
	}
	hlist_add_head(&periods->armed, this_cpu_ptr(&periods_cpu.armed));
	/* An NMI left them just as the thread was switched out. */
	if (unlikely(periods->chores))
		irq_work_queue(this_cpu_ptr(&periods_cpu.chore_work));
	hook_unless_throttled(periods);
}

void perfmon_periods_disarm(struct perfmon_periods *periods)
{
	set_hooked(periods, false);
	__hlist_del(&periods->armed);
}

void perfmon_periods_settle(struct perfmon_periods *periods)
{
	struct gauge *gauge;

	for_each_gauge(gauge, periods) {
		if (!gauge->binding)
			continue;

		gauge->total = gauge->offset + gauge->binding->slot->last;
		gauge->binding = NULL;
		if (gauge->rule->period)
			skip_missed_periods(gauge, gauge->total);
	}
}

size_t perfmon_periods_size(const struct perfmon_sampler *sampler)
{
	if (!sampler)
		return 0;

	return sizeof(struct perfmon_periods) + sampler->nr_rules * sizeof(struct gauge);
}

void perfmon_periods_set_up(struct perfmon_periods *periods, struct perfmon_sampler *sampler,
			    u32 *losses)
{
	const struct perfmon_rule *rule = sampler->rules;
	struct gauge *gauge;

	periods->sampler = sampler;
	periods->losses = losses;
	/* Samples give the sequence away, so its seed must be no secret. */
	prandom_seed_state(&periods->random, local_clock());
	for_each_gauge(gauge, periods) {
		gauge->listener.overflowed = overflowed;
		gauge->periods = periods;
		gauge->rule = rule++;
		/* The first call only draws a length. */
		begin_period(gauge);
		begin_period(gauge);
	}
}

void perfmon_periods_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct periods_cpu *this = per_cpu_ptr(&periods_cpu, cpu);

		init_irq_work(&this->chore_work, do_chores);
		hrtimer_init(&this->resume_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
		this->resume_timer.function = resume_timer_expired;
	}
}

void perfmon_periods_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		irq_work_sync(&per_cpu_ptr(&periods_cpu, cpu)->chore_work);
		hrtimer_cancel(&per_cpu_ptr(&periods_cpu, cpu)->resume_timer);
	}
}
