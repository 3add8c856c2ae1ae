// SPDX-License-Identifier: GPL-2.0
/* PMDs: a context's counts, summed over its members past and present. */
#include "pmd.h"

/* What a struct perfmon_pmd names. */
struct selection {
	unsigned int counter;
	unsigned long types;
};

struct losses {
	u32 causes;
	u32 threads;
};

static int select_pmd(const struct perfmon_program *program, const struct perfmon_pmd *pmd,
		      struct selection *selection)
{
	int counter, types;

	if (pmd->flags)
		return -EINVAL;

	counter = program ? perfmon_program_find(program, pmd->set, pmd->reg) : -ENOENT;
	if (counter < 0)
		return counter;

	types = perfmon_program_core_types(program, pmd->core_types);
	if (types < 0)
		return types;

	*selection = (struct selection){ counter, types };
	return 0;
}

/* Into context->sum.  Each word is read once, so times that should agree do. */
static struct losses add_up(struct perfmon_context *context)
{
	const struct perfmon_program *program = context->program;
	struct perfmon_vpmu *vpmu;
	struct losses losses;

	perfmon_context_sync(context);

	raw_spin_lock(&context->lock);
	memcpy(context->sum, context->retired, perfmon_tally_words(program) * sizeof(u64));
	losses = (struct losses){ context->losses, context->lost_threads };
	list_for_each_entry(vpmu, &context->members, member) {
		perfmon_tally_add(program, context->sum, vpmu->tally);
		losses.causes |= READ_ONCE(vpmu->losses);
	}
	raw_spin_unlock(&context->lock);

	return losses;
}

static void add_core_type(struct perfmon_pmd *pmd, struct perfmon_context *context,
			  unsigned int counter, unsigned int type)
{
	const struct perfmon_program *program = context->program;
	const struct perfmon_count *counts = perfmon_tally_counts(program, context->sum, type);
	const u64 *times = perfmon_tally_times(program, context->sum, type);
	unsigned int set;

	pmd->value += counts[counter].value;
	pmd->lost_ns += counts[counter].lost_ns;
	for (set = 0; set < program->nr_sets; set++)
		pmd->enabled_ns += times[set];

	if (program->counters[counter].config[type] != PERFMON_NO_CONFIG) {
		pmd->supported |= BIT(type);
		pmd->running_ns += times[pmd->set];
	}
}

int perfmon_read_pmds(struct perfmon_context *context, struct perfmon_pmd *pmds,
		      unsigned int nr_pmds)
{
	struct selection selection;
	struct perfmon_pmd *pmd;
	struct losses losses;
	unsigned int type;
	int err;

	if (!context->program)
		return -ENOENT;

	losses = add_up(context);
	for (pmd = pmds; pmd < pmds + nr_pmds; pmd++) {
		err = select_pmd(context->program, pmd, &selection);
		if (err)
			return err;

		*pmd = (struct perfmon_pmd){
			.set = pmd->set,
			.reg = pmd->reg,
			.core_types = pmd->core_types,
			.lost_threads = losses.threads,
			.losses = losses.causes,
		};
		for_each_set_bit(type, &selection.types, PERFMON_MAX_TYPES)
			add_core_type(pmd, context, selection.counter, type);
	}
	return 0;
}

static int check_write(const struct perfmon_program *program, const struct perfmon_pmd *pmd,
		       struct selection *selection)
{
	if (pmd->supported || pmd->enabled_ns || pmd->running_ns || pmd->lost_ns ||
	    pmd->lost_threads || pmd->losses)
		return -EINVAL;

	return select_pmd(program, pmd, selection);
}

/* Running members are left alone: the retired count makes up the difference. */
static void write_value(struct perfmon_context *context, const struct selection *selection,
			u64 value)
{
	const struct perfmon_program *program = context->program;
	unsigned int type, counter = selection->counter;

	raw_spin_lock(&context->lock);
	for_each_set_bit(type, &selection->types, PERFMON_MAX_TYPES) {
		struct perfmon_count *sum = perfmon_tally_counts(program, context->sum, type);
		struct perfmon_count *past = perfmon_tally_counts(program, context->retired, type);

		past[counter].value += value - sum[counter].value;
		sum[counter].value = value;
		value = 0;
	}
	raw_spin_unlock(&context->lock);
}

/* From now on a member's own tally is not the whole count.  The next sync tells its page. */
static void end_plain_reads(struct perfmon_context *context)
{
	struct perfmon_vpmu *vpmu;

	raw_spin_lock(&context->lock);
	list_for_each_entry(vpmu, &context->members, member)
		WRITE_ONCE(vpmu->plain, false);
	raw_spin_unlock(&context->lock);

	/* Pairs with the barrier in perfmon_vpmu_enter(). */
	smp_mb();
}

int perfmon_write_pmds(struct perfmon_context *context, const struct perfmon_pmd *pmds,
		       unsigned int nr_pmds)
{
	struct selection selection;
	unsigned int i;
	int err;

	for (i = 0; i < nr_pmds; i++) {
		err = check_write(context->program, &pmds[i], &selection);
		if (err)
			return err;
	}

	end_plain_reads(context);
	add_up(context);
	for (i = 0; i < nr_pmds; i++) {
		if (!select_pmd(context->program, &pmds[i], &selection))
			write_value(context, &selection, pmds[i].value);
	}
	return 0;
}
