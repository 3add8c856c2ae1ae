// SPDX-License-Identifier: MIT
#include <sys/resource.h>
#include <unistd.h>

#include "base/sysfs.h"
#include "checkup/resources.h"

/* Room for the default events on a CPU, and for pfmon's own files. */
#define FILES_PER_CPU 16
#define SPARE_FILES   64

/* The kernel's default for perf_event_mlock_kb: one ring buffer and its header. */
#define LOCKED_KB_PER_CPU 516

static void check_descriptors(struct findings *findings, unsigned long nr_cpus)
{
	unsigned long needed = nr_cpus * FILES_PER_CPU + SPARE_FILES;
	struct rlimit files;

	getrlimit(RLIMIT_NOFILE, &files);
	if (files.rlim_max < needed)
		findings_add(findings, VERDICT_NOTE, "descriptors",
			     "the hard limit is %lu, and counting on every CPU may take %lu; "
			     "raise nofile in /etc/security/limits.conf, or 'ulimit -Hn' as root",
			     (unsigned long)files.rlim_max, needed);
	else
		findings_add(findings, VERDICT_OK, "descriptors",
			     "up to %lu; an event takes one for each CPU or attached thread",
			     (unsigned long)files.rlim_max);
}

/* Buffers are charged to perf_event's own allowance first, and then to the process's limit. */
static void check_locked_memory(struct findings *findings, unsigned long nr_cpus)
{
	unsigned long kb = sysctl_read("perf_event_mlock_kb", LOCKED_KB_PER_CPU);
	struct rlimit locked;

	getrlimit(RLIMIT_MEMLOCK, &locked);
	if (locked.rlim_cur == RLIM_INFINITY) {
		findings_add(findings, VERDICT_OK, "locked memory", "there is no limit");
		return;
	}
	kb += locked.rlim_cur / 1024 / nr_cpus;
	if (kb < LOCKED_KB_PER_CPU)
		findings_add(findings, VERDICT_NOTE, "locked memory",
			     "only %lu KiB a CPU for perf_event's buffers without CAP_IPC_LOCK; "
			     "run 'sysctl kernel.perf_event_mlock_kb=%d' as root",
			     kb, LOCKED_KB_PER_CPU);
	else
		findings_add(findings, VERDICT_OK, "locked memory",
			     "%lu KiB a CPU for perf_event's buffers", kb);
}

void checkup_resources(struct findings *findings)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);

	check_descriptors(findings, nr_cpus);
	check_locked_memory(findings, nr_cpus);
}
