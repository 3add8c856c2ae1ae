// SPDX-License-Identifier: MIT
/*
 * Threads make random and malformed calls on contexts that they share, and close
 * under one another.  Meanwhile a bystander's count must stay exact.
 *
 * Machines: smp-fast smp-hosted
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inject.h"
#include "module/machine.h"
#include "plan.h"
#include "request.h"

#define NR_CALLERS (NR_TARGETS - 1)
/* Descriptors that nothing else gets, so that a closed one is never some other file. */
#define FIRST_FD   100
#define NR_FDS	   4

#define SAMPLE_RATE "/sys/module/perfmon/parameters/max_sample_rate"

struct caller {
	pthread_t thread;
	struct request request;
	char *mapping;
	size_t length;
	bool is_rings;
	unsigned int index;
};

struct round {
	uid_t user;
	bool avoids_cycles;
};

/* Of one round, and shared with its processes. */
static struct tally {
	_Atomic unsigned long calls; /* of ioctl(), mmap() and close() */
	_Atomic unsigned long accepted[NR_COMMANDS];
	_Atomic unsigned long mapped_rings;
} * tally;

/* The callers, and then the latest child. */
static _Atomic pid_t targets[NR_TARGETS];

static void expect_documented(int error)
{
	static const int errors[] = { E2BIG,  EACCES,	EBADF,	EBUSY,	 EDOM,	     EDQUOT,
				      EEXIST, EFAULT,	EINVAL, ENOBUFS, ENODATA,    ENOENT,
				      ENOMEM, ENOTCONN, ENOTTY, ENXIO,	 EOPNOTSUPP, EPERM,
				      ERANGE, EREMOTE,	ESRCH };

	for (size_t i = 0; i < sizeof(errors) / sizeof(*errors); i++) {
		if (errors[i] == error)
			return;
	}
	fail_msg("unexpected error: %s", strerror(error));
}

/* What a call that succeeded must have asked, and answered. */
static void check_accepted(const struct request *request)
{
	const struct perfmon_vector *vector = request->arg;
	const struct perfmon_load *load = request->arg;
	const struct perfmon_pmc *pmc = (void *)request->entries;
	const struct perfmon_pmd *pmd = (void *)request->entries;

	if (request->arg != request->page)
		return;
	if (request->command == PERFMON_IOC_LOAD && getuid())
		assert_int_equal(load->target_kind, PERFMON_TARGET_THREAD);
	if (request->command == PERFMON_IOC_WRITE_PMCS && getuid())
		assert_int_equal(pmc->levels, PERFMON_LEVEL_USER);
	if (request->command == PERFMON_IOC_READ_PMDS && vector->entries == (uintptr_t)pmd)
		assert_in_range(pmd->running_ns, 0, pmd->enabled_ns);
}

static void call_ioctl(struct caller *caller, int fd, unsigned int number)
{
	struct request *request = &caller->request;

	request_make(request, number);
	tally->calls++;
	if (ioctl(fd, request->command, request->arg)) {
		expect_documented(errno);
		return;
	}
	tally->accepted[number]++;
	check_accepted(request);
}

static void unmap(struct caller *caller)
{
	if (caller->length)
		assert_return_code(munmap(caller->mapping, caller->length), errno);
	caller->length = 0;
}

static void call_mmap(struct caller *caller, int fd)
{
	struct request *request = &caller->request;
	bool is_rings = !one_in(request, 3);
	size_t pages = is_rings ? one_of(request, 2, 9) * one_of(request, 1, nr_cpus()) : 1;
	off_t offset = is_rings ? PERFMON_MMAP_RINGS : PERFMON_MMAP_PAGE;
	int protection = is_rings ? PROT_READ | PROT_WRITE : PROT_READ;
	int flags = (int)one_of(request, MAP_SHARED, MAP_SHARED, MAP_SHARED | MAP_POPULATE,
				MAP_SHARED | MAP_LOCKED, MAP_PRIVATE);
	char *mapping;

	if (one_in(request, 8))
		pages = one_of(request, 0, pages + 1, 1UL << 12, 1UL << 40);
	if (one_in(request, 8))
		offset += (off_t)one_of(request, 1, getpagesize(), 1UL << 44);
	if (one_in(request, 8))
		protection = (int)below(request, 8);

	tally->calls++;
	mapping = mmap(NULL, pages * getpagesize(), protection, flags, fd, offset);
	if (mapping == MAP_FAILED) {
		/* MAP_LOCKED has a limit of its own. */
		if (errno != EAGAIN)
			expect_documented(errno);
		return;
	}
	unmap(caller);
	caller->mapping = mapping;
	caller->length = pages * getpagesize();
	caller->is_rings = is_rings;
	tally->mapped_rings += is_rings;
}

