// SPDX-License-Identifier: MIT
/*
 * Usage: known-waits SCENE [AMOUNT]
 *
 * Threads that wait for one another in known functions.  A thread is woken only once it is
 * seen to sleep, so that no load can change who waits for whom.
 */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* Each keeps its name, and its frame. */
#ifdef __clang__
#define NAMED static __attribute__((noinline, disable_tail_calls))
#else
#define NAMED static __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

#define NR_THREADS 4

#define check(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

struct helper {
	void (*play)(void);
	pthread_t thread;
	_Atomic pid_t tid;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, other_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static mtx_t c11_mutex;
static cnd_t c11_condition;
static const struct timespec long_ago;
static long amount, counter;

static void give_up(const char *what, int line)
{
	fprintf(stderr, "known-waits: line %d: %s\n", line, what);
	_exit(1);
}

static void wait_until_asleep(pid_t tid)
{
	char path[64], text[32];

	snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", tid);
	for (;; usleep(1000)) {
		FILE *file = fopen(path, "r");

		check(file && fgets(text, sizeof(text), file));
		fclose(file);
		if (atol(text) == SYS_futex)
			return;
	}
}

static void *help(void *data)
{
	struct helper *helper = data;

	helper->tid = gettid();
	helper->play();
	return NULL;
}

/* Returns once @play waits. */
static void start(struct helper *helper, void (*play)(void))
{
	*helper = (struct helper){ .play = play };
	check(!pthread_create(&helper->thread, NULL, help, helper));
	while (!helper->tid)
		usleep(100);
	wait_until_asleep(helper->tid);
}

/* This is no wait that can be seen. */
static void *finish(struct helper *helper)
{
	void *result;

	while (pthread_tryjoin_np(helper->thread, &result))
		usleep(100);
	return result;
}

static void meet(void (*waiter)(void), void (*waker)(void))
{
	struct helper helper;

	start(&helper, waiter);
	waker();
	finish(&helper);
}

NAMED void want_mutex(void)
{
	errno = EDOM;
	check(!pthread_mutex_lock(&mutex) && errno == EDOM);
	pthread_mutex_unlock(&mutex);
}

NAMED void give_mutex(void)
{
	usleep(amount * 1000);
	pthread_mutex_unlock(&mutex);
}

NAMED void want_to_read(void)
{
	check(!pthread_rwlock_rdlock(&rwlock));
	pthread_rwlock_unlock(&rwlock);
}

NAMED void want_to_write(void)
{
	check(!pthread_rwlock_wrlock(&rwlock));
	pthread_rwlock_unlock(&rwlock);
}

NAMED void give_rwlock(void)
{
	pthread_rwlock_unlock(&rwlock);
}

NAMED void want_post(void)
{
	check(!sem_wait(&semaphore));
}

NAMED void give_post(void)
{
	sem_post(&semaphore);
}

static void unlock(void *lock)
{
	pthread_mutex_unlock(lock);
}

NAMED void want_signal(void)
{
	pthread_mutex_lock(&mutex);
	pthread_cleanup_push(unlock, &mutex);
	check(!pthread_cond_wait(&condition, &mutex));
	pthread_cleanup_pop(true);
}

NAMED void give_signal(void)
{
	pthread_cond_signal(&condition);
}

NAMED void give_broadcast(void)
{
	pthread_cond_broadcast(&condition);
}

NAMED void come_early(void)
{
	pthread_barrier_wait(&barrier);
}

NAMED void come_late(void)
{
	pthread_barrier_wait(&barrier);
}

NAMED void *outlast(void *unused)
{
	wait_until_asleep(getpid());
	return &counter;
}

NAMED void want_exit(void)
{
	pthread_t thread;
	void *result;

	check(!pthread_create(&thread, NULL, outlast, NULL));
	check(!pthread_join(thread, &result) && result == &counter);
}

static void mutex_scene(void)
{
	pthread_mutex_lock(&mutex);
	meet(want_mutex, give_mutex);
}

static void kinds(void)
{
	mutex_scene();
	pthread_rwlock_wrlock(&rwlock);
	meet(want_to_read, give_rwlock);
	pthread_rwlock_rdlock(&rwlock);
	meet(want_to_write, give_rwlock);
	meet(want_post, give_post);
	meet(want_signal, give_signal);
	pthread_barrier_init(&barrier, NULL, 2);
	meet(come_early, come_late);
	want_exit();
}

NAMED void want_c11(void)
{
	check(mtx_lock(&c11_mutex) == thrd_success);
	counter = 1;
	check(cnd_wait(&c11_condition, &c11_mutex) == thrd_success);
	mtx_unlock(&c11_mutex);
}

NAMED void give_c11(void)
{
	mtx_unlock(&c11_mutex);
	while (!__atomic_load_n(&counter, __ATOMIC_RELAXED) ||
	       mtx_trylock(&c11_mutex) != thrd_success)
		usleep(100);
	cnd_signal(&c11_condition);
	mtx_unlock(&c11_mutex);
}

static void c11(void)
{
	mtx_init(&c11_mutex, mtx_plain);
	cnd_init(&c11_condition);
	mtx_lock(&c11_mutex);
	meet(want_c11, give_c11);
}

/* None can return before all have been woken, and the last signal finds nobody. */
static void signals(void)
{
	struct helper helpers[3];

	for (int i = 0; i < 3; i++)
		start(&helpers[i], want_signal);
	pthread_mutex_lock(&mutex);
	give_signal();
	give_broadcast();
	pthread_cond_signal(&condition);
	pthread_mutex_unlock(&mutex);
	for (int i = 0; i < 3; i++)
		finish(&helpers[i]);
}

NAMED void release_by_waiting(void)
{
	struct timespec soon;

	do {
		clock_gettime(CLOCK_REALTIME, &soon);
		pthread_cond_timedwait(&condition, &mutex, &soon);
	} while (!counter);
	pthread_mutex_unlock(&mutex);
}

NAMED void count_once(void)
{
	pthread_mutex_lock(&mutex);
	counter++;
	pthread_mutex_unlock(&mutex);
}

static void handover(void)
{
	pthread_mutex_lock(&mutex);
	meet(count_once, release_by_waiting);
}

NAMED void time_out(void)
{
	pthread_mutex_lock(&mutex);
	check(pthread_mutex_timedlock(&mutex, &long_ago) == ETIMEDOUT);
	check(pthread_cond_timedwait(&condition, &mutex, &long_ago) == ETIMEDOUT);
	check(sem_clockwait(&semaphore, CLOCK_MONOTONIC, &long_ago) && errno == ETIMEDOUT);
}

static void errors(void)
{
	pthread_mutex_t strict = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	const struct timespec bad = { .tv_nsec = -1 };

	check(pthread_cond_wait(&condition, &strict) == EPERM);
	check(!pthread_mutex_lock(&strict) && pthread_mutex_lock(&strict) == EDEADLK);
	check(pthread_mutex_clocklock(&mutex, CLOCK_BOOTTIME, &long_ago) == EINVAL);
	check(pthread_rwlock_timedrdlock(&rwlock, &bad) == EINVAL);
	check(!pthread_rwlock_wrlock(&rwlock) && pthread_rwlock_rdlock(&rwlock) == EDEADLK);
	check(!sem_post(&semaphore) && sem_timedwait(&semaphore, &bad) && errno == EINVAL);
	check(pthread_join(pthread_self(), NULL) == EDEADLK);
}

static void *die_holding(void *lock)
{
	pthread_mutex_lock(lock);
	return NULL;
}

static void robust(void)
{
	pthread_mutexattr_t attributes;
	struct helper helper;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&mutex, &attributes);
	check(!pthread_create(&helper.thread, NULL, die_holding, &mutex));
	finish(&helper);
	check(pthread_mutex_lock(&mutex) == EOWNERDEAD && !pthread_mutex_unlock(&mutex));
	for (int i = 0; i < 2; i++)
		check(pthread_mutex_timedlock(&mutex, &long_ago) == ENOTRECOVERABLE);
}

