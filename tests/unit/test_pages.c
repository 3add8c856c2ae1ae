// SPDX-License-Identifier: MIT
/* Machines: host */
#include <glib.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>

#include <pmu/pages.h>

#include "support/failure.h"
#include "support/skip.h"

#define NR_ADDERS 2
#define NR_ROUNDS 500
#define PER_ROUND 200

#define assert_refused(call, err, words)                            \
	do {                                                        \
		assert_int_equal(call, err);                        \
		assert_contains(pmu_record_error_message(), words); \
	} while (0)

static struct pmu_pages *tree_of(const struct pmu_page_sum *sums, size_t nr)
{
	struct pmu_pages *pages;

	assert_int_equal(pmu_pages_open(&pages), 0);
	assert_int_equal(pmu_pages_add(pages, sums, nr), 0);
	return pages;
}

static void expect_answer(struct pmu_pages *pages, struct pmu_pages_query query,
			  const struct pmu_page_sum *expected, size_t nr_expected)
{
	struct pmu_page_sum *sums;
	size_t nr;

	assert_int_equal(pmu_pages_query(pages, &query, &sums, &nr), 0);
	assert_int_equal(nr, nr_expected);
	if (nr)
		assert_memory_equal(sums, expected, nr * sizeof(*sums));
	free(sums);
}

static void a_small_tree_answers_by_page_area_and_node(void **state)
{
	static const struct pmu_page_sum sums[] = {
		{ 900, 2, 2, 1, 5, 0 }, { 7, 1, 1, 1, 1, 2 },  { 7, 2, 2, 1, 10, 20 },
		{ 8, 1, 2, 2, 100, 0 }, { 7, 1, 1, 1, 0, 40 }, { 50, 3, 1, 1, 0, 0 },
	};
	static const struct pmu_page_sum by_page[] = { { 7, .reads = 11, 62 },
						       { 8, .reads = 100 },
						       { 900, .reads = 5 } };
	static const struct pmu_page_sum by_area[] = { { .area = 1, .reads = 101, 42 },
						       { .area = 2, .reads = 15, 20 } };
	static const struct pmu_page_sum matrix[] = { { .node = 1, 1, 1, 42 },
						      { .node = 2, 1, 15, 20 },
						      { .node = 2, 2, 100, 0 } };
	struct pmu_pages *pages = tree_of(NULL, 0);

	expect_answer(pages, (struct pmu_pages_query){}, NULL, 0);
	assert_int_equal(pmu_pages_add(pages, sums, G_N_ELEMENTS(sums)), 0);
	expect_answer(pages, (struct pmu_pages_query){ .by = PMU_PAGES_PAGE }, by_page, 3);
	expect_answer(pages, (struct pmu_pages_query){ .by = PMU_PAGES_AREA }, by_area, 2);
	expect_answer(pages, (struct pmu_pages_query){ .by = PMU_PAGES_NODE | PMU_PAGES_HOME },
		      matrix, 3);
	pmu_pages_close(pages);
}

static bool is_wanted(const struct pmu_pages_query *query, const struct pmu_page_sum *sum)
{
	bool is_in_range = sum->page >= query->first_page && sum->page <= query->last_page;

	return (is_in_range || !(query->only & PMU_PAGES_PAGE)) &&
	       (sum->area == query->area || !(query->only & PMU_PAGES_AREA)) &&
	       (sum->node == query->node || !(query->only & PMU_PAGES_NODE)) &&
	       (sum->home == query->home || !(query->only & PMU_PAGES_HOME));
}

static int compare_keys(const void *left, const void *right)
{
	const struct pmu_page_sum *a = left, *b = right;

	if (a->page != b->page)
		return a->page < b->page ? -1 : 1;
	if (a->area != b->area)
		return a->area < b->area ? -1 : 1;
	return a->node - b->node ?: a->home - b->home;
}

/* Works out the answer with no tree. */
static void expect_as_sorted(struct pmu_pages *pages, struct pmu_pages_query query,
			     const struct pmu_page_sum *sums, size_t nr_sums)
{
	g_autofree struct pmu_page_sum *rows = g_new(struct pmu_page_sum, nr_sums);
	size_t nr_rows = 0, nr = 0;

	for (size_t i = 0; i < nr_sums; i++) {
		struct pmu_page_sum row = sums[i];

		row.page *= !!(query.by & PMU_PAGES_PAGE);
		row.area *= !!(query.by & PMU_PAGES_AREA);
		row.node *= !!(query.by & PMU_PAGES_NODE);
		row.home *= !!(query.by & PMU_PAGES_HOME);
		if (is_wanted(&query, &sums[i]) && (row.reads || row.writes))
			rows[nr_rows++] = row;
	}
	qsort(rows, nr_rows, sizeof(*rows), compare_keys);
	for (size_t i = 0; i < nr_rows; i++) {
		if (!nr || compare_keys(&rows[nr - 1], &rows[i])) {
			rows[nr++] = rows[i];
			continue;
		}
		rows[nr - 1].reads += rows[i].reads;
		rows[nr - 1].writes += rows[i].writes;
	}
	expect_answer(pages, query, rows, nr);
}

