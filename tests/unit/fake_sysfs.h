/* SPDX-License-Identifier: MIT */
/* Machines that we do not have, as sysfs trees in a temporary directory. */
#ifndef TESTS_UNIT_FAKE_SYSFS_H
#define TESTS_UNIT_FAKE_SYSFS_H

#include "base/topology.h"

/* Fixtures.  Each leaves a struct pmui_topology that is not loaded yet in *@state. */
int fake_no_pmu(void **state);
int fake_server(void **state);	   /* Ice Lake; online 0,3-7,300-511 */
int fake_hybrid(void **state);	   /* Alder Lake: cpu_atom on 4-7 and cpu_core on 0-3 */
int fake_big_little(void **state); /* armv8_cortex_a53 on 0-1 and armv8_cortex_a72 on 2-3 */
int fake_remove(void **state);

/* Additions to the current fixture. */
void fake_add_devices(void); /* power, two uncore_cha, and a core event with a unit */
void fake_add_tracefs(void);
void fake_renumber_cpu(const char *perf_type);

#define fake_test(test, machine) cmocka_unit_test_setup_teardown(test, machine, fake_remove)

#define FAKE_A53_TYPE  8
#define FAKE_A72_TYPE  9
#define FAKE_ATOM_TYPE 10

#endif
