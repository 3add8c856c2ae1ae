// SPDX-License-Identifier: GPL-2.0
/*
 * Before anyone is given a count, each core type counts a known loop through a
 * virtual PMU, beside an ordinary perf event.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "event.h"
#include "reserve.h"
#include "selftest.h"
#include "topology.h"
#include "vpmu.h"

/* Each turn is at least an instruction, and at least a cycle. */
#define LOOP_TURNS 20000

static bool test_miscount;
module_param(test_miscount, bool, 0444);
MODULE_PARM_DESC(test_miscount, "For tests: make the self-test count at the wrong level");

static const char no_pmu[] =
	"no counters: the kernel has found no PMU that perfmon can drive, as in a VM that exposes none";

static DEFINE_MUTEX(selftest_lock);
static unsigned long passed_types;
static int setback;			    /* why the latest attempt gave no verdict */
static char failure[PERFMON_OBSTACLE_SIZE]; /* final, once it is set */

struct trial {
	struct perf_event *peer;
	u64 inner, outer; /* what the peer counted within our count, and around it */
	struct perfmon_bank bank;
	struct perfmon_vpmu vpmu;
	u64 storage[];
};

static u64 read_peer(struct perf_event *peer)
{
	if (peer->state == PERF_EVENT_STATE_ACTIVE)
		peer->pmu->read(peer);

	return local64_read(&peer->count);
}

static void run_loop(void *data)
{
	struct trial *trial = data;
	u64 before, begun;
	unsigned int turn;

	before = read_peer(trial->peer);
	perfmon_vpmu_enter(&trial->vpmu, &trial->bank);
	begun = read_peer(trial->peer);

	for (turn = 0; turn < LOOP_TURNS; turn++)
		OPTIMIZER_HIDE_VAR(turn);

	trial->inner = read_peer(trial->peer) - begun;
	perfmon_vpmu_leave(&trial->vpmu);
	trial->outer = read_peer(trial->peer) - before;
}

/* -EIO is a verdict.  Any other failure only means that there is none yet. */
static int judge(struct trial *trial, unsigned int type)
{
	const struct perfmon_count *count = perfmon_tally_counts(trial->vpmu.program,
								 trial->storage, type);
	/* Reading a counter does not wait for earlier instructions. */
	u64 slack = trial->inner / 50;

	if (count->lost_ns || !perfmon_event_has_counter(trial->peer))
		return -EBUSY;
	if (trial->inner >= LOOP_TURNS / 2 && count->value + slack >= trial->inner &&
	    count->value <= trial->outer + slack)
		return 0;

	snprintf(failure, sizeof(failure),
		 "self-test failed: %d turns of a loop on %s counted %llu, and %llu in perf_event",
		 LOOP_TURNS, perfmon_core_type(type)->pmu->name, count->value, trial->inner);
	pr_err("%s\n", failure);
	return -EIO;
}

static int run_trial(struct trial *trial, unsigned int type, u64 event)
{
	unsigned int cpu = perfmon_core_type_cpu(type);
	struct perf_event_attr attr = {
		.type = perfmon_core_type(type)->pmu->type,
		.config = event,
		.pinned = 1,
		.exclude_user = 1,
	};
	int err;

	/* Without room for both, trying would only push other people's events off. */
	if (cpu >= nr_cpu_ids || perfmon_nr_general(perfmon_free_counters(cpu)) < 2)
		return -EBUSY;

	err = perfmon_reserve_bank(&trial->bank, cpu, trial->vpmu.slots);
	if (err)
		return err;

	trial->peer = perfmon_event_create(&attr, cpu, NULL);
	err = PTR_ERR_OR_ZERO(trial->peer);
	if (!err) {
		err = smp_call_function_single(cpu, run_loop, trial, true) ?: judge(trial, type);
		perf_event_release_kernel(trial->peer);
	}
	perfmon_release_bank(&trial->bank);
	return err;
}

static int test_event(unsigned int type, u64 event)
{
	struct perfmon_pmc pmc = {
		.core_types = BIT(type),
		.levels = test_miscount ? PERFMON_LEVEL_USER : PERFMON_LEVEL_KERNEL,
		.event = event,
	};
	struct perfmon_program *program = perfmon_program_create(NULL, &pmc, 1);
	struct trial *trial;
	int err = -ENOMEM;

	if (IS_ERR(program))
		return PTR_ERR(program);

	trial = kzalloc(sizeof(*trial) + perfmon_vpmu_storage(program), GFP_KERNEL);
	if (trial) {
		perfmon_vpmu_set_up(&trial->vpmu, program, trial->storage, program->needed);
		trial->vpmu.started = true;
		err = run_trial(trial, type, event);
	}
	kfree(trial);
	perfmon_program_free(program);
	return err;
}

static int test_type(unsigned int type)
{
	int err = test_event(type, perfmon_arch_test_events[0]);

	return err == -EOPNOTSUPP ? test_event(type, perfmon_arch_test_events[1]) : err;
}

/* A type whose CPUs are all offline can do no harm until one returns. */
static bool needs_test(unsigned int type)
{
	return !(passed_types & BIT(type)) && perfmon_core_type_cpu(type) < nr_cpu_ids;
}

void perfmon_selftest_retry(void)
{
	unsigned int type;

	mutex_lock(&selftest_lock);
	for (type = 0; type < perfmon_nr_core_types() && !*failure; type++) {
		int err;

		if (!needs_test(type))
			continue;

		err = test_type(type);
		if (err)
			setback = err;
		else
			passed_types |= BIT(type);
	}
	mutex_unlock(&selftest_lock);
}

int perfmon_obstacle(char *text, size_t size)
{
	bool untested = false;
	unsigned int type;

	if (!perfmon_nr_core_types()) {
		snprintf(text, size, "%s", no_pmu);
		return -ENODEV;
	}

	mutex_lock(&selftest_lock);
	for (type = 0; type < perfmon_nr_core_types(); type++)
		untested |= *failure || needs_test(type);

	if (*failure || !untested)
		snprintf(text, size, "%s", failure);
	else if (!setback || setback == -EBUSY)
		snprintf(text, size, "self-test not run yet: it needs two free counters");
	else
		snprintf(text, size, "self-test could not be run: error %pe", ERR_PTR(setback));
	mutex_unlock(&selftest_lock);

	return untested ? -EIO : 0;
}
