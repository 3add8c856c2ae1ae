// SPDX-License-Identifier: MIT
/*
 * Each rank asks its parent in a binomial tree for the time, and then answers its children,
 * so n ranks take log n steps.  An answer was true at some moment of its round trip: the
 * shortest trip gives the offset, and half of its length bounds the error.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "runtime/mpi/clock.h"
#include "runtime/mpi/roll_call.h"

#define MAX_TRIPS 32

/* Where ranks have to wait for a CPU, further trips would take long and gain nothing. */
#define MIN_TRIPS 4
#define BUDGET_NS 20000000

/* A longer wait is for a rank that is still at work, and may need this CPU. */
#define SPIN_NS	 5000000
#define PAUSE_NS 200000

#define TAG 0

struct offset {
	int64_t ns;
	uint64_t error_ns;
};

struct clock_id {
	char boot[40];
	uint64_t time_namespace;
};

struct answer {
	uint64_t time_ns;
	struct offset offset;
	struct clock_id clock;
};

static MPI_Comm loggers;
static struct clock_id own_clock;

static void identify_clock(void)
{
	int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
	struct stat namespace;

	if (fd < 0)
		return;
	if (read(fd, own_clock.boot, sizeof(own_clock.boot)) > 0 &&
	    !stat("/proc/self/ns/time", &namespace))
		own_clock.time_namespace = namespace.st_ino;
	close(fd);
}

static bool receive(void *data, int size, int from)
{
	uint64_t start_ns = runtime_now();
	MPI_Request request;
	int is_done = 0;

	if (PMPI_Irecv(data, size, MPI_BYTE, from, TAG, loggers, &request) != MPI_SUCCESS)
		return false;
	while (PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done) {
		if (runtime_now() - start_ns < SPIN_NS)
			sched_yield();
		else
			nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
	}
	return is_done;
}

static bool ask(int parent, bool wants_answer)
{
	return PMPI_Send(&wants_answer, sizeof(wants_answer), MPI_BYTE, parent, TAG, loggers) ==
	       MPI_SUCCESS;
}

/* Machines that were cloned while running share a boot id, so the time must agree too. */
static bool is_own_clock(const struct answer *answer, uint64_t asked_ns, uint64_t answered_ns)
{
	return *own_clock.boot && !memcmp(&answer->clock, &own_clock, sizeof(own_clock)) &&
	       asked_ns <= answer->time_ns && answer->time_ns <= answered_ns;
}

/* Lowers @best's error if it can.  False if another trip would be of no use. */
static bool make_trip(int parent, struct offset *best)
{
	uint64_t asked_ns = runtime_now(), answered_ns, half_ns;
	struct answer answer;

	if (!ask(parent, true) || !receive(&answer, sizeof(answer), parent))
		return false;
	answered_ns = runtime_now();
	if (is_own_clock(&answer, asked_ns, answered_ns)) {
		*best = answer.offset;
		return false;
	}
	if (answer.offset.error_ns == UINT64_MAX)
		return false;
	half_ns = (answered_ns - asked_ns + 1) / 2;
	answer.offset.ns += (int64_t)(answer.time_ns - asked_ns - half_ns);
	answer.offset.error_ns += half_ns;
	if (answer.offset.error_ns < best->error_ns)
		*best = answer.offset;
	return true;
}

/* Its error is UINT64_MAX if there was no answer. */
static struct offset measure_against(int parent)
{
	struct offset best = { .error_ns = UINT64_MAX };
	uint64_t start_ns = 0;

	for (int trip = 1; make_trip(parent, &best) && trip < MAX_TRIPS; trip++) {
		start_ns = start_ns ?: runtime_now();
		if (trip >= MIN_TRIPS && runtime_now() - start_ns > BUDGET_NS)
			break;
	}
	ask(parent, false);
	return best;
}

static void serve(int child, struct offset offset)
{
	bool wants_answer;

	while (receive(&wants_answer, sizeof(wants_answer), child) && wants_answer) {
		struct answer answer = { runtime_now(), offset, own_clock };

		PMPI_Send(&answer, sizeof(answer), MPI_BYTE, child, TAG, loggers);
	}
}

static void log_offset(struct runtime_thread *thread, struct offset offset)
{
	struct pmui_clock_record *record;

	if (!thread || offset.error_ns == UINT64_MAX)
		return;
	record = runtime_reserve(thread, PMUI_RECORD_CLOCK, 0, sizeof(*record));
	if (!record)
		return;
	record->time_ns = runtime_now();
	record->offset_ns = offset.ns;
	record->error_ns = offset.error_ns;
	runtime_commit(thread, &record->record);
}

/* Others wait for this rank, so it takes part even with no @thread to log to. */
static void compare(struct runtime_thread *thread)
{
	struct offset offset = { 0 };
	int rank, size;

	PMPI_Comm_rank(loggers, &rank);
	PMPI_Comm_size(loggers, &size);
	if (rank)
		offset = measure_against(rank & (rank - 1));
	log_offset(thread, offset);
	for (int step = rank ? (rank & -rank) / 2 : 1 << 30; step; step /= 2)
		if (step < size - rank)
			serve(rank + step, offset);
}

/*
 * MPI_Finalize deletes MPI_COMM_SELF's attributes first, the oldest last.  So this follows
 * the program's last message, even one from an attribute of its own.
 */
static int compare_at_end(MPI_Comm self, int key, void *value, void *state)
{
	struct runtime_thread *entered = runtime_enter();
	int saved_errno = errno;

	/* If the thread is busy, it is with the wrapper of MPI_Finalize. */
	compare(runtime_self.is_busy ? &runtime_self : NULL);
	PMPI_Comm_free(&loggers);
	if (entered)
		runtime_leave(entered);
	errno = saved_errno;
	return MPI_SUCCESS;
}

void clock_synchronize(struct runtime_thread *thread)
{
	int saved_errno = errno, key;

	loggers = roll_call();
	if (loggers != MPI_COMM_NULL) {
		PMPI_Comm_set_errhandler(loggers, MPI_ERRORS_RETURN);
		identify_clock();
		compare(thread);
		PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, compare_at_end, &key, NULL);
		PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
		PMPI_Comm_free_keyval(&key);
	}
	errno = saved_errno;
}
