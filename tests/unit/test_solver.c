// SPDX-License-Identifier: MIT
/*
 * The solver, against known cases and against brute force on seeded random ones.
 *
 * Machines: host
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "solver/solver.h"
#include "support/skip.h"

#define MAX_EVENTS 1024
#define MAX_BRUTE  9
#define FIXED(n)   (UINT64_C(1) << (32 + (n)))
#define BIT(n)	   (UINT64_C(1) << (n))

static struct pmui_entrant events[MAX_EVENTS];
static struct pmui_placement placements[MAX_EVENTS];
static bool in_conflict[MAX_EVENTS];
static struct pmui_problem problem;
static struct pmui_solution solution = { .placements = placements, .in_conflict = in_conflict };

static void begin(uint64_t available)
{
	memset(events, 0, sizeof(events));
	problem = (struct pmui_problem){ .events = events,
					 .nr_types = 1,
					 .available = { available } };
}

static void add(size_t count, struct pmui_demand demand, unsigned int group)
{
	while (count--)
		events[problem.nr_events++] = (struct pmui_entrant){ { demand }, group };
}

static void add_plain(size_t count, uint64_t counters, unsigned int group)
{
	add(count, (struct pmui_demand){ .counters = counters }, group);
}

static unsigned int conflict_mask(void)
{
	unsigned int mask = 0;

	for (size_t i = 0; i < problem.nr_events; i++)
		mask |= (unsigned int)in_conflict[i] << i;
	return mask;
}

/* Brute force: every counter and every extra register for every event of @subset. */

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool counters_suffice(size_t type, unsigned int subset, uint64_t free)
{
	const struct pmui_demand *demand;

	if (!subset)
		return true;
	demand = &events[__builtin_ctz(subset)].on[type];
	subset &= subset - 1;
	if (!demand->counters)
		return counters_suffice(type, subset, free);

	for (uint64_t left = demand->counters; left; left &= left - 1) {
		uint64_t taken = (left & -left) * (demand->pair ? 3 : 1);

		if ((free & taken) == taken && counters_suffice(type, subset, free & ~taken))
			return true;
	}
	return false;
}

/* @held has a byte for each register: its value, or 0. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool extra_regs_suffice(size_t type, unsigned int subset, uint64_t held)
{
	const struct pmui_demand *demand;

	if (!subset)
		return true;
	demand = &events[__builtin_ctz(subset)].on[type];
	subset &= subset - 1;
	if (!demand->counters || !demand->extra_regs)
		return extra_regs_suffice(type, subset, held);

	for (int reg = 0; reg < PMUI_NR_EXTRA_REGS; reg++) {
		uint8_t value = held >> 8 * reg;

		if (demand->extra_regs & BIT(reg) && (!value || value == demand->extra_value) &&
		    extra_regs_suffice(type, subset, held | demand->extra_value << 8 * reg))
			return true;
	}
	return false;
}

static bool fits(unsigned int subset)
{
	for (size_t type = 0; type < problem.nr_types; type++)
		if (!counters_suffice(type, subset, problem.available[type]) ||
		    !extra_regs_suffice(type, subset, 0))
			return false;
	return true;
}

static bool keeps_groups_whole(unsigned int subset)
{
	for (size_t i = 0; i < problem.nr_events; i++)
		for (size_t j = 0; j < i; j++)
			if (events[i].group && events[i].group == events[j].group &&
			    (subset >> i & 1) != (subset >> j & 1))
				return false;
	return true;
}

/* More than MAX_BRUTE if there is no way. */
static size_t fewest_by_brute_force(void)
{
	const unsigned int all = BIT(problem.nr_events) - 1;
	size_t fewest[1 << MAX_BRUTE] = { 0 };
	bool is_set[1 << MAX_BRUTE];

	for (unsigned int subset = 1; subset <= all; subset++) {
		is_set[subset] = keeps_groups_whole(subset) && fits(subset);
		fewest[subset] = MAX_BRUTE + 1;
		for (unsigned int part = subset; part; part = (part - 1) & subset)
			if (is_set[part])
				fewest[subset] = MIN(fewest[subset], fewest[subset & ~part] + 1);
	}
	return fewest[all];
}

