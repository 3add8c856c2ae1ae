// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "region/setup.h"
#include "ring/spawn.h"

#define DEFAULT_EVENTS "cycles,instructions,task-clock,page-faults"

int pmu_regions_wanted = 1;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static struct pmui_setup the_setup;
static bool is_on;
static int failure;	      /* for the one caller who is told */
static pid_t collector_owner; /* the process that started the collector, if one did */

static int join_collector(struct pmui_setup *setup, const char *address)
{
	unsigned long long unavailable, switch_ns;

	if (sscanf(address, PMUI_COLLECTOR_FORMAT, &setup->link.socket_number, &setup->link.key,
		   &setup->options.levels, &unavailable, &switch_ns) != 5)
		return pmui_fail(-EPIPE, PMUI_COLLECTOR_VARIABLE " is for pfmon to set; unset it");
	setup->options.unavailable = unavailable;
	setup->options.switch_ns = switch_ns;
	return 0;
}

static int find_collector(struct pmui_setup *setup)
{
	const char *address = secure_getenv(PMUI_COLLECTOR_VARIABLE);
	int err;

	if (address)
		return join_collector(setup, address);
	err = pmui_collector_spawn(&setup->link);
	if (!err)
		__atomic_store_n(&collector_owner, getpid(), __ATOMIC_RELEASE);
	return err;
}

static int choose_events(struct pmui_setup *setup)
{
	const char *events = secure_getenv("PMU_EVENTS") ?: DEFAULT_EVENTS;

	setup->options.size = sizeof(setup->options);
	setup->options.flags = PMU_SESSION_BEST_EFFORT;
	if (setup->counts_process)
		setup->options.flags |= PMU_SESSION_PROCESS | PMU_SESSION_INHERIT;
	if (!*events)
		return 0;
	setup->events = strdup(events);
	return setup->events ? 0 : pmui_fail_memory();
}

static int map_process(struct pmui_setup *setup)
{
	size_t size = sizeof(*setup->process);

	setup->process = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			      0);
	if (setup->process == MAP_FAILED || madvise(setup->process, size, MADV_WIPEONFORK))
		return pmui_fail_system(-errno, "prepare regions for a fork");
	return 0;
}

/* A value that makes no sense is on too, since only the collector can tell the user so. */
static void read_environment(void)
{
	const char *scope = secure_getenv("PMU_REGIONS");

	if (!scope || !*scope || !strcmp(scope, "0"))
		return;
	the_setup.counts_process = !strcmp(scope, "process");
	failure = choose_events(&the_setup);
	if (!failure)
		failure = map_process(&the_setup);
	if (!failure)
		failure = find_collector(&the_setup);
	is_on = !failure;
}

/* The message of a failure belongs to the thread that met it. */
static __thread bool has_read_environment;

static void read_environment_here(void)
{
	has_read_environment = true;
	read_environment();
}

int pmui_setup_get(const struct pmui_setup **setup)
{
	pthread_once(&once, read_environment_here);
	*setup = is_on ? &the_setup : NULL;
	if (!is_on)
		pmui_regions_turn_off();
	return has_read_environment ? failure : 0;
}

uint64_t pmui_setup_generation(const struct pmui_setup *setup)
{
	static uint64_t latest;
	uint64_t *generation = &setup->process->generation;
	uint64_t found = __atomic_load_n(generation, __ATOMIC_RELAXED), next;

	if (found)
		return found;
	next = __atomic_add_fetch(&latest, 1, __ATOMIC_RELAXED);
	return __atomic_compare_exchange_n(generation, &found, next, false, __ATOMIC_RELAXED,
					   __ATOMIC_RELAXED) ?
		       next :
		       found;
}

/* Whoever waits for this program then finds the results written.  It runs after its destructors. */
static __attribute__((destructor(101))) void wait_for_collector(void)
{
	pid_t owner = __atomic_load_n(&collector_owner, __ATOMIC_ACQUIRE);

	if (owner && owner == getpid())
		pmui_link_hang_up(&the_setup.link);
}
