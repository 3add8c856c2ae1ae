// SPDX-License-Identifier: MIT
/*
 * Counts a loop's instructions through /dev/perfmon alone, with no library.
 * Every core type is taken to have the same number for the event.
 *
 *	cc ioctl.c -o ioctl $(pkg-config --cflags libpmu)
 *	./ioctl
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <pmu/perfmon.h>

#ifdef __aarch64__
#define INSTRUCTIONS_RETIRED 0x08
#else
#define INSTRUCTIONS_RETIRED 0xc0 /* on Intel and AMD alike */
#endif

#define TURNS 1000000

static void call(int context, unsigned long command, void *argument, const char *purpose)
{
	if (ioctl(context, command, argument))
		err(1, "cannot %s", purpose);
}

static struct perfmon_vector vector_of(void *entry, size_t size)
{
	return (struct perfmon_vector){
		.size = sizeof(struct perfmon_vector),
		.entries = (uintptr_t)entry,
		.entry_size = size,
		.nr_entries = 1,
	};
}

static int open_context(void)
{
	struct perfmon_info info = { .size = sizeof(info) };
	int context = open(PERFMON_DEVICE, O_RDWR | O_CLOEXEC);

	if (context < 0)
		err(1, "cannot open %s", PERFMON_DEVICE);
	call(context, PERFMON_IOC_GET_INFO, &info, "query the module");
	if (info.abi_version != PERFMON_ABI_VERSION)
		errx(1, "the module has ABI version %u", info.abi_version);
	if (info.obstacle[0])
		errx(1, "%s", info.obstacle);
	return context;
}

static int is_exact(const struct perfmon_pmd *pmd)
{
	return pmd->running_ns == pmd->enabled_ns && !pmd->lost_ns && !pmd->lost_threads;
}

int main(void)
{
	struct perfmon_pmc pmc = { .event = INSTRUCTIONS_RETIRED, .levels = PERFMON_LEVEL_USER };
	struct perfmon_pmd pmd = { .reg = pmc.reg };
	struct perfmon_vector pmcs = vector_of(&pmc, sizeof(pmc));
	struct perfmon_vector pmds = vector_of(&pmd, sizeof(pmd));
	struct perfmon_load self = { .size = sizeof(self), .target_kind = PERFMON_TARGET_THREAD };
	int context = open_context();

	call(context, PERFMON_IOC_WRITE_PMCS, &pmcs, "choose the event");
	call(context, PERFMON_IOC_LOAD, &self, "load the context");

	call(context, PERFMON_IOC_START, NULL, "start");
	for (volatile int turn = 0; turn < TURNS; turn++)
		continue;
	call(context, PERFMON_IOC_STOP, NULL, "stop");

	call(context, PERFMON_IOC_READ_PMDS, &pmds, "read the count");
	printf("instructions: %llu, %s\n", (unsigned long long)pmd.value,
	       is_exact(&pmd) ? "exact" : "partial");
	close(context);
	return 0;
}
