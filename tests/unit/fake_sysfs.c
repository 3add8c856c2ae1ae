// SPDX-License-Identifier: MIT
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/skip.h"
#include "unit/fake_sysfs.h"

#define CPUS "devices/system/cpu/"
#define PMUS PMUI_PMU_DIR "/"

#define ICE_LAKE_SERVER 0x6a
#define ALDER_LAKE	0x97

static char root[PATH_MAX / 2];
static struct pmui_topology topology;

static void put(const char *name, const char *text)
{
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	file = fopen(path, "we");
	assert_non_null(file);
	fprintf(file, "%s\n", text);
	assert_int_equal(fclose(file), 0);
}

static void create(void **state, const char *online)
{
	snprintf(root, sizeof(root), "%s/sysfs-XXXXXX", P_tmpdir);
	assert_non_null(mkdtemp(root));
	put(CPUS "online", online);
	put(PMUS "software/type", "1");
	put(PMUS "uncore_imc/type", "20");
	put(PMUS "uncore_imc/cpumask", "0");
	pmui_topology_init(&topology, root);
	*state = &topology;
}

int fake_no_pmu(void **state)
{
	create(state, "0-1");
	return 0;
}

int fake_server(void **state)
{
	create(state, "0,3-7,300-511");
	topology.cpu = (struct pmui_cpu_id){ PMUI_VENDOR_INTEL, 6, ICE_LAKE_SERVER,
					     .nr_general = 8 };
	put(CPUS "cpu1/online", "0");
	put(PMUS "cpu/type", "4");
	put(PMUS "cpu/format/event", "config:0-7,32-35");
	put(PMUS "cpu/format/umask", "config:8-15");
	put(PMUS "cpu/format/inv", "config:23");
	put(PMUS "cpu/format/ldlat", "config1:0-15");
	put(PMUS "cpu/events/instructions", "event=0xc0");
	put(PMUS "cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3");
	put(PMUS "cpu/events/mem-loads.scale", "1");
	return 0;
}

int fake_hybrid(void **state)
{
	create(state, "0-7");
	topology.cpu = (struct pmui_cpu_id){ PMUI_VENDOR_INTEL, 6, ALDER_LAKE, .nr_general = 6 };
	put(PMUS "cpu_core/type", "4");
	put(PMUS "cpu_core/cpus", "0-3");
	put(PMUS "cpu_atom/type", "10");
	put(PMUS "cpu_atom/cpus", "4-7");
	return 0;
}

int fake_big_little(void **state)
{
	create(state, "0-3");
	put(PMUS "armv8_cortex_a53/type", "8");
	put(PMUS "armv8_cortex_a53/cpus", "0-1");
	put(PMUS "armv8_cortex_a53/format/event", "config:0-15");
	put(PMUS "armv8_cortex_a53/events/cpu_cycles", "event=0x0011");
	put(PMUS "armv8_cortex_a53/events/inst_retired", "event=0x0008");
	put(PMUS "armv8_cortex_a53/events/pc_write_retired", "event=0x000c");
	put(PMUS "armv8_cortex_a72/type", "9");
	put(PMUS "armv8_cortex_a72/cpus", "2-5");
	put(PMUS "armv8_cortex_a72/format/event", "config:0-15");
	put(PMUS "armv8_cortex_a72/events/cpu_cycles", "event=0x0011");
	put(PMUS "armv8_cortex_a72/events/inst_retired", "event=0x0008");
	put(PMUS "armv8_cortex_a72/events/br_retired", "event=0x0021");
	put(PMUS "armv8_cortex_a72/events/l1d_tlb_refill", "event=0x0005");
	put(PMUS "armv8_cortex_a72/events/inst_spec", "event=0x001b");
	return 0;
}

void fake_add_devices(void)
{
	put(PMUS "power/type", "30");
	put(PMUS "power/cpumask", "0,300");
	put(PMUS "power/format/event", "config:0-7");
	put(PMUS "power/format/core", "config:8-15");
	put(PMUS "power/events/energy-pkg", "event=0x02");
	put(PMUS "power/events/energy-pkg.scale", "2.3283064365386962890625e-10");
	put(PMUS "power/events/energy-pkg.unit", "Joules");
	put(PMUS "power/events/by-core", "event=0x05,core=?");
	put(PMUS "power/events/clockticks", "event=0x06");
	put(PMUS "uncore_cha_2/type", "31");
	put(PMUS "uncore_cha_2/cpumask", "0");
	put(PMUS "uncore_cha_2/events/clockticks", "config=0xff");
	put(PMUS "uncore_cha_10/type", "32");
	put(PMUS "uncore_cha_10/cpumask", "0");
	put(PMUS "uncore_cha_10/events/clockticks", "config=0xff");
	put(PMUS "uncore_cha_free_running_0/type", "33");
	put(PMUS "cpu/events/lines", "event=0x2e");
	put(PMUS "cpu/events/lines.scale", "64");
	put(PMUS "cpu/events/lines.unit", "Bytes");
}

void fake_renumber_cpu(const char *perf_type)
{
	put(PMUS "cpu/type", perf_type);
}

void fake_add_tracefs(void)
{
	put("kernel/tracing/available_events", "sched:sched_switch");
	put("kernel/tracing/events/sched/sched_switch/id", "316");
	put("kernel/tracing/events/ftrace/function/id", "1");
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

int fake_remove(void **state)
{
	pmui_topology_release(*state);
	return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}
