/* SPDX-License-Identifier: MIT */
/* The guest around the module: its CPUs, processes, perf events and /proc/perfmon. */
#ifndef TESTS_MODULE_MACHINE_H
#define TESTS_MODULE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

int nr_cpus(void);
void move_to_cpu(int cpu);

/* Does @count software increments.  Needs set_up_machine(). */
void increment(size_t count);
/* One of the calls in kmod/sw_incr.h, and its result. */
int control_counter(unsigned long command, unsigned long arg);

/* Runs @body in a child, which exits with 0 when it returns. */
pid_t spawn(void (*body)(void *arg), void *arg);
void expect_success(pid_t child);
void kill_child(pid_t child);

/* A perf event on the PMU of @cpu: for the whole CPU if @pid is -1. */
int open_perf(uint64_t event, pid_t pid, int cpu, bool pinned);
uint64_t read_perf(int fd);

/* A number from /proc/perfmon, by a key such as "CPU1  available pmcs". */
long long proc_value(const char *key);
/* Allows for what the module does in the background. */
void await_proc_value(const char *key, long long expected);

/* cmocka fixtures.  After each test, no session may remain and every counter must be free. */
int set_up_machine(void **state);
int clean_up(void **state);

#define module_test(test) cmocka_unit_test_teardown(test, clean_up)

#define USER 1000

/* Opens the device to USER's group, as the udev rule would, until the test ends. */
void open_device_to_users(void);
void become_user(uid_t id);

/* The same test again, in a child that is USER's. */
void run_as_user(void **state);
#define user_test(test)                                                    \
	{                                                                  \
#test "/user", run_as_user, NULL, clean_up, (void *)(test) \
	}

#endif
