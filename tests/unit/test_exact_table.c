// SPDX-License-Identifier: MIT
/*
 * The collector takes each count once, however it meets a sum that is being replaced.
 *
 * Machines: host
 */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/mem/exact_table.h"
#include "support/failure.h"

#define ROW 7

static struct exact_table *table;
static struct exact_reader *reader;
static GArray *news;

static int open_table(void **state)
{
	int fd = memfd_create("table", MFD_ALLOW_SEALING);

	assert_int_equal(ftruncate(fd, sizeof(*table)), 0);
	assert_int_equal(exact_reader_open(&reader, fd), -EBADMSG);
	assert_int_equal(fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK), 0);
	assert_int_equal(exact_reader_open(&reader, fd), 0);
	table = mmap(NULL, sizeof(*table), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	table->nr_rows = EXACT_MIN_ROWS;
	news = g_array_new(false, false, sizeof(struct exact_sum));
	return close(fd);
}

static int close_table(void **state)
{
	exact_reader_close(reader);
	g_array_unref(news);
	return munmap(table, sizeof(*table));
}

static void expect_news(uint64_t key, uint64_t reads)
{
	assert_int_equal(news->len, 1);
	assert_int_equal(g_array_index(news, struct exact_sum, 0).key, key);
	assert_int_equal(g_array_index(news, struct exact_sum, 0).counts[EXACT_READ], reads);
	g_array_set_size(news, 0);
}

static void expect_no_harvest(void)
{
	exact_reader_harvest(reader, news);
	assert_int_equal(news->len, 0);
}

static void a_successor_waits_for_the_record_of_the_replacement(void **state)
{
	struct exact_sum *sum = &table->sums[EXACT_DIRECT][ROW];

	*sum = (struct exact_sum){ 1, { 10 }, 100 };
	exact_reader_harvest(reader, news);
	expect_news(100, 10);
	expect_no_harvest();

	*sum = (struct exact_sum){ 2, { 50 }, 200 };
	table->serials[EXACT_DIRECT][ROW] = 2;
	expect_no_harvest();
	exact_reader_retire(reader, ROW, (struct exact_sum){ 1, { 13 }, 100 }, news);
	expect_news(100, 3);
	exact_reader_harvest(reader, news);
	expect_news(200, 50);
}

static void a_sum_that_was_sent_just_before_a_crash_counts_once(void **state)
{
	const struct exact_sum sum = table->sums[EXACT_HASHED][ROW] =
		(struct exact_sum){ 1, { 10 }, 100 };

	exact_reader_retire(reader, EXACT_MAX_ROWS + ROW, sum, news);
	expect_news(100, 10);
	expect_no_harvest();
	table->serials[EXACT_HASHED][ROW] = 1;
	expect_no_harvest();
}

static void a_place_outside_the_table_is_refused(void **state)
{
	assert_int_equal(exact_reader_retire(reader, EXACT_NR_HALVES * EXACT_MAX_ROWS,
					     (struct exact_sum){ 0 }, news),
			 -EBADMSG);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_table, close_table)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_successor_waits_for_the_record_of_the_replacement),
		TEST(a_sum_that_was_sent_just_before_a_crash_counts_once),
		TEST(a_place_outside_the_table_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
