// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "module/context.h"
#include "module/kmod/sw_incr.h"
#include "module/machine.h"
#include "plan.h"
#include "storm.h"

#define MAX_STORMS	 8
#define MAX_INCREMENTS	 100
#define STAY_ROUND_TRIPS 4
#define YIELDS		 50
#define LITTER		 3
#define MAX_LULL	 10
#define POLL_US		 25000

static struct storm *storms;
static _Thread_local unsigned int random_state;

unsigned int random_below(unsigned int limit)
{
	if (!random_state)
		random_state = stress_seed();
	return rand_r(&random_state) % limit;
}

void sleep_up_to(unsigned int microseconds)
{
	usleep(random_below(microseconds));
}

static uint64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

/* In proportion to the step, so that a storm takes the same share of a slow machine. */
static void lull(const struct storm *storm, uint64_t step_us)
{
	uint64_t end = now_us() + step_us * random_below(MAX_LULL);

	while (now_us() < end && !storm->told_to_stop)
		usleep(2 * POLL_US);
}

static void rage(void *arg)
{
	struct storm *storm = arg;

	setpgid(0, 0);
	random_state = storm->seed;
	while (!storm->told_to_stop) {
		uint64_t began = now_us();

		storm->step(storm);
		storm->steps++;
		if (storm->has_lulls)
			lull(storm, now_us() - began);
	}
}

static struct storm *unused_storm(void)
{
	if (!storms) {
		storms = mmap(NULL, MAX_STORMS * sizeof(*storms), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
		assert_ptr_not_equal(storms, MAP_FAILED);
		/* So that kill_storm() can wait for the orphans. */
		assert_return_code(prctl(PR_SET_CHILD_SUBREAPER, 1), errno);
	}
	for (int i = 0; i < MAX_STORMS; i++) {
		if (!storms[i].pid)
			return &storms[i];
	}
	abort();
}

static struct storm *start(storm_step_fn step, bool has_lulls)
{
	struct storm *storm = unused_storm();

	*storm = (struct storm){ .step = step,
				 .has_lulls = has_lulls,
				 .seed = random_below(RAND_MAX) };
	storm->pid = spawn(rage, storm);
	/* Here too, since either of us may run first. */
	setpgid(storm->pid, 0);
	return storm;
}

struct storm *start_storm(storm_step_fn step)
{
	return start(step, false);
}

struct storm *start_gusts(storm_step_fn step)
{
	return start(step, true);
}

void await_steps(struct storm *storm, unsigned long count)
{
	unsigned long goal = storm->steps + count;

	while (storm->steps < goal) {
		siginfo_t ended = { 0 };

		assert_return_code(waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT), errno);
		assert_int_equal(ended.si_pid, 0);
		usleep(POLL_US);
	}
}

void stop_storm(struct storm *storm)
{
	storm->told_to_stop = true;
	expect_success(storm->pid);
	storm->pid = 0;
}

/* Whether any of its processes had failed already. */
static bool kill_and_reap(struct storm *storm)
{
	bool failed = false;
	int status;

	kill(-storm->pid, SIGKILL);
	while (waitpid(-storm->pid, &status, 0) > 0)
		failed |= status && status != SIGKILL;
	storm->pid = 0;
	return failed;
}

void kill_storm(struct storm *storm)
{
	assert_false(kill_and_reap(storm));
}

unsigned int increment_up_to(struct storm *storm, unsigned int limit)
{
	unsigned int count = 1 + random_below(limit);

	storm->increments_begun += count;
	increment(count);
	storm->increments += count;
	return count;
}

int open_with_two_sets(uint32_t second_levels)
{
	struct perfmon_pmc second = { .set = 1, .event = EVENT_SW_INCR, .levels = second_levels };
	int context = open_counting(EVENT_SW_INCR, 1);

	write_pmc(context, second);
	return context;
}

static void move_at_random(struct storm *storm)
{
	int from = sched_getcpu();
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(random_below(nr_cpus()), &set);
	/* That CPU may be offline. */
	if (sched_setaffinity(0, sizeof(set), &set))
		assert_int_equal(errno, EINVAL);
	storm->migrations += sched_getcpu() != from;
}

static long own_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* The cheapest way to switch, by far, on the debug kernel. */
static unsigned int increment_between_yields(struct storm *storm)
{
	storm->increments_begun += YIELDS;
	control_counter(SW_INCR_YIELD, YIELDS);
	storm->increments += YIELDS;
	return YIELDS;
}

struct player {
	struct storm *storm;
	unsigned int seed;
	int round_trips;
	int in, out;
};

