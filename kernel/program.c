// SPDX-License-Identifier: GPL-2.0
/* Checks PMCs, and lays them out for the switch path. */
#include <linux/cpu.h>
#include <linux/err.h>
#include <linux/slab.h>

#include "program.h"
#include "topology.h"

int perfmon_program_core_types(const struct perfmon_program *program, u32 core_types)
{
	u32 all = BIT(program->nr_types) - 1;

	if (core_types & ~all)
		return -ERANGE;

	return core_types ?: all;
}

int perfmon_program_find(const struct perfmon_program *program, unsigned int set, unsigned int reg)
{
	int i;

	if (set >= program->nr_sets)
		return -ENOENT;

	for (i = program->set_start[set]; i < program->set_start[set + 1]; i++) {
		if (program->counters[i].reg == reg)
			return i;
	}
	return -ENOENT;
}

unsigned int perfmon_program_next_set(const struct perfmon_program *program, unsigned int set)
{
	unsigned int next = program->set_start[set + 1];

	return program->counters[next < program->nr_counters ? next : 0].set;
}

static int check_pmc(const struct perfmon_pmc *pmc)
{
	if (pmc->flags || pmc->reserved)
		return -EINVAL;
	if (!pmc->levels || pmc->levels & ~(PERFMON_LEVEL_USER | PERFMON_LEVEL_KERNEL))
		return -EINVAL;
	if (pmc->set >= PERFMON_MAX_SETS || pmc->reg >= PERFMON_NR_REGS)
		return -ERANGE;
	return 0;
}

/* Marks in @regs, a mask per set, the registers that the new program will have. */
static int collect_regs(u64 *regs, const struct perfmon_program *old,
			const struct perfmon_pmc *pmcs, unsigned int nr_pmcs)
{
	unsigned int i;
	int err;

	for (i = 0; old && i < old->nr_counters; i++)
		regs[old->counters[i].set] |= BIT_ULL(old->counters[i].reg);

	for (i = 0; i < nr_pmcs; i++) {
		err = check_pmc(&pmcs[i]);
		if (err)
			return err;
		regs[pmcs[i].set] |= BIT_ULL(pmcs[i].reg);
	}
	return 0;
}

static void append_set(struct perfmon_program *program, u64 *configs, unsigned long regs)
{
	unsigned int set = program->nr_sets++;
	unsigned int reg, rank = 0;

	program->multiplexed |= regs && program->nr_counters;
	for_each_set_bit(reg, &regs, PERFMON_NR_REGS) {
		struct perfmon_counter *counter = &program->counters[program->nr_counters];

		counter->set = set;
		counter->reg = reg;
		counter->rank = reg < PERFMON_FIXED ? rank++ : reg;
		counter->config = &configs[program->nr_counters++ * program->nr_types];
		memset64(counter->config, PERFMON_NO_CONFIG, program->nr_types);
		program->needed |= BIT_ULL(counter->rank);
	}
	program->set_start[set + 1] = program->nr_counters;
}

/* Behind the counters lie their configurations, and then set_start. */
static size_t program_size(unsigned int nr_counters, unsigned int nr_sets, unsigned int nr_types)
{
	size_t counter_size = sizeof(struct perfmon_counter) + nr_types * sizeof(u64);

	return sizeof(struct perfmon_program) + nr_counters * counter_size +
	       (nr_sets + 1) * sizeof(u16);
}

/* A program with the registers of @regs, none of which counts anything yet. */
static struct perfmon_program *lay_out(const u64 *regs)
{
	unsigned int set, nr_sets = 0, nr_counters = 0;
	unsigned int nr_types = perfmon_nr_core_types();
	struct perfmon_program *program;
	u64 *configs;

	for (set = 0; set < PERFMON_MAX_SETS; set++) {
		nr_counters += hweight64(regs[set]);
		if (regs[set])
			nr_sets = set + 1;
	}
	if (nr_counters > PERFMON_MAX_ENTRIES)
		return ERR_PTR(-E2BIG);

	program = kvzalloc(program_size(nr_counters, nr_sets, nr_types), GFP_KERNEL_ACCOUNT);
	if (!program)
		return ERR_PTR(-ENOMEM);

