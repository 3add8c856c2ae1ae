// SPDX-License-Identifier: MIT
/* The probe for any program: now and then, one running thread is stepped for a few instructions. */
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>

#include "base/clock.h"
#include "base/compare.h"
#include "base/message.h"
#include "base/sysfs.h"
#include "decode/foresee.h"
#include "record/mem/bursts/threads.h"
#include "record/mem/bursts/tracee.h"
#include "record/mem/probe.h"

/* Neighbouring accesses are alike, so many short bursts tell more than a few long ones. */
#define NR_STEPS    48
#define NR_CHECKED  8 /* steps that are enough if they bear out the model */
#define MAX_SAMPLES 32

/* Threads may wait for each other, so this is the share of time in which any one is stopped. */
#define PERCENT_STOPPED	  7
#define PERCENT_LOOKING	  10 /* of a CPU, for finding a thread that runs */
#define SHORTEST_PAUSE_NS NSEC_PER_MSEC
#define SMOOTHING	  16 /* bursts, over which the cost of a slow one is made up for */

/* A burst that lasts longer than so many times its CPU time has waited for other programs. */
#define MAX_STRETCH 2

struct bursts {
	struct watch *watch;
	struct decoder *decoder;
	struct threads *threads;

	GThread *pacer;
	GMutex lock;
	GCond ending;
	bool is_ending;

	/* The rest is the pacer's, and its burst's, until it has been joined. */
	struct runner runner;
	uint64_t usual_cost_ns;
	uint64_t nr_steps;
	uint64_t nr_unclear; /* instructions with accesses that could not be placed */
	uint64_t nr_tries[NR_OBSTACLES];
};

static const char *const obstacles[NR_OBSTACLES] = {
	[OBSTACLE_TRACED] = "was already being traced, as by a debugger or strace",
	[OBSTACLE_FORBIDDEN] = "is not dumpable, has changed its user, or is barred from ptrace",
	[OBSTACLE_NO_TIMER] = "could not be given a timer by perf_event_open",
	[OBSTACLE_IGNORES_TRAPS] = "ignores SIGTRAP, which stepping would undo",
	[OBSTACLE_32_BIT] = "runs 32-bit code",
};

/* An instruction counts once it has run.  One that cannot be stepped unnoticed ends the burst. */
static bool step(struct bursts *bursts, struct tracee *tracee, GArray *accesses)
{
	uint8_t code[DECODE_MAX_LENGTH];
	size_t size = tracee_read(tracee, tracee->cpu.pc, code, sizeof(code));
	struct effects effects;

	if (decode_effects(bursts->decoder, code, size, &tracee->cpu, &effects)) {
		if (size < sizeof(code))
			return false;
		effects = (struct effects){ .is_partial = true };
	}
	if (effects.hazard != STEP_SAFE || !tracee_step(tracee))
		return false;
	bursts->nr_steps++;
	bursts->nr_unclear += effects.is_partial;
	g_array_append_vals(accesses, effects.accesses, effects.n_accesses);
	return true;
}

/* The pace follows the usual cost, so that slow code is not sampled less for being slow. */
static void note_cost(struct bursts *bursts, uint64_t cost_ns)
{
	uint64_t weight = MIN(bursts->nr_tries[OBSTACLE_NONE], SMOOTHING);

	bursts->usual_cost_ns = (bursts->usual_cost_ns * (weight - 1) + cost_ns) / weight;
}

static size_t peek(void *tracee, uint64_t address, void *bytes, size_t size)
{
	return tracee_peek(tracee, address, bytes, size);
}

static bool are_alike(const struct cpu_state *a, const struct cpu_state *b)
{
	return a->pc == b->pc && !memcmp(a->gpr, b->gpr, sizeof(a->gpr));
}

/*
 * In a virtual machine a step may take 20 us, and a burst finds only an access or two.  So the
 * model looks further ahead, and is believed if the real steps end with the registers it foresaw.
 */