static void check_counters(size_t set, size_t type)
{
	uint64_t free = problem.available[type];

	for (size_t i = 0; i < problem.nr_events; i++) {
		const struct pmui_demand *demand = &events[i].on[type];
		unsigned int counter = placements[i].counter[type];
		uint64_t taken;

		if (placements[i].set != set)
			continue;
		assert_int_equal(counter == PMUI_NO_COUNTER, !demand->counters);
		if (counter == PMUI_NO_COUNTER)
			continue;
		taken = BIT(counter) * (demand->pair ? 3 : 1);
		assert_true(demand->counters & BIT(counter));
		assert_int_equal(free & taken, taken);
		free &= ~taken;
	}
}

static void expect_sets(size_t nr_sets)
{
	size_t nr_seen = 0;

	assert_int_equal(pmui_solve(&problem, &solution), 0);
	assert_int_equal(solution.nr_sets, nr_sets);
	assert_true(solution.is_fewest);
	for (size_t i = 0; i < problem.nr_events; i++) {
		assert_in_range(placements[i].set, 0, nr_seen);
		nr_seen += placements[i].set == nr_seen;
	}
	assert_int_equal(nr_seen, nr_sets);
	for (size_t set = 0; set < nr_sets; set++)
		for (size_t type = 0; type < problem.nr_types; type++)
			check_counters(set, type);
}

static void check_sets_by_brute_force(void)
{
	for (size_t set = 0; set < solution.nr_sets; set++) {
		unsigned int subset = 0;

		for (size_t i = 0; i < problem.nr_events; i++)
			subset |= (unsigned int)(placements[i].set == set) << i;
		assert_true(keeps_groups_whole(subset) && fits(subset));
	}
}

static void check_conflict_is_minimal(void)
{
	unsigned int conflict = conflict_mask();

	assert_false(fits(conflict));
	for (unsigned int left = conflict; left; left &= left - 1)
		assert_true(fits(conflict & ~(left & -left)));
}

static struct pmui_demand random_demand(unsigned int *seed, unsigned int features)
{
	static const uint8_t extra_regs[] = { 0x3, 0x3, 0x1, 0x4 };
	struct pmui_demand demand = { .counters = 0x3f };

	if (rand_r(seed) % 3)
		demand.counters = rand_r(seed) % 0x3f + 1;
	if (rand_r(seed) % 5 == 0)
		demand.counters |= FIXED(rand_r(seed) % 2);
	if (features & 1 && rand_r(seed) % 4 == 0)
		demand = (struct pmui_demand){ .counters = 0x15, .pair = true };
	if (features & 2 && rand_r(seed) % 2) {
		demand.extra_regs = extra_regs[rand_r(seed) % 4];
		demand.extra_value = rand_r(seed) % 4 + 1;
	}
	return demand;
}

static void make_random_problem(unsigned int seed)
{
	unsigned int features = seed % 16;

	begin(0);
	problem.nr_types = features & 4 ? 2 : 1;
	problem.nr_events = rand_r(&seed) % MAX_BRUTE + 1;
	for (size_t type = 0; type < problem.nr_types; type++) {
		uint64_t taken = rand_r(&seed);

		problem.available[type] = (0x3f & ~(taken & taken >> 8)) | (taken >> 16 & 3) << 32;
	}
	for (size_t i = 0; i < problem.nr_events; i++) {
		events[i].on[0] = random_demand(&seed, features);
		if (features & 4 && rand_r(&seed) % 4)
			events[i].on[1] = random_demand(&seed, features);
		if (i && rand_r(&seed) % 4 == 0)
			events[i] = events[i - 1];
		events[i].group = features & 8 ? rand_r(&seed) % 5 : 0;
	}
}

