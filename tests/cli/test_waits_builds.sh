#!/bin/sh
# SPDX-License-Identifier: MIT
#
# pfmon record --sync on OpenMP, C++, plug-ins and other allocators, which are compiled here.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/recording.sh
. "$(dirname "$0")/recording.sh"
# shellcheck source=tests/cli/waits.sh
. "$(dirname "$0")/waits.sh"

export OMP_WAIT_POLICY=passive

# compile FILE [FLAG...]: from standard input. Its await(&tid) returns once that thread sleeps.
compile() {
	cat - >body
	cat - body >"$1" <<-'END'
		#include <omp.h>
		#include <stdio.h>
		#include <stdlib.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		static inline void await(volatile int *tid)
		{
			for (char text[64] = ""; !*text || atoi(text) != SYS_futex; usleep(1000)) {
				sprintf(text, "/proc/self/task/%d/syscall", *tid);
				FILE *file = fopen(text, "r");
				if (!file || !fgets(text, sizeof(text), file))
					*text = 0;
				if (file)
					fclose(file);
			}
			*tid = 0;
		}
		static volatile int early;
		static inline void be_late_if(int is_late)
		{
			if (is_late)
				await(&early);
			else
				early = gettid();
		}
		#line 1
	END
	gcc -D_GNU_SOURCE -g -fopenmp "$@" -o "${1%.*}"
}

test_openmp_barriers_are_ended_by_the_last_thread() {
	compile team.c <<-'END'
		void explicit(void)
		{
			be_late_if(omp_get_thread_num() == 1);
			#pragma omp barrier
		}
		void loop(void)
		{
			#pragma omp for schedule(static)
			for (int i = 0; i < 2; i++)
				be_late_if(i == 0);
		}
		int main(void)
		{
			#pragma omp parallel num_threads(2)
			{
				explicit();
				loop();
				be_late_if(omp_get_thread_num() == 0);
			}
			#pragma omp barrier
			#pragma omp parallel num_threads(1)
			{
				#pragma omp barrier
			}
			usleep(1000);
		}
	END
	record_waits ./team
	expect_waits '.tid == .pid' 'OpenMP barrier in explicit by explicit' \
		'OpenMP barrier in loop by nobody' 'OpenMP barrier in main by nobody'
	expect_waits '.tid != .pid' 'OpenMP barrier in explicit by nobody' \
		'OpenMP barrier in loop by loop' 'OpenMP barrier in main by main._omp_fn.0'
	# The worker stays in libgomp, but its wait ends with its master's.
	expect_json view.json '[.rows[] | select(.caller == "main") | .begin_ns + .wait_ns] |
		unique | length == 1'
}

test_a_region_that_never_ends_leaves_its_workers_waiting() {
	compile quit.c <<-'END'
		int main(void)
		{
			#pragma omp parallel num_threads(2)
			{
				be_late_if(omp_get_thread_num() == 0);
				if (omp_get_thread_num() == 0)
					exit(0);
			}
		}
	END
	record_waits ./quit
	expect_json view.json '[.rows[] | [.kind, .unfinished, .tid == .pid]] ==
		[["OpenMP barrier", 1, false]]'
}

test_every_form_of_region_computes_the_same() {
	compile forms.c -O2 <<-'END'
		#define LOOP(how) _Pragma(#how) for (int i = 0; i < 100; i++) ADD(i);
		#define ADD(n) __atomic_add_fetch(&sum, n, __ATOMIC_RELAXED)
		int main(void)
		{
			long sum = 0, tasks = 0;
			LOOP(omp parallel for schedule(dynamic, 3))
			LOOP(omp parallel for schedule(monotonic: dynamic))
			LOOP(omp parallel for schedule(guided))
			LOOP(omp parallel for schedule(runtime))
			#pragma omp parallel sections
			{
				ADD(1);
				#pragma omp section
				ADD(2);
			}
			#pragma omp parallel reduction(task, +: tasks)
			#pragma omp task in_reduction(+: tasks)
			tasks++;
			#pragma omp parallel
			#pragma omp single
			LOOP(omp taskloop)
			#pragma omp parallel
			{
				LOOP(omp for schedule(dynamic))
				#pragma omp cancel parallel
				#pragma omp barrier
			}
			omp_set_max_active_levels(2);
			#pragma omp parallel
			LOOP(omp parallel for)
			printf("%ld %ld\n", sum, tasks);
		}
	END
	export OMP_NUM_THREADS=3 OMP_CANCELLATION=true
	record_waits ./forms
	expect_eq "$(cat stdout)" "44553 3"
	expect_json view.json '.rows | length >= 36 and all(.unfinished == 0 and
		(.caller | startswith("main")))'
}