/* Pages at both ends of the range, at every distance, and some with many areas. */
static struct pmu_page_sum random_sum(GRand *random)
{
	uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
	uint64_t pages[] = { bits % 40, ~(bits % 40), bits >> bits % 64, 1000 + bits % 3000 };
	static const uint16_t nodes[] = { 0, 1, 2, UINT16_MAX };

	return (struct pmu_page_sum){
		.page = pages[g_rand_int(random) % 4],
		.area = g_rand_boolean(random) ? 1 : -(g_rand_int(random) % 200),
		.node = nodes[g_rand_int(random) % 4],
		.home = nodes[g_rand_int(random) % 4],
		.reads = g_rand_boolean(random) ? g_rand_int(random) : 0,
		.writes = g_rand_int(random) % 3,
	};
}

static void every_query_agrees_with_sorting(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	static struct pmu_page_sum sums[5000];
	struct pmu_pages *pages;

	for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
		sums[i] = i % 5 == 4 ? sums[g_rand_int(random) % i] : random_sum(random);
	pages = tree_of(sums, G_N_ELEMENTS(sums));
	for (uint32_t by = 0; by <= PMU_PAGES_EVERY_KEY; by++) {
		for (uint32_t only = 0; only <= PMU_PAGES_EVERY_KEY; only++) {
			struct pmu_page_sum a = random_sum(random), b = random_sum(random);
			struct pmu_pages_query query = {
				.by = by,
				.only = only,
				.first_page = MIN(a.page, b.page),
				.last_page = MAX(a.page, b.page),
				.area = a.area,
				.node = a.node,
				.home = a.home,
			};

			expect_as_sorted(pages, query, sums, G_N_ELEMENTS(sums));
		}
	}
	pmu_pages_close(pages);
}

static void counts_stop_at_the_largest(void **state)
{
	static const struct pmu_page_sum sums[] = {
		{ 1, .reads = UINT64_MAX - 1, 1 },
		{ 1, .reads = 5, 1 },
		{ 99, .reads = 5, UINT64_MAX },
	};
	struct pmu_pages *pages = tree_of(sums, G_N_ELEMENTS(sums));

	expect_answer(pages, (struct pmu_pages_query){},
		      &(struct pmu_page_sum){ .reads = UINT64_MAX, UINT64_MAX }, 1);
	pmu_pages_close(pages);
}

static void records_are_added_or_refused(void **state)
{
	uint64_t fields[] = {
		[PMU_ACCESS_PROBE] = 9, [PMU_ACCESS_AREA] = 2,	 [PMU_ACCESS_PAGE] = 1,
		[PMU_ACCESS_READS] = 5, [PMU_ACCESS_WRITES] = 6, [PMU_ACCESS_NODE] = 3,
		[PMU_ACCESS_HOME] = 4
	};
	static const struct pmu_page_sum expected[] = { { 1, 2, 0, 0, 5, 6 },
							{ 1, 2, 3, 4, 5, 6 } };
	static const int keys[] = { PMU_ACCESS_AREA, PMU_ACCESS_NODE, PMU_ACCESS_HOME };
	struct pmu_record record = { PMU_RECORD_ACCESS, .fields = fields };
	struct pmu_pages *pages = tree_of(NULL, 0);

	record.nr_fields = PMU_ACCESS_NODE;
	assert_int_equal(pmu_pages_add_record(pages, &record), 0);
	record.nr_fields = G_N_ELEMENTS(fields);
	assert_int_equal(pmu_pages_add_record(pages, &record), 0);
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		fields[keys[i]] ^= 1ULL << 32;
		assert_refused(pmu_pages_add_record(pages, &record), -ERANGE, "out of range");
		fields[keys[i]] ^= 1ULL << 32;
	}
	record.kind = PMU_RECORD_SAMPLE;
	assert_refused(pmu_pages_add_record(pages, &record), -EINVAL, "no accesses");
	expect_answer(pages, (struct pmu_pages_query){ .by = PMU_PAGES_EVERY_KEY }, expected, 2);
	pmu_pages_close(pages);
}

