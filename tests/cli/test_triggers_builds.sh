#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Triggers across a fork and an exec, in programs that are compiled here.
#
# Machines: host

# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# count_marked PFMON-OPTION...: the faults in marked() of the C on standard input.
count_marked() {
	cat - >body
	cat - body >app.c <<-'END'
		#include <pthread.h>
		#include <sys/mman.h>
		#include <sys/wait.h>
		#include <unistd.h>
		void fault(int nr)
		{
			char *page = mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			for (; nr--; madvise(page, 1, MADV_DONTNEED))
				*page = 1;
		}
	END
	cc -pthread app.c -o app || fail "it does not compile"
	first_count -e page-faults:u --trigger-code-start-addresses=marked \
		--trigger-code-stop-addresses=marked "$@" ./app
}

test_a_child_is_counted_until_it_too_returns() {
	count_marked --trigger-code-follow >count <<-'END'
		void marked(void) { if (!fork()) fault(1000); }
		int main(void) { marked(); fault(5000); wait(0); }
	END
	expect_between "$(cat count)" 1000 1200 faults
}

test_a_second_thread_that_executes_takes_the_triggers_over() {
	count_marked >count <<-'END'
		void marked(void) { fault(1000); }
		void *again(void *unused) { execl("./app", "app", "again", NULL); return 0; }
		int main(int argc, char **argv)
		{
			pthread_t thread;
			fault(5000);
			if (argc == 1 && !pthread_create(&thread, 0, again, 0))
				pause();
			marked();
			fault(5000);
		}
	END
	expect_between "$(cat count)" 1000 1200 faults
}

run_tests "$@"