# Whichever thread runs it does so at the barrier, and no wait of that thread may overlap it.
test_running_a_task_is_not_waiting() {
	compile task.c <<-'END'
		#include <pthread.h>
		int main(void)
		{
			#pragma omp parallel num_threads(2)
			#pragma omp master
			#pragma omp task
			{
				pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
				pthread_mutex_lock(&mutex);
				pthread_mutex_timedlock(&mutex, &(struct timespec){ 0 });
			}
		}
	END
	record_waits ./task
	# shellcheck disable=SC2016 # jq's variable
	expect_json view.json '(.rows[] | select(.kind == "mutex")) as $task |
		[.rows[] | select(.tid == $task.tid)] | sort_by(.begin_ns) |
		.[-1].kind == "OpenMP barrier" and all(.unfinished == 0)'
}

# The region is in a constructor, so its master holds the loader's lock.
test_a_plug_in_may_bring_libgomp() {
	compile plug.c -shared -fPIC <<-'END'
		__attribute__((constructor)) void work(void)
		{
			#pragma omp parallel num_threads(2)
			{
				be_late_if(omp_get_thread_num());
				#pragma omp barrier
			}
		}
	END
	cat >host.c <<-'END'
		#include <dlfcn.h>
		int main(void) { return !dlopen("./plug", RTLD_NOW | RTLD_LOCAL) || dlerror(); }
	END
	cc host.c -o host
	record_waits ./host
	expect_waits '.tid == .pid and .caller != "work"' \
		'OpenMP barrier in work._omp_fn.0 by work._omp_fn.0'
}

test_a_site_is_the_programs_line_however_it_was_built() {
	cat >inlined.cc <<-'END'
		#include <mutex>
		std::timed_mutex mutex;
		int main()
		{
			mutex.lock();
			return mutex.try_lock_for(std::chrono::milliseconds(20));
		}
	END
	for flag in -flto -gsplit-dwarf; do
		c++ -g -O2 $flag inlined.cc -o inlined || fail "it does not compile"
		record_waits ./inlined
		expect_json view.json '[.rows[].site] == ["inlined.cc:6"]'
	done
}

test_sites_are_outside_the_cxx_library() {
	compile cxx.cc -O1 -Wl,--no-as-needed -lstdc++ <<-'END'
		#include <condition_variable>
		#include <thread>
		static std::mutex mutex;
		static std::condition_variable condition;
		extern "C" __attribute__((noipa)) void notify() { await(&early); condition.notify_one(); }
		int main()
		{
			std::unique_lock<std::mutex> lock(mutex);
			std::thread thread([] { notify(); await(&early); });
			early = gettid();
			condition.wait(lock);
			early = gettid();
			thread.join();
		}
	END
	record_waits ./cxx
	expect_waits '.kind == "condition"' 'condition in main by notify'
	expect_json view.json '[.rows[] | select(.kind == "join") | .caller] == ["main"]'
}

test_a_tail_call_is_not_put_down_to_the_tracer() {
	compile tail.c -O2 <<-'END'
		#include <semaphore.h>
		static sem_t semaphore;
		__attribute__((noipa)) int take(const struct timespec *deadline)
		{
			puts("taking");
			return sem_timedwait(&semaphore, deadline);
		}
		int main(void) { return !take(&(struct timespec){ 0 }); }
	END
	record_waits --calls ./tail
	expect_waits true 'semaphore in main by nobody'
}

test_an_allocator_may_wait_for_its_own_lock() {
	compile own.c <<-'END'
		#include <pthread.h>
		void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t);
		static __thread int is_inside;
		void *calloc(size_t nr, size_t size) { if (is_inside) abort(); return __libc_calloc(nr, size); }
		void *malloc(size_t size) { if (is_inside) abort(); return __libc_malloc(size); }
		int main(void)
		{
			pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
			is_inside = 1;
			pthread_mutex_lock(&mutex);
			pthread_mutex_timedlock(&mutex, &(struct timespec){ 0 });
			is_inside = 0;
		}
	END
	record_waits -e page-faults:u ./own
	expect_waits true 'mutex in main by nobody'
}

# The old kind is one pointer, so the new functions would write past it.
test_conditions_of_before_2003_are_left_alone() {
	[ "$(uname -m)" = x86_64 ] || skip "only x86-64 has them"
	cat >old.c <<-'END'
		#include <pthread.h>
		__asm__(".symver pthread_cond_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");
		int main(void)
		{
			pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
			long room[6] = { 0 };
			pthread_mutex_lock(&mutex);
			pthread_cond_timedwait((void *)room, &mutex, &(struct timespec){ 0 });
			return room[0] < 4096 || room[1] || room[2];
		}
	END
	cc old.c -o old
	record_waits ./old
	expect_match stderr '^pfmon: wrote 0 waits'
}

test_a_static_program_is_refused() {
	echo 'int main(void) { return 0; }' | cc -static -x c - -o alone
	run pfmon record --sync ./alone
	expect_status 125
	expect_match stderr 'statically linked'
}

run_tests "$@"