static void bad_arguments_are_refused(void **state)
{
	static const struct {
		struct pmu_pages_query query;
		const char *words;
	} cases[] = {
		{ { .by = 16 }, "unknown keys 0x10" },
		{ { .only = 33 }, "unknown keys 0x20" },
		{ { .only = PMU_PAGES_PAGE, .first_page = 1 }, "before its first" },
		{ { .reserved[3] = 1 }, "reserved" },
	};
	struct pmu_pages *pages = tree_of(NULL, 0);
	struct pmu_page_sum *sums;
	size_t nr;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(pmu_pages_query(pages, &cases[i].query, &sums, &nr), -EINVAL,
			       cases[i].words);
	assert_refused(pmu_pages_open(NULL), -EFAULT, "NULL");
	assert_refused(pmu_pages_add(pages, NULL, 1), -EFAULT, "NULL");
	assert_refused(pmu_pages_add_record(pages, NULL), -EFAULT, "NULL");
	assert_refused(pmu_pages_query(pages, NULL, &sums, &nr), -EFAULT, "NULL");
	pmu_pages_close(pages);
	pmu_pages_close(NULL);
}

/* Each round brings new pages and new areas, so that leaves appear and move. */
static void *add_rounds(void *pages)
{
	struct pmu_page_sum sums[PER_ROUND];

	for (uint64_t round = 0; round < NR_ROUNDS; round++) {
		for (size_t i = 0; i < PER_ROUND; i++)
			sums[i] = (struct pmu_page_sum){ i * round, round % 7, .reads = 1 };
		if (pmu_pages_add(pages, sums, PER_ROUND))
			abort();
	}
	return NULL;
}

static void a_query_sees_whole_additions_of_other_threads(void **state)
{
	struct pmu_pages *pages = tree_of(NULL, 0);
	pthread_t adders[NR_ADDERS];
	uint64_t seen = 0;

	for (size_t i = 0; i < NR_ADDERS; i++)
		assert_int_equal(pthread_create(&adders[i], NULL, add_rounds, pages), 0);
	while (seen < (uint64_t)NR_ADDERS * NR_ROUNDS * PER_ROUND) {
		struct pmu_page_sum *total;
		size_t nr;

		assert_int_equal(pmu_pages_query(pages, &(struct pmu_pages_query){}, &total, &nr),
				 0);
		seen = nr ? total->reads : 0;
		assert_int_equal(seen % PER_ROUND, 0);
		free(total);
		g_usleep(100);
	}
	for (size_t i = 0; i < NR_ADDERS; i++)
		pthread_join(adders[i], NULL);
	assert_int_equal(seen, NR_ADDERS * NR_ROUNDS * PER_ROUND);
	pmu_pages_close(pages);
}

/* With all four combinations of two nodes on each page. */
static size_t bytes_per_page(uint64_t (*page_at)(uint64_t))
{
	size_t before = mallinfo2().uordblks, nr_pages = 1 << 14, bytes;
	struct pmu_pages *pages = tree_of(NULL, 0);

	for (uint64_t i = 0; i < 4 * nr_pages; i++) {
		struct pmu_page_sum sum = { page_at(i / 4), 1, 1 + i % 2, 1 + i / 2 % 2, 1, 0 };

		assert_int_equal(pmu_pages_add(pages, &sum, 1), 0);
	}
	bytes = mallinfo2().uordblks - before;
	pmu_pages_close(pages);
	return bytes / nr_pages;
}

static uint64_t dense(uint64_t n)
{
	return 12345 + n;
}

/* Each bit of @n gets a digit of the index, so that every branch has just two children. */
static uint64_t most_scattered(uint64_t n)
{
	uint64_t page = 0;

	for (unsigned int bit = 0; n >> bit; bit++)
		page |= (n >> bit & 1) << (3 + 4 * bit);
	return page;
}

static void memory_is_bounded_for_dense_and_scattered_pages(void **state)
{
	size_t bytes = bytes_per_page(dense);

	if (!bytes)
		skip_because("a sanitizer has replaced malloc(), and mallinfo2() does not see it");
	assert_in_range(bytes, 64, 80);
	assert_in_range(bytes_per_page(most_scattered), 64, 1024);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_small_tree_answers_by_page_area_and_node),
		cmocka_unit_test(every_query_agrees_with_sorting),
		cmocka_unit_test(counts_stop_at_the_largest),
		cmocka_unit_test(records_are_added_or_refused),
		cmocka_unit_test(bad_arguments_are_refused),
		cmocka_unit_test(a_query_sees_whole_additions_of_other_threads),
		cmocka_unit_test(memory_is_bounded_for_dense_and_scattered_pages),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
