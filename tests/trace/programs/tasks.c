// SPDX-License-Identifier: MIT
/* Signals, threads, processes and libraries. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

static char *program;
static volatile sig_atomic_t nr_signals;

static TRACED int leaf(int n)
{
	return 3 * n + 1;
}

static TRACED long work(int nr_calls)
{
	long sum = 0;

	for (int i = 0; i < nr_calls; i++)
		sum += leaf(i);
	return sum;
}

static TRACED void note_signal(void)
{
	nr_signals++;
}

static TRACED void on_signal(int number)
{
	note_signal();
	stay();
}

static void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
}

static TRACED void signal_self(int number)
{
	raise(number);
	stay();
}

static void signals(void)
{
	char above[1 << 16];
	sigset_t mask;

	sigaltstack(&(stack_t){ .ss_sp = above, .ss_size = sizeof(above) }, NULL);
	handle(SIGUSR1, on_signal, 0);
	handle(SIGUSR2, on_signal, SA_ONSTACK);
	handle(SIGTRAP, on_signal, 0);
	for (int i = 0; i < 10; i++) {
		signal_self(SIGUSR1);
		signal_self(SIGUSR2);
		signal_self(SIGTRAP);
	}
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);

	sigfillset(&mask);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	printf("%d signals, %ld\n", nr_signals, work(10));
}

/* These land anywhere, the tracer included.  How often each function ran goes to a file. */
static void timer_signals(void)
{
	FILE *tally = fopen("tally", "w");
	long nr_rounds = 0, nr_wrong = 0;

	handle(SIGALRM, on_signal, SA_RESTART);
	for (; nr_signals < 100; nr_rounds++) {
		int seen = nr_signals;

		setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 20 }, NULL);
		nr_wrong += work(200) != 59900;
		while (nr_signals == seen)
			usleep(10);
	}
	fprintf(tally, "leaf=%ld note_signal=%d\n", 200 * nr_rounds, nr_signals);
	fclose(tally);
	printf("%ld wrong\n", nr_wrong);
}

static sigjmp_buf way_out;

static TRACED void jump_out(int number)
{
	siglongjmp(way_out, 1);
}

static void jumping_handler(void)
{
	handle(SIGUSR1, jump_out, 0);
	for (volatile int i = 0; i < 10; i++)
		if (!sigsetjmp(way_out, 1))
			signal_self(SIGUSR1);
	printf("%ld\n", work(10));
}

static pthread_key_t key;

static TRACED void forget(void *value)
{
	work(1);
	stay();
}

static TRACED void *run_thread(void *nr_calls)
{
	pthread_setspecific(key, &key);
	return (void *)work((long)nr_calls);
}

static void run_threads(int nr, long nr_calls, const pthread_attr_t *attributes)
{
	pthread_t ids[nr];
	void *sum;

	for (int i = 0; i < nr; i++)
		if (pthread_create(&ids[i], attributes, run_thread, (void *)nr_calls))
			abort();
	for (int i = 0; i < nr; i++) {
		pthread_join(ids[i], &sum);
		printf("%ld\n", (long)sum);
	}
}

static void threads(void)
{
	pthread_attr_t cramped;

	pthread_key_create(&key, forget);
	run_threads(4, 999, NULL);
	for (int i = 0; i < 50; i++)
		run_threads(1, 9, NULL);
	pthread_attr_init(&cramped);
	pthread_attr_setstacksize(&cramped, PTHREAD_STACK_MIN);
	run_threads(1, 9, &cramped);
}

static void reap(pid_t child)
{
	int status;

	printf("status %#x\n", waitpid(child, &status, 0) == child ? status : -1);
}

/* The child returns from a call that its parent made. */
static TRACED pid_t split(void)
{
	pid_t child = fork();

	stay();
	return child;
}

static void forks(void)
{
	pid_t child;

	work(1);
	child = split();
	printf("%ld\n", work(100));
	if (!child)
		exit(3);
	reap(child);
	printf("%d\n", wait(NULL));
}

static void brief(void)
{
	printf("%ld\n", work(100));
}