static void test_random_problems_agree_with_brute_force(void **state)
{
	size_t outcomes[MAX_BRUTE + 2] = { 0 };

	for (unsigned int seed = 0; seed < 30000; seed++) {
		size_t fewest;

		make_random_problem(seed);
		fewest = fewest_by_brute_force();
		outcomes[fewest]++;
		if (fewest > MAX_BRUTE) {
			assert_int_equal(pmui_solve(&problem, &solution), -EBUSY);
		} else {
			expect_sets(fewest);
			check_sets_by_brute_force();
		}
		if (fewest > 1)
			check_conflict_is_minimal();
		else
			assert_int_equal(conflict_mask(), 0);
	}
	/* The cases are varied enough to mean something. */
	assert_true(outcomes[1] > 1000 && outcomes[3] > 1000 && outcomes[MAX_BRUTE + 1] > 1000);
}

static void test_a_stolen_counter_matters_only_if_it_is_needed(void **state)
{
	begin(0xff & ~BIT(7));
	add_plain(1, 0xff, 0);
	add_plain(4, 0x0f, 0);
	expect_sets(1);

	problem.available[0] = 0xff & ~BIT(2);
	expect_sets(2);
	assert_int_equal(conflict_mask(), 0x1e);
}

static void test_an_impossible_group_is_blamed_alone(void **state)
{
	begin(0x3);
	add_plain(3, 0x3, 0);
	add_plain(3, 0x3, 1);
	assert_int_equal(pmui_solve(&problem, &solution), -EBUSY);
	assert_int_equal(conflict_mask(), 0x38);
}

static void test_like_events_keep_their_order(void **state)
{
	begin(0xf | FIXED(0));
	add_plain(12, 0xf, 0);
	add_plain(1, 0xf | FIXED(0), 0);
	expect_sets(3);
	for (size_t i = 0; i < 12; i++) {
		assert_int_equal(placements[i].set, i / 4);
		assert_int_equal(placements[i].counter[0], i % 4);
	}
	assert_int_equal(placements[12].counter[0], 32);
}

static void test_many_events_with_overlapping_masks(void **state)
{
	begin(0xff | FIXED(0) | FIXED(1));
	add_plain(100, 0xff | FIXED(0), 0);
	add_plain(100, 0xff | FIXED(1), 0);
	add_plain(400, 0xfe, 0);
	add_plain(400, 0x0f, 0);
	expect_sets(100);
}

/* Largest first would put 3 + 3 together, and need a third set. */
static void test_groups_that_defeat_first_fit(void **state)
{
	static const size_t sizes[] = { 3, 3, 2, 2, 2, 2 };

	begin(0x7f);
	for (unsigned int i = 0; i < 6; i++)
		add_plain(sizes[i], 0x7f, i + 1);
	expect_sets(2);
}

static void test_a_search_that_is_cut_short_says_so(void **state)
{
	unsigned int seed = 1;

	begin(0x7f);
	for (unsigned int group = 1; group <= 150; group++)
		for (unsigned int size = 2 + group % 2 * 2; size; size--)
			add_plain(1, 0x7f & ~BIT(rand_r(&seed) % 7), group);

	assert_int_equal(pmui_solve(&problem, &solution), 0);
	assert_false(solution.is_fewest);
	for (size_t set = 0; set < solution.nr_sets; set++)
		check_counters(set, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_random_problems_agree_with_brute_force),
		cmocka_unit_test(test_a_stolen_counter_matters_only_if_it_is_needed),
		cmocka_unit_test(test_an_impossible_group_is_blamed_alone),
		cmocka_unit_test(test_like_events_keep_their_order),
		cmocka_unit_test(test_many_events_with_overlapping_masks),
		cmocka_unit_test(test_groups_that_defeat_first_fit),
		cmocka_unit_test(test_a_search_that_is_cut_short_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