static void find_accesses(struct bursts *bursts, struct tracee *tracee, GArray *accesses)
{
	struct outlook outlook = { .read = peek, .data = tracee, .check_after = NR_CHECKED };

	foresee(bursts->decoder, &tracee->cpu, &outlook);
	for (int nr = 1; nr <= NR_STEPS && step(bursts, tracee, accesses); nr++) {
		if (nr == NR_CHECKED && outlook.n_accesses >= MAX_SAMPLES &&
		    are_alike(&outlook.check, &tracee->cpu)) {
			g_array_set_size(accesses, 0);
			g_array_append_vals(accesses, outlook.accesses, outlook.n_accesses);
			return;
		}
	}
}

static int compare_addresses(const void *a, const void *b)
{
	const struct operand_access *first = a, *second = b;

	return COMPARE(first->address, second->address);
}

/* No burst outweighs the others.  Even strides through the addresses keep each region's share. */
static void hand_over(struct bursts *bursts, GArray *accesses)
{
	unsigned int nr = MIN(accesses->len, MAX_SAMPLES);
	unsigned int offset = (unsigned int)(g_random_double() * accesses->len);
	struct access samples[MAX_SAMPLES];

	g_array_sort(accesses, compare_addresses);
	for (unsigned int i = 0; i < nr; i++) {
		const struct operand_access *access = &g_array_index(
			accesses, struct operand_access, (i * accesses->len + offset) / nr);

		samples[i] = (struct access){
			.time_ns = clock_now_ns(),
			.address = access->address,
			.reads = access->is_read,
			.writes = access->is_write,
			.pid = bursts->runner.pid,
			.tid = bursts->runner.tid,
			.cpu = 1 + bursts->runner.cpu,
		};
	}
	if (nr)
		watch_add(bursts->watch, samples, nr);
}

static void *run_burst(void *data)
{
	g_autoptr(GArray) accesses = g_array_new(false, false, sizeof(struct operand_access));
	struct bursts *bursts = data;
	struct tracee tracee;
	enum obstacle obstacle = tracee_catch(&tracee, bursts->runner.tid);

	if (!obstacle)
		find_accesses(bursts, &tracee, accesses);
	/* Their time must be before the thread can free what they touched. */
	hand_over(bursts, accesses);
	tracee_release(&tracee);
	bursts->nr_tries[obstacle]++;
	if (!obstacle)
		note_cost(bursts,
			  MIN(clock_now_ns() - tracee.stopped_ns, MAX_STRETCH * clock_thread_ns()));
	return NULL;
}

/* Returns false once the run is over.  The pause varies, lest it keep step with a loop. */
static bool rest(struct bursts *bursts, uint64_t looking_ns)
{
	uint64_t pause_ns = MAX(bursts->usual_cost_ns * (100 - PERCENT_STOPPED) / PERCENT_STOPPED,
				MAX(looking_ns * 100 / PERCENT_LOOKING, SHORTEST_PAUSE_NS));
	gint64 until = g_get_monotonic_time() +
		       (gint64)((double)pause_ns / 1000 * g_random_double_range(0.5, 1.5));
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bursts->lock);

	while (!bursts->is_ending && g_cond_wait_until(&bursts->ending, &bursts->lock, until))
		continue;
	return !bursts->is_ending;
}

static void *pace(void *data)
{
	struct bursts *bursts = data;
	uint64_t looking_ns = 0;

	while (rest(bursts, looking_ns)) {
		uint64_t before_ns = clock_thread_ns();
		bool is_found = threads_pick(bursts->threads, &bursts->runner);
		GThread *tracer;

		looking_ns = clock_thread_ns() - before_ns;
		tracer = is_found ? g_thread_try_new("burst", run_burst, bursts, NULL) : NULL;
		if (tracer)
			g_thread_join(tracer);
	}
	return NULL;
}