static void cancel_in(void (*play)(void))
{
	struct helper helper;

	start(&helper, play);
	pthread_cancel(helper.thread);
	check(finish(&helper) == PTHREAD_CANCELED);
}

static void cancel(void)
{
	cancel_in(want_post);
	cancel_in(want_signal);
	meet(want_signal, give_signal);
}

NAMED void lock_in_reverse(void)
{
	pthread_mutex_lock(&other_mutex);
	pthread_mutex_lock(&mutex);
}

NAMED void lock_in_order(void)
{
	pthread_mutex_lock(&other_mutex);
}

static void *kill_when_stuck(void *unused)
{
	wait_until_asleep(getpid());
	kill(getpid(), SIGKILL);
	return NULL;
}

static void deadlock(void)
{
	struct helper helper;
	pthread_t killer;

	pthread_mutex_lock(&mutex);
	start(&helper, lock_in_reverse);
	check(!pthread_create(&killer, NULL, kill_when_stuck, NULL));
	lock_in_order();
}

/* The child's helper gets the stack of the parent's, which was waiting at the fork. */
static void forked(void)
{
	struct helper helper;
	int status;

	start(&helper, want_signal);
	if (!fork()) {
		pthread_cond_init(&condition, NULL);
		meet(want_signal, give_broadcast);
		exit(0);
	}
	check(wait(&status) > 0 && !status);
	give_signal();
	finish(&helper);
}

/* Returns once a child's thread waits for good.  The child lives until its input ends. */
static void orphan(void)
{
	struct helper helper;
	int ready[2];
	char byte;

	check(!pipe(ready));
	if (!fork()) {
		start(&helper, want_post);
		close(ready[1]);
		check(!read(STDIN_FILENO, &byte, 1));
		exit(0);
	}
	close(ready[1]);
	check(!read(ready[0], &byte, 1));
}

static void *do_nothing(void *unused)
{
	return NULL;
}

static void uncontended(void)
{
	struct helper helper;

	/* The C library spares a lone thread its atomic instructions. */
	check(!pthread_create(&helper.thread, NULL, do_nothing, NULL));
	finish(&helper);
	for (long i = 0; i < amount; i++)
		count_once();
	want_to_read();
	want_to_write();
	give_post();
	want_post();
	give_signal();
}

NAMED void *go_round(void *unused)
{
	for (long i = 0; i < amount; i++) {
		count_once();
		come_early();
	}
	return NULL;
}

static void rounds(void)
{
	struct helper helpers[NR_THREADS];

	pthread_barrier_init(&barrier, NULL, NR_THREADS);
	for (int i = 0; i < NR_THREADS; i++)
		check(!pthread_create(&helpers[i].thread, NULL, go_round, NULL));
	for (int i = 0; i < NR_THREADS; i++)
		finish(&helpers[i]);
	check(counter == NR_THREADS * amount);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "kinds", kinds },	  { "mutex", mutex_scene }, { "c11", c11 },
		{ "signals", signals },	  { "handover", handover }, { "timeouts", time_out },
		{ "errors", errors },	  { "robust", robust },	    { "cancel", cancel },
		{ "deadlock", deadlock }, { "fork", forked },	    { "uncontended", uncontended },
		{ "rounds", rounds },	  { "orphan", orphan },
	};

	sem_init(&semaphore, 0, 0);
	amount = argc > 2 ? atol(argv[2]) : 0;
	for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	fputs("Usage: known-waits SCENE [AMOUNT]\n", stderr);
	return 2;
}