/* Returns its increments. */
static uint64_t play(const struct player *player)
{
	long switches = own_switches();
	uint64_t total = 0;
	char ball;

	random_state = player->seed;
	for (int trip = 0; trip < player->round_trips; trip++) {
		if (trip % STAY_ROUND_TRIPS == 0)
			move_at_random(player->storm);
		assert_int_equal(write(player->out, "o", 1), 1);
		total += increment_up_to(player->storm, MAX_INCREMENTS);
		assert_int_equal(read(player->in, &ball, 1), 1);
		total += increment_between_yields(player->storm);
	}
	player->storm->switches += own_switches() - switches;
	return total;
}

static void play_and_count(void *player)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	uint64_t total = play(player);

	assert_int_equal(read_pmd(context, (struct perfmon_pmd){ 0 }).value, total);
	close(context);
}

static void *play_as_a_thread(void *player)
{
	play_and_count(player);
	return NULL;
}

static void play_with_a_thread(struct player *self, struct player *partner)
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, play_as_a_thread, partner), 0);
	play(self);
	pthread_join(thread, NULL);
	close(partner->out);
}

static void play_with_a_process(struct player *self, struct player *partner)
{
	pid_t process = spawn(play_and_count, partner);

	/* So that we see it fail. */
	close(partner->out);
	play(self);
	expect_success(process);
}

/*
 * Two tasks wake and yield to each other.  One of them also counts for itself.  Most
 * switches are between threads, since QEMU is slow to change address spaces.
 */
void switch_and_migrate(struct storm *storm)
{
	bool with_a_thread = storm->steps % 2;
	/* With one seed they move together, and so each switches to the other. */
	struct player self = { .storm = storm,
			       .seed = random_below(RAND_MAX),
			       .round_trips = with_a_thread ? 60 : 8 };
	struct player partner = self;
	int there[2], back[2];

	assert_return_code(pipe(there), errno);
	assert_return_code(pipe(back), errno);
	self.in = back[0];
	self.out = there[1];
	partner.in = there[0];
	partner.out = back[1];
	if (with_a_thread)
		play_with_a_thread(&self, &partner);
	else
		play_with_a_process(&self, &partner);
	close(self.in);
	close(self.out);
	close(partner.in);
}

void wander(struct storm *storm)
{
	move_at_random(storm);
	increment_up_to(storm, MAX_INCREMENTS);
}

static void *live_briefly(void *arg)
{
	struct storm *storm = arg;

	storm->births++;
	increment_up_to(storm, MAX_INCREMENTS);
	return NULL;
}

static void live_with_a_thread(void *storm)
{
	pthread_t thread;

	move_at_random(storm);
	assert_int_equal(pthread_create(&thread, NULL, live_briefly, storm), 0);
	live_briefly(storm);
	pthread_join(thread, NULL);
	if (!random_below(20))
		assert_return_code(execl("/bin/true", "true", NULL), errno);
}

void fork_and_exit(struct storm *storm)
{
	pid_t children[LITTER];

	for (int i = 0; i < LITTER; i++) {
		/* This also gives each child other random numbers. */
		increment_up_to(storm, MAX_INCREMENTS);
		children[i] = spawn(live_with_a_thread, storm);
	}
	for (int i = 0; i < LITTER; i++)
		expect_success(children[i]);
}

static void set_online(bool online)
{
	int fd = open("/sys/devices/system/cpu/cpu1/online", O_WRONLY | O_CLOEXEC);

	assert_return_code(write(fd, online ? "1" : "0", 1), errno);
	close(fd);
}

void unplug_a_cpu(struct storm *storm)
{
	set_online(false);
	sleep_up_to(50000);
	set_online(true);
}

/* One pinned event, which reshuffles the PMU, and more flexible ones than fit, which rotate. */
void compete_through_perf(struct storm *storm)
{
	int cpu = (int)random_below(nr_cpus());
	int events[NR_GENERAL + 1];

	for (int i = 0; i <= NR_GENERAL; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = PERF_TYPE_RAW,
			.config = EVENT_SW_INCR,
			.exclude_kernel = random_below(2),
			.pinned = !i,
		};

		events[i] = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
		if (events[i] < 0)
			assert_true(cpu == UNPLUGGED_CPU && errno == ENODEV);
	}
	sleep_up_to(40000);
	for (int i = 0; i <= NR_GENERAL; i++) {
		if (events[i] >= 0)
			close(events[i]);
	}
}

int calm_down(void **state)
{
	for (int i = 0; storms && i < MAX_STORMS; i++) {
		if (storms[i].pid)
			kill_and_reap(&storms[i]);
	}
	set_online(true);
	return clean_up(state);
}