static char *excuse(const struct capture *capture)
{
	long scope = sysctl_read("yama/ptrace_scope", 0);
	struct decoder *decoder;
	int err = tracee_check_timer();

	if (!capture->count.command)
		return g_strdup("it needs a command to launch");
	if (err)
		return g_strdup_printf("its timer needs perf_event_open, which fails (%s); "
				       "pfmon --self-test says why",
				       g_strerror(-err));
	if (scope == 3 || (scope == 2 && geteuid()))
		return g_strdup("it needs ptrace; set kernel.yama.ptrace_scope to 1 or less");
	if (decoder_new_native(&decoder))
		return g_strdup(
			"this pfmon was built without Capstone, which decodes instructions");
	decoder_free(decoder);
	return NULL;
}

/* Signals are for the recorder's thread, which is not to be woken by every step. */
static GThread *start_pacer(struct bursts *bursts)
{
	const struct sigaction deaths_only = { .sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP };
	sigset_t all, before;
	GThread *pacer;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	sigaction(SIGCHLD, &deaths_only, NULL);
	pacer = g_thread_try_new("bursts", pace, bursts, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return pacer;
}

static int begin(struct watch *watch)
{
	struct bursts *bursts = g_new0(struct bursts, 1);

	watch->state = bursts;
	bursts->watch = watch;
	bursts->threads = threads_new(watch->pid, watch->capture->count.no_follow);
	g_mutex_init(&bursts->lock);
	g_cond_init(&bursts->ending);
	if (decoder_new_native(&bursts->decoder))
		return fail(-ENOTSUP, "cannot decode this machine's instructions");
	bursts->pacer = start_pacer(bursts);
	return bursts->pacer ? 0 : fail(-EAGAIN, "cannot start a thread for the bursts");
}

static void stop_pacer(struct bursts *bursts)
{
	if (!bursts->pacer)
		return;
	g_mutex_lock(&bursts->lock);
	bursts->is_ending = true;
	g_cond_signal(&bursts->ending);
	g_mutex_unlock(&bursts->lock);
	g_thread_join(g_steal_pointer(&bursts->pacer));
}

static void warn_of_gaps(const struct bursts *bursts, struct journal *journal)
{
	g_autoptr(GString) lines = g_string_new("");

	for (int i = 0; i < NR_OBSTACLES; i++)
		if (obstacles[i] && bursts->nr_tries[i])
			g_string_append_printf(lines,
					       "%" PRIu64 " bursts were left out, and %" PRIu64
					       " made, because a thread %s\n",
					       bursts->nr_tries[i], bursts->nr_tries[OBSTACLE_NONE],
					       obstacles[i]);
	if (bursts->nr_unclear * 100 > bursts->nr_steps)
		g_string_append_printf(lines,
				       "the accesses of %" PRIu64 " of %" PRIu64
				       " stepped instructions are missing: they are gathers, "
				       "scatters, or unknown to the decoder\n",
				       bursts->nr_unclear, bursts->nr_steps);
	journal_warn_lines(journal, lines->str);
}

static int drain(struct watch *watch, bool is_last_time)
{
	if (is_last_time) {
		stop_pacer(watch->state);
		warn_of_gaps(watch->state, watch->capture->journal);
	}
	return 0;
}

static void release(struct watch *watch)
{
	struct bursts *bursts = watch->state;

	if (!bursts)
		return;
	stop_pacer(bursts);
	if (bursts->decoder)
		decoder_free(bursts->decoder);
	threads_free(bursts->threads);
	g_mutex_clear(&bursts->lock);
	g_cond_clear(&bursts->ending);
	g_free(bursts);
}

const struct probe bursts_probe = {
	.blind_spots = "samples are weighted by time, so slow code has more than its share; "
		       "the kernel's accesses are not seen",
	.excuse = excuse,
	.begin = begin,
	.drain = drain,
	.release = release,
};