/* The kernel may trust nothing in a ring. */
static void scribble(struct caller *caller)
{
	struct perfmon_ring *ring = (void *)caller->mapping;

	if (mprotect(ring, caller->length, PROT_READ | PROT_WRITE))
		return;

	assert_true(caller->is_rings);
	ring->tail = ring->head + one_of(&caller->request, 0, 0, 1, -1, -4096, 1UL << 63);
	ring->head = one_of(&caller->request, ring->head, UINT64_MAX);
	caller->mapping[caller->length - 1] ^= 1;
}

static void use_mapping(struct caller *caller)
{
	size_t page = getpagesize();

	switch (below(&caller->request, 6)) {
	case 0:
		assert_int_equal(mprotect(caller->mapping, page, PROT_READ | PROT_EXEC), -1);
		assert_ptr_equal(mremap(caller->mapping, caller->length, caller->length + page,
					MREMAP_MAYMOVE),
				 MAP_FAILED);
		break;
	case 1:
		madvise(caller->mapping, caller->length, MADV_DONTNEED);
		madvise(caller->mapping, caller->length, MADV_POPULATE_READ);
		break;
	case 2:
		assert_return_code(munmap(caller->mapping, page), errno);
		caller->mapping += page;
		caller->length -= page;
		break;
	default:
		scribble(caller);
	}
}

static void reopen(struct caller *caller, int fd)
{
	int context = open(PERFMON_DEVICE, one_in(&caller->request, 8) ? O_RDONLY : O_RDWR);

	assert_return_code(context, errno);
	tally->calls++;
	close(fd);
	assert_int_equal(dup2(context, fd), fd);
	close(context);
	call_ioctl(caller, fd, _IOC_NR(PERFMON_IOC_WRITE_PMCS));
	if (one_in(&caller->request, 2))
		call_ioctl(caller, fd, _IOC_NR(PERFMON_IOC_SAMPLE));
}

/* It inherits descriptors, mappings and perhaps contexts, and is a target until it dies. */
static void make_a_short_life(struct caller *caller, int fd)
{
	/* fork() takes locks, which a caller that waits for a reader would keep. */
	pid_t child = _Fork();

	assert_return_code(child, errno);
	if (!child) {
		for (;;)
			pause();
	}

	targets[NR_CALLERS] = child;
	call_ioctl(caller, fd, _IOC_NR(PERFMON_IOC_LOAD));
	kill(child, SIGKILL);
	call_ioctl(caller, fd, _IOC_NR(PERFMON_IOC_UNLOAD));
	assert_int_equal(waitpid(child, NULL, 0), child);
}

static void do_something(struct caller *caller)
{
	struct request *request = &caller->request;
	int fd = FIRST_FD + (int)below(request, NR_FDS);
	unsigned int choice = below(request, 1000);

	if (choice < 2)
		make_a_short_life(caller, fd);
	else if (choice < 20)
		reopen(caller, fd);
	else if (choice < 40)
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0);
	else if (choice < 140)
		call_mmap(caller, fd);
	else if (choice < 180 && caller->length)
		use_mapping(caller);
	else if (choice < 240)
		call_ioctl(caller, fd, _IOC_NR(PERFMON_IOC_START));
	else
		call_ioctl(caller, fd, below(request, NR_COMMANDS));
}

/* In each of the four rounds. */
static unsigned long nr_calls(void)
{
	return stress_size(2500, 250000);
}

static void *make_calls(void *arg)
{
	struct caller *caller = arg;

	targets[caller->index] = gettid();
	reopen(caller, FIRST_FD + (int)caller->index % NR_FDS);
	while (tally->calls < nr_calls())
		do_something(caller);

	unmap(caller);
	return NULL;
}