static void execs(void)
{
	work(10);
	execl(program, program, "brief", NULL);
}

static TRACED void spawns(void)
{
	char *argv[] = { program, "brief", NULL };
	pid_t child;

	execl("no-such-program", "no-such-program", NULL);
	posix_spawn(&child, program, NULL, NULL, argv, environ);
	reap(child);
	child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
	if (!child) {
		execv(program, argv);
		_exit(1);
	}
	reap(child);
	printf("%#x %ld\n", system("exit 5"), work(1));
}

/* It is found through this program's RUNPATH, so the loader must know who asks. */
static TRACED void use_plugin(void)
{
	void *plugin = dlopen("plugin.so", RTLD_NOW);
	int (*run)(int) = plugin ? dlsym(plugin, "plugin_run") : NULL;

	if (!run) {
		puts(dlerror());
		exit(1);
	}
	printf("%d\n", run(10));
	dlclose(plugin);
}

static void plugins(void)
{
	printf("%d\n", !dlerror());
	for (int i = 0; i < 3; i++)
		use_plugin();
	printf("%d\n", !dlopen("no-such-plugin.so", RTLD_NOW) && dlerror());
}

/* As a daemon does. */
static void descriptors(void)
{
	printf("%d\n", open("/dev/null", O_RDONLY));
	closefrom(3);
	printf("%d\n", chdir("/"));
	pthread_key_create(&key, NULL);
	run_threads(1, 10, NULL);
	use_plugin();
	printf("%d\n", open("/dev/null", O_RDONLY));
}

static void *work_for_ever(void *unused)
{
	for (;;) {
		note_signal();
		free(strdup(program));
		sched_yield();
	}
	return NULL;
}

/* Each child inherits whatever the other thread was in the middle of, and so does exit(). */
static void busy_forks(void)
{
	pthread_t id;

	pthread_create(&id, NULL, work_for_ever, NULL);
	for (int i = 0; i < 10; i++) {
		pid_t child = split();

		if (!child) {
			use_plugin();
			_exit(work(10) & 0x7f);
		}
		reap(child);
	}
}

static void *outlive(void *first)
{
	pthread_join((pthread_t)first, NULL);
	use_plugin();
	brief();
	return NULL;
}

static void first_thread_ends(void)
{
	pthread_t id;

	pthread_create(&id, NULL, outlive, (void *)pthread_self());
	pthread_exit(NULL);
}

static TRACED void overflow(long depth)
{
	volatile char room[1000];

	room[0] = 0;
	if (depth >= 0)
		overflow(depth + 1);
	room[1] = room[0];
}

static __attribute__((noinline)) void overflow_below(size_t padding)
{
	volatile char room[padding];

	room[0] = 0;
	overflow(room[0]);
	stay();
}

/* As an interpreter recovers from runaway recursion.  Where the stack ends is not for it to say. */
static void stack_overflow(void)
{
	static char spare[1 << 16];

	setrlimit(RLIMIT_STACK, &(struct rlimit){ 1 << 18, 1 << 18 });
	sigaltstack(&(stack_t){ .ss_sp = spare, .ss_size = sizeof(spare) }, NULL);
	handle(SIGSEGV, jump_out, SA_ONSTACK);
	/* So that the stack ends in the program, and in each part of the tracer. */
	for (volatile int padding = 64; padding <= 1024; padding += 64)
		if (!sigsetjmp(way_out, 1))
			overflow_below(padding);
	brief();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "signals", signals },
		{ "timer-signals", timer_signals },
		{ "jumping-handler", jumping_handler },
		{ "threads", threads },
		{ "fork", forks },
		{ "brief", brief },
		{ "exec", execs },
		{ "spawn", spawns },
		{ "dlopen", plugins },
		{ "descriptors", descriptors },
		{ "busy-forks", busy_forks },
		{ "first-thread-ends", first_thread_ends },
		{ "overflow", stack_overflow },
		{ 0 },
	};

	program = argv[0];
	return play(scenarios, argv[1]);
}
