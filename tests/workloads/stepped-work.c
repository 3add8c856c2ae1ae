// SPDX-License-Identifier: MIT
/*
 * Usage: stepped-work SCENE AMOUNT
 *
 * Work for the bursts of pfmon mem.  A scene fails if it notices that it is being stepped.
 * It lasts for AMOUNT rounds or, given as "Nstops", until it has been stopped so many times.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NR_WORDS       (1 << 21)
#define READS_IN_ROUND 10000
#define X86_TRAP_FLAG  0x100

#define CHECK(condition)                                    \
	do {                                                \
		if (!(condition))                           \
			errx(1, "noticed: %s", #condition); \
	} while (0)

volatile uint64_t eighty[NR_WORDS], fifteen[NR_WORDS], four[NR_WORDS], one[NR_WORDS],
	none[NR_WORDS];

static char **arguments;
static long amount;
static bool counts_stops;
static _Thread_local long nr_rounds, nr_sleeps;
static atomic_long nr_handled;

/* Each step is a voluntary switch. */
static bool goes_on(void)
{
	struct rusage usage;

	if (!counts_stops)
		return nr_rounds++ < amount;
	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw - nr_sleeps < amount;
}

static uint64_t next_random(uint64_t state)
{
	return state * 6364136223846793005 + 1442695040888963407;
}

static void read_at_random(void)
{
	static _Thread_local uint64_t seed;
	uint64_t state = seed;

	for (int i = 0; i < READS_IN_ROUND; i++) {
		uint64_t lot = (uint32_t)(state >> 11) * UINT64_C(100) >> 32;

		(void)(lot < 80 ? eighty : lot < 95 ? fifteen : lot < 99 ? four : one)[state >> 43];
		state = next_random(state);
	}
	seed = state;
}

static void shares(void)
{
	while (goes_on())
		read_at_random();
}

static uint64_t read_run(volatile uint64_t *array, int nr, uint64_t state)
{
	for (int i = 0; i < nr; i++, state = next_random(state))
		(void)array[state >> 43];
	return state;
}

/* The same shares, in runs that are longer than a burst. */
static void runs(void)
{
	uint64_t state = 0;

	while (goes_on()) {
		for (int i = 0; i < READS_IN_ROUND / 100; i++) {
			state = read_run(eighty, 80, state);
			state = read_run(fifteen, 15, state);
			state = read_run(four, 4, state);
			state = read_run(one, 1, state);
		}
	}
}

static void copy(void)
{
	while (goes_on())
		for (int i = 0; i < READS_IN_ROUND; i++)
			one[i] = four[i];
}

static void *copy_in_thread(void *unused)
{
	copy();
	return NULL;
}

static void *exec_in_thread(void *unused)
{
	execlp(arguments[0], arguments[0], "shares", arguments[2], NULL);
	err(1, "%s", arguments[0]);
}

static void await_child(pid_t child, int options, int expected)
{
	int status;

	CHECK(waitpid(child, &status, options) == child && status == expected);
}

/* A child's thread copies.  Then a second thread executes the scene of shares. */
static void family(void)
{
	pid_t child = fork();
	pthread_t thread;

	if (child)
		await_child(child, WUNTRACED, 0);
	CHECK(!pthread_create(&thread, NULL, child ? exec_in_thread : copy_in_thread, NULL));
	pthread_join(thread, NULL);
}

/* Any stop in the kernel would make the first fall short, and the second fail. */
static void calls(void)
{
	static char buffer[1 << 20];
	int zero = open("/dev/zero", O_RDONLY), poller = epoll_create1(0);
	struct epoll_event event;

	while (goes_on()) {
		read_at_random();
		CHECK(read(zero, buffer, sizeof(buffer)) == sizeof(buffer));
		if (++nr_rounds % 8)
			continue;
		CHECK(epoll_wait(poller, &event, 1, 1) == 0);
		nr_sleeps++;
	}
}

static void count_signal(int number)
{
	nr_handled++;
}

static void handle(int number)
{
	const struct sigaction action = { .sa_handler = count_signal, .sa_flags = SA_RESTART };

	sigaction(number, &action, NULL);
}

static void check_flags(void)
{
#ifdef __x86_64__
	for (int i = 0; i < READS_IN_ROUND; i++)
		CHECK(!(__builtin_ia32_readeflags_u64() & X86_TRAP_FLAG));
#endif
}

static void traps(void)
{
	sigset_t all, before, now;

	sigfillset(&all);
	handle(SIGTRAP);
	for (long nr = 1; goes_on(); nr++) {
		sigprocmask(SIG_BLOCK, &all, &before);
		read_at_random();
		check_flags();
		sigprocmask(SIG_SETMASK, &before, &now);
		CHECK(sigismember(&now, SIGTRAP));
		raise(SIGTRAP);
		CHECK(nr_handled == nr);
	}
}

static void ignoring(void)
{
	signal(SIGTRAP, SIG_IGN);
	shares();
	CHECK(signal(SIGTRAP, SIG_DFL) == SIG_IGN);
}

static atomic_bool is_over;
static long nr_sent;

static void *send_signals(void *target)
{
	while (!is_over) {
		nr_sent += !pthread_kill(*(pthread_t *)target, SIGRTMIN);
		usleep(3000);
	}
	return NULL;
}

/* Real-time signals queue, so each must arrive once. */
static void signals(void)
{
	pthread_t self = pthread_self(), sender;

	handle(SIGRTMIN);
	CHECK(!pthread_create(&sender, NULL, send_signals, &self));
	shares();
	is_over = true;
	pthread_join(sender, NULL);
	sched_yield();
	CHECK(nr_handled == nr_sent);
}

/* The parent sees its own stops of the child, and no others. */
static void jobs(void)
{
	pid_t child = fork();

	if (!child)
		for (;;)
			read_at_random();
	for (long i = 0; i < amount; i++) {
		usleep(1000);
		kill(child, SIGSTOP);
		await_child(child, WUNTRACED, W_STOPCODE(SIGSTOP));
		kill(child, SIGCONT);
		await_child(child, WCONTINUED, __W_CONTINUED);
	}
	kill(child, SIGKILL);
	await_child(child, WUNTRACED, SIGKILL);
}

static void traced(void)
{
	pid_t child = fork();

	if (child) {
		await_child(child, 0, 0);
		return;
	}
	CHECK(!ptrace(PTRACE_TRACEME, 0, NULL, NULL));
	shares();
}

static atomic_long total;

static void *add_in_thread(void *added)
{
	for (; goes_on(); *(long *)added += READS_IN_ROUND)
		for (int i = 0; i < READS_IN_ROUND; i++)
			total++;
	return NULL;
}

static void atomics(void)
{
	long added[2] = { 0 };
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, add_in_thread, &added[0]));
	add_in_thread(&added[1]);
	pthread_join(thread, NULL);
	CHECK(total == added[0] + added[1]);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenes[] = {
		{ "shares", shares },	  { "runs", runs },	  { "copy", copy },
		{ "family", family },	  { "calls", calls },	  { "traps", traps },
		{ "ignoring", ignoring }, { "signals", signals }, { "jobs", jobs },
		{ "traced", traced },	  { "atomics", atomics },
	};

	for (size_t i = 0; argc == 3 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (strcmp(argv[1], scenes[i].name) != 0)
			continue;
		arguments = argv;
		amount = strtol(argv[2], NULL, 10);
		counts_stops = strstr(argv[2], "stops");
		scenes[i].run();
		return 0;
	}
	errx(2, "usage: stepped-work SCENE AMOUNT");
}