/* It has neither ended, nor is it waiting for room in a ring. */
static bool is_busy(pid_t tid)
{
	char path[64], where[64] = "";
	int fd;

	if (!tid)
		return true;
	snprintf(path, sizeof(path), "/proc/self/task/%d/wchan", tid);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return false;
	(void)!read(fd, where, sizeof(where) - 1);
	close(fd);
	return !strstr(where, "wait_for_room");
}

static void wake_up(int signal)
{
}

/*
 * The rings have no reader.  A signal frees a caller that waits for one, but not if it
 * has come to wait in the handler.  So this returns once no caller does anything else.
 */
static void keep_waking_callers(void)
{
	unsigned int nr_busy;

	signal(SIGALRM, wake_up);
	do {
		usleep(50000);
		nr_busy = 0;
		for (unsigned int i = 0; i < NR_CALLERS; i++) {
			nr_busy += is_busy(targets[i]);
			tgkill(getpid(), targets[i], SIGALRM);
		}
	} while (nr_busy);
}

static void run_callers(void *arg)
{
	static struct caller callers[NR_CALLERS];
	const struct round *round = arg;
	unsigned int seed = stress_seed() + round->user + round->avoids_cycles + tally->calls;

	setpgid(0, 0);
	if (round->user)
		become_user(round->user);
	for (unsigned int i = 0; i < NR_CALLERS; i++) {
		callers[i].index = i;
		callers[i].request.seed = rand_r(&seed);
		callers[i].request.targets = targets;
		callers[i].request.avoids_cycles = round->avoids_cycles;
		request_init(&callers[i].request);
		assert_int_equal(pthread_create(&callers[i].thread, NULL, make_calls, &callers[i]),
				 0);
	}
	keep_waking_callers();
}

/* Until @callers ends.  Returns our increments. */
static uint64_t stand_by(pid_t callers)
{
	uint64_t total = 0;
	int status;

	for (; !waitpid(callers, &status, WNOHANG); total += 7) {
		increment(7);
		usleep(20000);
	}
	/* A caller that was left waiting may have had a child. */
	while (!kill(-callers, SIGKILL))
		usleep(20000);
	assert_int_equal(status, 0);
	return total;
}

/* Calls that are all refused at the door would prove little. */
static void check_tally(void)
{
	print_message("# of %lu calls, these succeeded: %lu mappings of rings, and by ioctl number",
		      tally->calls, tally->mapped_rings);
	for (unsigned int i = 0; i < NR_COMMANDS; i++)
		print_message(" %lu", tally->accepted[i]);
	print_message("\n");
	assert_int_not_equal(tally->accepted[_IOC_NR(PERFMON_IOC_LOAD)], 0);
	assert_int_equal(tally->accepted[NR_COMMANDS - 1], 0);
}

/* Returns our increments. */
static uint64_t play_round(struct round round)
{
	uint64_t total = 0;

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	assert_ptr_not_equal(tally, MAP_FAILED);
	while (tally->calls < nr_calls())
		total += stand_by(spawn(run_callers, &round));
	check_tally();
	munmap(tally, sizeof(*tally));
	return total;
}

/* Only cycles give samples, but in QEMU they can spoil a bystander's count. */
static void call_as(uid_t user)
{
	uint64_t total;
	int context;

	open_device_to_users();
	play_round((struct round){ .user = user });

	context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	total = play_round((struct round){ .user = user, .avoids_cycles = true });
	assert_int_equal(read_exact(context, 0), total);
}

static void test_random_calls_by_root(void **state)
{
	call_as(0);
}

static void test_random_calls_by_a_user(void **state)
{
	call_as(USER);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_random_calls_by_root),
		module_test(test_random_calls_by_a_user),
	};
	unsigned long rate = read_setting(SAMPLE_RATE);
	int failed;

	/* An emulator would otherwise do nothing but take samples. */
	write_setting(SAMPLE_RATE, 500);
	failed = cmocka_run_group_tests(tests, set_up_machine, NULL);
	write_setting(SAMPLE_RATE, rate);
	return failed;
}
