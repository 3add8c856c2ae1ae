// SPDX-License-Identifier: MIT
/*
 * The nodes of CPUs and pages, with made-up trees of sysfs and the real kernel.
 *
 * Machines: host numa
 */
#include <glib.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "follow/proc.h"
#include "record/mem/homes.h"
#include "support/skip.h"

#define MS	 UINT64_C(1000000)
#define NR_PAGES 5000 /* more than one call asks about */

static size_t page_size;

/* @entries are directories, parents first. */
static struct homes *homes_with(const char *entries)
{
	g_autofree char *top = g_dir_make_tmp(NULL, NULL);
	g_auto(GStrv) names = g_strsplit(entries, " ", -1);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	struct homes *homes;

	for (guint i = 0; names[i]; i++) {
		g_ptr_array_add(paths, g_build_filename(top, names[i], NULL));
		assert_int_equal(g_mkdir_with_parents(paths->pdata[i], 0700), 0);
	}
	homes = homes_new(top);
	for (guint i = paths->len; i--;)
		rmdir(paths->pdata[i]);
	rmdir(top);
	return homes;
}

static char *map_pages(char *at, size_t nr)
{
	char *data = mmap(at, nr * page_size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);

	assert_ptr_not_equal(data, MAP_FAILED);
	madvise(data, nr * page_size, MADV_NOHUGEPAGE);
	return data;
}

static void put_on(int node, char *data, size_t nr)
{
	unsigned long mask = 1UL << node;

	if (syscall(SYS_mbind, data, nr * page_size, MPOL_BIND, &mask, 3, MPOL_MF_MOVE))
		skip_because("no memory can be bound to node %d", node);
	for (size_t i = 0; i < nr; i++)
		data[i * page_size] = 1;
}

static void look(struct homes *homes, const char *data, size_t nr, uint64_t ms)
{
	for (size_t i = 0; i < nr; i++)
		homes_ask(homes, getpid(), gettid(), (uintptr_t)data + i * page_size + 1);
	homes_look(homes, ms * MS);
}

static int find(struct homes *homes, const char *data, size_t page, uint64_t ms)
{
	return homes_find(homes, getpid(), (uintptr_t)data + page * page_size, ms * MS);
}

static void test_cpus_have_their_nodes(void **state)
{
	struct homes *homes =
		homes_with("node0 node0/cpu0 node0/cpulist node8 node8/cpu300 node9 power");

	assert_true(homes_differ(homes));
	assert_int_equal(homes_node_of_cpu(homes, 0), 0);
	assert_int_equal(homes_node_of_cpu(homes, 300), 8);
	assert_int_equal(homes_node_of_cpu(homes, 1), NODE_UNKNOWN);
	assert_int_equal(homes_node_of_cpu(homes, -1), NODE_UNKNOWN);
	assert_null(homes_notes(homes));
	homes_free(homes);
}

static void test_one_node_holds_everything(void **state)
{
	struct homes *homes = homes_with("node2");

	assert_false(homes_differ(homes));
	assert_int_equal(homes_node_of_cpu(homes, -1), 2);
	assert_int_equal(find(homes, NULL, 1, 0), 2);
	homes_free(homes);
}

static void test_a_kernel_without_numa_says_so(void **state)
{
	struct homes *homes = homes_new("/dev/null/node");
	g_autofree char *notes = homes_notes(homes);

	look(homes, notes, 1, 0);
	assert_int_equal(homes_node_of_cpu(homes, 0), NODE_UNKNOWN);
	assert_int_equal(find(homes, notes, 0, 0), NODE_UNKNOWN);
	assert_non_null(strstr(notes, "no NUMA"));
	homes_free(homes);
}

static void test_a_home_outlasts_its_page(void **state)
{
	char *data = map_pages(NULL, NR_PAGES + 1);
	struct homes *homes;

	put_on(0, data, NR_PAGES);
	homes = homes_with("node0 node1");
	look(homes, data, NR_PAGES + 1, 10);
	munmap(data, (NR_PAGES + 1) * page_size);
	look(homes, data, NR_PAGES + 1, 20);
	for (size_t i = 0; i < NR_PAGES; i++)
		assert_int_equal(find(homes, data, i, 20), 0);
	assert_int_equal(find(homes, data, NR_PAGES, 20), NODE_UNKNOWN);
	assert_int_equal(homes_find(homes, getpid() + 1, (uintptr_t)data, 0), NODE_UNKNOWN);
	homes_free(homes);
}