	configs = (u64 *)&program->counters[nr_counters];
	program->nr_types = nr_types;
	program->stride = nr_counters * (sizeof(struct perfmon_count) / sizeof(u64)) + nr_sets;
	program->set_start = (u16 *)&configs[nr_counters * nr_types];
	for (set = 0; set < nr_sets; set++)
		append_set(program, configs, regs[set]);

	return program;
}

static int encode_pmc(unsigned int index, const struct perfmon_pmc *pmc, u64 *config)
{
	const struct perfmon_core_type *type = perfmon_core_type(index);

	*config = PERFMON_NO_CONFIG;
	if (!(type->implemented & BIT_ULL(pmc->reg)))
		return -ERANGE;
	if (perfmon_core_type_hides(index, pmc->event))
		return -EOPNOTSUPP;

	return perfmon_arch_check(type, pmc) ?:
		       perfmon_driver.encode(type, perfmon_core_type_cpu(index), pmc, config);
}

/* Succeeds if at least one of the core types can count it. */
static int write_pmc(struct perfmon_program *program, const struct perfmon_pmc *pmc)
{
	int index = perfmon_program_find(program, pmc->set, pmc->reg);
	int types = perfmon_program_core_types(program, pmc->core_types);
	int result = -ERANGE;
	unsigned int type;

	if (types < 0)
		return types;

	for (type = 0; type < program->nr_types; type++) {
		int err;

		if (!(types & BIT(type)))
			continue;

		err = encode_pmc(type, pmc, &program->counters[index].config[type]);
		if (err == -ENOMEM)
			return err;
		program->counters[index].kernel_types &= ~BIT(type);
		if (!err && pmc->levels & PERFMON_LEVEL_KERNEL)
			program->counters[index].kernel_types |= BIT(type);
		if (result && err != -ERANGE)
			result = err;
	}
	return result;
}

static int write_pmcs(struct perfmon_program *program, const struct perfmon_program *old,
		      const struct perfmon_pmc *pmcs, unsigned int nr_pmcs)
{
	unsigned int i;
	int err = 0;

	for (i = 0; old && i < old->nr_counters; i++) {
		const struct perfmon_counter *counter = &old->counters[i];
		int index = perfmon_program_find(program, counter->set, counter->reg);

		memcpy(program->counters[index].config, counter->config,
		       old->nr_types * sizeof(u64));
		program->counters[index].kernel_types = counter->kernel_types;
	}
	for (i = 0; i < nr_pmcs && !err; i++)
		err = write_pmc(program, &pmcs[i]);

	return err;
}

struct perfmon_program *perfmon_program_create(const struct perfmon_program *old,
					       const struct perfmon_pmc *pmcs, unsigned int nr_pmcs)
{
	struct perfmon_program *program;
	u64 *regs;
	int err;

	if (!perfmon_nr_core_types())
		return ERR_PTR(-ENODEV);

	regs = kcalloc(PERFMON_MAX_SETS, sizeof(*regs), GFP_KERNEL);
	if (!regs)
		return ERR_PTR(-ENOMEM);

	err = collect_regs(regs, old, pmcs, nr_pmcs);
	program = err ? ERR_PTR(err) : lay_out(regs);
	kfree(regs);
	if (IS_ERR(program))
		return program;

	/* A driver may ask one of each core type's CPUs. */
	cpus_read_lock();
	err = write_pmcs(program, old, pmcs, nr_pmcs);
	cpus_read_unlock();
	if (err) {
		perfmon_program_free(program);
		return ERR_PTR(err);
	}
	return program;
}

size_t perfmon_program_size(const struct perfmon_program *program)
{
	return program_size(program->nr_counters, program->nr_sets, program->nr_types);
}

void perfmon_program_free(struct perfmon_program *program)
{
	kvfree(program);
}

bool perfmon_program_is_plain(const struct perfmon_program *program)
{
	unsigned int i, type;

	for (i = 0; i < program->nr_counters; i++) {
		for (type = 0; type < program->nr_types; type++) {
			if (program->counters[i].config[type] == PERFMON_NO_CONFIG)
				return false;
		}
	}
	return !program->multiplexed;
}
