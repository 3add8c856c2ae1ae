// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <linux/perf_event.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/file.h"
#include "base/topology.h"

#define CPU_DIR	       "devices/system/cpu"
#define CPUID_PMU_LEAF 0xa

struct pmui_block {
	struct pmui_block *next;
	max_align_t data[];
};

void pmui_topology_init(struct pmui_topology *topology, const char *sysfs)
{
	memset(topology, 0, sizeof(*topology));
	topology->sysfs = sysfs;
}

static void unload(struct pmui_topology *topology)
{
	while (topology->nr_types)
		free(topology->types[--topology->nr_types].dir);
	topology->online = (struct pmui_cpus){ 0 };
}

void pmui_topology_release(struct pmui_topology *topology)
{
	unload(topology);
	while (topology->blocks) {
		struct pmui_block *block = topology->blocks;

		topology->blocks = block->next;
		free(block);
	}
}

void *pmui_topology_alloc(struct pmui_topology *topology, size_t size)
{
	struct pmui_block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		return NULL;
	block->next = topology->blocks;
	topology->blocks = block;
	return block->data;
}

const char *pmui_topology_keep(struct pmui_topology *topology, const char *text, size_t len)
{
	char *copy = pmui_topology_alloc(topology, len + 1);

	if (copy)
		snprintf(copy, len + 1, "%s", text);
	return copy;
}

static int fail_sysfs(int err, const char *dir, const char *name)
{
	if (err == -EMFILE)
		return pmui_fail_system(err, "read sysfs");
	return pmui_fail(-EIO, "cannot read %s/%s: %s; is sysfs mounted?", dir, name,
			 strerror(-err));
}

static int read_cpus(const char *dir, const char *name, struct pmui_cpus *cpus)
{
	char list[PMUI_FILE_SIZE];
	int err = pmui_file_read(dir, name, list, sizeof(list));

	return err ? fail_sysfs(err, dir, name) : pmui_cpus_parse(cpus, list);
}

static int read_core_type(struct pmui_core_type *type, const struct pmui_cpus *online)
{
	int perf_type, err;

	err = pmui_file_read_int(type->dir, "type", &perf_type);
	if (err)
		return fail_sysfs(err, type->dir, "type");
	type->perf_type = perf_type;
	type->name = strrchr(type->dir, '/') + 1;
	type->is_pmuv3 = !strncmp(type->name, "armv8_", 6) || !strncmp(type->name, "armv9_", 6);

	type->cpus = *online;
	if (strcmp(type->name, "cpu") != 0)
		err = read_cpus(type->dir, "cpus", &type->cpus);
	pmui_cpus_intersect(&type->cpus, online);
	return err;
}

static int add_core_type(struct pmui_topology *topology, const char *dir, const char *name)
{
	struct pmui_core_type *type = &topology->types[topology->nr_types];

	if (topology->nr_types == PMUI_MAX_CORE_TYPES)
		return pmui_fail(-E2BIG, "this machine has more than %d core types",
				 PMUI_MAX_CORE_TYPES);
	if (asprintf(&type->dir, "%s/%s", dir, name) < 0)
		return pmui_fail_memory();
	topology->nr_types++;
	return read_core_type(type, &topology->online);
}

/* A core PMU lists its CPUs in "cpus"; the others use "cpumask", if anything. */
static int add_if_core_pmu(const char *dir, const char *name, void *topology)
{
	char file[NAME_MAX + sizeof("/cpus")];

	snprintf(file, sizeof(file), "%s/cpus", name);
	return pmui_file_exists(dir, file) ? add_core_type(topology, dir, name) : 0;
}

#if defined(__x86_64__)
static void read_cpu_id(struct pmui_cpu_id *cpu)
{
	unsigned int max_leaf, vendor, eax, ebx, ecx, edx;

	__cpuid(0, max_leaf, vendor, ecx, edx);
	__cpuid(1, eax, ebx, ecx, edx);
	cpu->family = eax >> 8 & 0xf;
	if (cpu->family == 0xf)
		cpu->family += eax >> 20 & 0xff;
	cpu->model = (eax >> 4 & 0xf) | (eax >> 12 & 0xf0);

	cpu->vendor = vendor == signature_INTEL_ebx ? PMUI_VENDOR_INTEL :
		      vendor == signature_AMD_ebx   ? PMUI_VENDOR_AMD :
						      PMUI_VENDOR_OTHER;
	if (cpu->vendor == PMUI_VENDOR_INTEL && max_leaf >= CPUID_PMU_LEAF) {
		__cpuid_count(CPUID_PMU_LEAF, 0, eax, ebx, ecx, edx);
		cpu->nr_general = eax >> 8 & 0xff;
	}
}
#else
static void read_cpu_id(struct pmui_cpu_id *cpu)
{
	cpu->vendor = PMUI_VENDOR_OTHER;
}
#endif