static void test_a_last_look_finds_what_is_resident(void **state)
{
	char *data = map_pages(NULL, 3);
	struct homes *homes;

	put_on(0, data, 2);
	homes = homes_with("node0 node1");
	homes_ask_last(homes, getpid(), (uintptr_t)data + page_size + 16, page_size);
	homes_look(homes, 0);
	assert_int_equal(find(homes, data, 0, 0), NODE_UNKNOWN);
	assert_int_equal(find(homes, data, 1, 0), 0);
	homes_ask_last(homes, getpid(), 0, HOMES_EVERYTHING);
	homes_look(homes, 0);
	assert_int_equal(find(homes, data, 0, 0), 0);
	assert_int_equal(find(homes, data, 2, 0), NODE_UNKNOWN);
	homes_free(homes);
}

static void *pause_for_good(void *unused)
{
	_exit(pause());
}

static void test_the_last_look_needs_no_first_thread(void **state)
{
	char *data = map_pages(NULL, 1);
	struct homes *homes;
	pthread_t thread;
	pid_t child;

	put_on(0, data, 1);
	child = fork();
	if (!child) {
		pthread_create(&thread, NULL, pause_for_good, NULL);
		syscall(SYS_exit, 0);
	}
	assert_true(child > 0);
	while (proc_status(child).has_memory)
		usleep(1000);
	homes = homes_with("node0 node1");
	homes_ask_last(homes, child, (uintptr_t)data, page_size);
	homes_look(homes, 0);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	assert_int_equal(homes_find(homes, child, (uintptr_t)data, 0), 0);
	homes_free(homes);
}

static void test_the_dead_are_forgotten_after_a_while(void **state)
{
	char *data = map_pages(NULL, 1);
	struct homes *homes;
	pid_t child;

	put_on(0, data, 1);
	child = fork();
	if (!child)
		_exit(pause());
	assert_true(child > 0);
	homes = homes_with("node0 node1");
	homes_ask(homes, child, child, (uintptr_t)data);
	look(homes, data, 1, 0);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	homes_look(homes, 10000 * MS);
	assert_int_equal(homes_find(homes, child, (uintptr_t)data, 0), 0);
	homes_look(homes, 20000 * MS);
	assert_int_equal(homes_find(homes, child, (uintptr_t)data, 0), NODE_UNKNOWN);
	assert_int_equal(find(homes, data, 0, 0), 0);
	homes_free(homes);
}

static void test_a_migration_falls_between_two_looks(void **state)
{
	char *data = map_pages(NULL, 100);
	struct homes *homes;
	char *notes;

	put_on(1, data, 100);
	homes = homes_new(HOMES_SYSFS);
	look(homes, data, 100, 100);
	put_on(0, data, 40);
	look(homes, data, 100, 200);
	for (size_t i = 0; i < 100; i++) {
		assert_int_equal(find(homes, data, i, 149), 1);
		assert_int_equal(find(homes, data, i, 151), i >= 40);
	}
	notes = homes_notes(homes);
	assert_non_null(strstr(notes, " 40 times"));
	g_free(notes);
	homes_free(homes);
}

static void test_a_reused_address_is_no_migration(void **state)
{
	char *data = map_pages(NULL, 1);
	struct homes *homes;

	put_on(1, data, 1);
	homes = homes_new(HOMES_SYSFS);
	homes_ask_last(homes, getpid(), (uintptr_t)data, page_size);
	homes_look(homes, 100 * MS);
	look(homes, data, 1, 100);
	put_on(0, map_pages(data, 1), 1);
	look(homes, data, 1, 200);
	assert_int_equal(find(homes, data, 0, 99), 1);
	assert_int_equal(find(homes, data, 0, 101), 0);
	assert_null(homes_notes(homes));
	homes_free(homes);
}

static void test_a_huge_page_lasts_until_a_small_one_replaces_it(void **state)
{
	struct homes *homes = homes_with("node0");
	uint64_t size = 512 * page_size;

	homes_note_size(homes, 7, size, size);
	assert_int_equal(homes_huge_order(homes, 7, 2 * size - 1), 9);
	assert_int_equal(homes_huge_order(homes, 7, 2 * size), 0);
	assert_int_equal(homes_huge_order(homes, 8, size), 0);
	homes_note_size(homes, 7, size + page_size, page_size);
	assert_int_equal(homes_huge_order(homes, 7, size), 0);
	homes_free(homes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_cpus_have_their_nodes),
		cmocka_unit_test(test_one_node_holds_everything),
		cmocka_unit_test(test_a_kernel_without_numa_says_so),
		cmocka_unit_test(test_a_home_outlasts_its_page),
		cmocka_unit_test(test_a_last_look_finds_what_is_resident),
		cmocka_unit_test(test_the_last_look_needs_no_first_thread),
		cmocka_unit_test(test_the_dead_are_forgotten_after_a_while),
		cmocka_unit_test(test_a_migration_falls_between_two_looks),
		cmocka_unit_test(test_a_reused_address_is_no_migration),
		cmocka_unit_test(test_a_huge_page_lasts_until_a_small_one_replaces_it),
	};

	page_size = getpagesize();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
