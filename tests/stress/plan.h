/* SPDX-License-Identifier: MIT */
/* How much a stress test does, and in what order: $STRESS and $SEED, as tests/run sets them. */
#ifndef TESTS_STRESS_PLAN_H
#define TESTS_STRESS_PLAN_H

/* @full under STRESS=full, and otherwise @brief. */
unsigned long stress_size(unsigned long brief, unsigned long full);

/* For rand_r().  It fixes a test's choices, but not how its threads are scheduled. */
unsigned int stress_seed(void);

#endif
