// SPDX-License-Identifier: MIT
/*
 * pfmon's formats, on results that no test machine produces.
 *
 * Machines: host
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "format/format.h"
#include "format/json_writer.h"
#include "support/skip.h"

struct capture {
	FILE *out;
	char *text;
	size_t size;
};

static FILE *begin_capture(struct capture *capture)
{
	capture->out = open_memstream(&capture->text, &capture->size);
	assert_non_null(capture->out);
	return capture->out;
}

static void expect_captured(struct capture *capture, const char *expected)
{
	assert_int_equal(fclose(capture->out), 0);
	assert_string_equal(capture->text, expected);
	free(capture->text);
}

static void test_json_strings_are_always_utf8(void **state)
{
	static const char *const cases[][2] = {
		{ "a\"b\\c", "\"a\\\"b\\\\c\"" },
		{ "\n\x1b\x7f\xc2\x9b", "\"\\u000a\\u001b\\u007f\\u009b\"" },
		{ "é€😀", "\"é€😀\"" },
		{ "\xff", "\"\\ufffd\"" },
		{ "\xe2\x82", "\"\\ufffd\\ufffd\"" },			    /* cut short */
		{ "\xc0\xaf", "\"\\ufffd\\ufffd\"" },			    /* overlong */
		{ "\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\"" },	    /* a surrogate */
		{ "\xf4\x90\x80\x80", "\"\\ufffd\\ufffd\\ufffd\\ufffd\"" }, /* past U+10FFFF */
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		struct capture capture;
		struct json json = { .out = begin_capture(&capture) };

		json_string(&json, NULL, cases[i][0]);
		expect_captured(&capture, cases[i][1]);
	}
}

static void test_json_numbers(void **state)
{
	struct capture capture;
	struct json json = { .out = begin_capture(&capture) };

	json_uint(&json, NULL, UINT64_MAX);
	json_real(&json, NULL, 1);
	json_real(&json, NULL, 0.25);
	json_real(&json, NULL, 1e-20);
	json_real(&json, NULL, NAN);
	json_real(&json, NULL, INFINITY);
	expect_captured(&capture, "18446744073709551615, 1.0, 0.25, 1e-20, null, null");
}

static void test_text_remarks(void **state)
{
	struct result_share shares[] = {
		{ "little", { QUANTITY_WHOLE, .whole = 1000 } },
		{ "big", { QUANTITY_WHOLE, .whole = 3000 } },
	};
	struct result_row rows[] = {
		{ "cycles", .value = { QUANTITY_WHOLE, .whole = 4000 }, .shares = shares,
		  .nr_shares = 2, .where.cpu = -1 },
		{ "energy", "Joules", .value = { QUANTITY_REAL, .real = 1.5 }, .where.cpu = -1 },
		{ "r1", .count.status = PMU_STATUS_UNAVAILABLE, .detail = "why", .where.cpu = -1 },
		{ "\x1b[2J", .value = { QUANTITY_WHOLE, .whole = 7 }, .where.cpu = 12 },
	};
	struct result result = { .rows = rows, .nr_rows = 4 };
	struct capture capture;

	format_text.print(begin_capture(&capture), &result, &(struct style){ 0 });
	expect_captured(&capture, "4000 cycles # little: 1000, big: 3000\n"
				  " 1.5 energy # Joules\n"
				  "   - r1     # unavailable: why\n"
				  "CPU12      7 \\x1b[2J\n");
}

static void test_text_metrics(void **state)
{
	struct result_metric metrics[] = {
		{ "ipc", .value = { QUANTITY_REAL, .real = 1.25 }, .cpu = 3 },
		{ "rate", .unit = "%", .value = { QUANTITY_REAL, .real = 0.000123 },
		  .status = PMU_STATUS_ESTIMATED, .detail = "why", .cpu = -1 },
		{ "huge", .value = { QUANTITY_REAL, .real = -1e300 }, .cpu = -1 },
		{ "none", .value = { QUANTITY_REAL, .real = NAN }, .cpu = -1 },
	};
	struct result result = { .metrics = metrics, .nr_metrics = 4, .note = "one\ntwo" };
	struct capture capture;

	format_text.print(begin_capture(&capture), &result, &(struct style){ 0 });
	expect_captured(&capture, "# CPU3    ipc = 1.250\n"
				  "# rate = 0.000123 %, estimated: why\n"
				  "# huge = -1e+300\n"
				  "# none = -\n"
				  "# one\n"
				  "# two\n");
}

static void test_a_plan_admits_a_search_cut_short(void **state)
{
	struct plan_seat seat = { "core", { "pmc1" } };
	struct plan_event events[] = { { "a", &seat, 1, .set = 1 }, { "b", &seat, 1, .set = 0 } };
	struct plan plan = { .events = events, .nr_events = 2, .nr_sets = 2, .conflict = "why" };
	struct capture capture;

	format_text.print_plan(begin_capture(&capture), &plan);
	expect_captured(&capture, "set0 pmc1   b\n"
				  "set1 pmc1   a\n"
				  "# 2 sets: why\n"
				  "# fewer sets may do: the search for them was cut short\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_json_strings_are_always_utf8),
		cmocka_unit_test(test_json_numbers),
		cmocka_unit_test(test_text_remarks),
		cmocka_unit_test(test_text_metrics),
		cmocka_unit_test(test_a_plan_admits_a_search_cut_short),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