static int load(struct pmui_topology *topology)
{
	char dir[PATH_MAX];
	int err;

	err = read_cpus(topology->sysfs, CPU_DIR "/online", &topology->online);
	if (err)
		return err;
	if (!pmui_cpus_count(&topology->online))
		return fail_sysfs(-ENODATA, topology->sysfs, CPU_DIR "/online");

	/* A PMU called "cpu" is the only core PMU, which spares a scan of a server's hundreds. */
	snprintf(dir, sizeof(dir), "%s/" PMUI_PMU_DIR, topology->sysfs);
	if (pmui_file_exists(dir, "cpu"))
		err = add_core_type(topology, dir, "cpu");
	else
		err = pmui_directory_walk(dir, "list the machine's PMUs", add_if_core_pmu,
					  topology);
	if (topology->nr_types && topology->cpu.vendor == PMUI_VENDOR_UNREAD)
		read_cpu_id(&topology->cpu);
	return err;
}

int pmui_topology_load(struct pmui_topology *topology)
{
	int err = pmui_cpus_count(&topology->online) ? 0 : load(topology);

	/* Or the next call would take half a machine for the whole. */
	if (err)
		unload(topology);
	return err;
}

#if defined(__x86_64__)
static bool is_virtual_machine(const char *sysfs)
{
	const unsigned int hypervisor_bit = 1U << 31;
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & hypervisor_bit);
}
#else
static bool is_virtual_machine(const char *sysfs)
{
	char board[64];

	if (!pmui_file_read(sysfs, "firmware/devicetree/base/compatible", board, sizeof(board)))
		return !strcmp(board, "linux,dummy-virt");
	return pmui_file_exists(sysfs, "hypervisor/type") ||
	       pmui_file_exists(sysfs, "firmware/qemu_fw_cfg");
}
#endif

int pmui_topology_require_pmu(const struct pmui_topology *topology)
{
	if (topology->nr_types)
		return 0;
	if (is_virtual_machine(topology->sysfs))
		return pmui_fail(
			-EOPNOTSUPP,
			"this virtual machine exposes no PMU; enable one in the hypervisor, "
			"or count software events such as task-clock");
	return pmui_fail(-EOPNOTSUPP,
			 "the kernel found no PMU on this machine; see 'dmesg | grep -i pmu', "
			 "or count software events such as task-clock");
}

static int fail_absent_cpu(const struct pmui_topology *topology, int cpu)
{
	char name[sizeof(CPU_DIR) + 16], *online = pmui_cpus_format(&topology->online);

	if (!online)
		return pmui_fail_memory();
	snprintf(name, sizeof(name), CPU_DIR "/cpu%d", cpu);
	pmui_error_set("CPU %d %s; the online CPUs are %s", cpu,
		       pmui_file_exists(topology->sysfs, name) ? "is offline" : "does not exist",
		       online);
	free(online);
	return -ENXIO;
}

int pmui_topology_select(const struct pmui_topology *topology, const char *list,
			 struct pmui_cpus *cpus)
{
	int err;

	*cpus = topology->online;
	if (!list)
		return 0;
	err = pmui_cpus_parse(cpus, list);
	if (err)
		return err;
	if (!pmui_cpus_count(cpus))
		return pmui_fail(-EINVAL, "the CPU list is empty; give one such as 0,2-3");
	pmui_cpus_for_each(cpu, cpus)
		if (!pmui_cpus_has(&topology->online, cpu))
			return fail_absent_cpu(topology, cpu);
	return 0;
}

uint64_t pmui_topology_generic_config(const struct pmui_topology *topology, size_t type,
				      uint64_t config)
{
	if (topology->nr_types == 1)
		return config;
	return config | (uint64_t)topology->types[type].perf_type << PERF_PMU_TYPE_SHIFT;
}
