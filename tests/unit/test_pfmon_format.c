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
#include "format/number.h"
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
		{ "ipc", .value = { QUANTITY_REAL, .real = 1.25 }, .where.cpu = 3 },
		{ "rate", .unit = "%", .value = { QUANTITY_REAL, .real = 0.000123 },
		  .status = PMU_STATUS_ESTIMATED, .detail = "why", .where.cpu = -1 },
		{ "huge", .value = { QUANTITY_REAL, .real = -1e300 }, .where.cpu = -1 },
		{ "none", .value = { QUANTITY_REAL, .real = NAN }, .where.cpu = -1 },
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

static void test_number_styles(void **state)
{
	static const struct {
		struct quantity quantity;
		const char *us, *eu, *hex;
	} cases[] = {
		{ { QUANTITY_NONE }, "-", "-", "-" },
		{ { QUANTITY_WHOLE, .whole = 0 }, "0", "0", "0x0" },
		{ { QUANTITY_WHOLE, .whole = 999 }, "999", "999", "0x3e7" },
		{ { QUANTITY_WHOLE, .whole = 1024 }, "1,024", "1.024", "0x400" },
		{ { QUANTITY_WHOLE, .whole = UINT64_MAX },
		  "18,446,744,073,709,551,615",
		  "18.446.744.073.709.551.615",
		  "0xffffffffffffffff" },
		{ { QUANTITY_REAL, .real = -123456.5 }, "-123,456.5", "-123.456,5", "-123456.5" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		assert_string_equal(number_spell(cases[i].quantity, NUMBERS_US).text, cases[i].us);
		assert_string_equal(number_spell(cases[i].quantity, NUMBERS_EU).text, cases[i].eu);
		assert_string_equal(number_spell(cases[i].quantity, NUMBERS_HEX).text,
				    cases[i].hex);
	}
}

static void test_text_places_and_spread(void **state)
{
	struct quantity values[] = { { QUANTITY_WHOLE, .whole = 9 },
				     { QUANTITY_WHOLE, .whole = 11 } };
	struct result_row rows[] = {
		{ "a", .value = values[0],
		  .where = { .cpu = -1,
			     .pid = 5,
			     .tid = 6,
			     .ppid = 4,
			     .exec_number = 1,
			     .command = "x\ny" } },
		{ "b", .value = values[0], .where = { .cpu = -1, .cgroup = "/web" } },
		{ "c", .value = { QUANTITY_WHOLE, .whole = 10 }, .where.cpu = -1,
		  .runs = { values, 2, 0.1 } },
	};
	struct result result = { .rows = rows, .nr_rows = 3 };
	struct capture capture;

	format_text.print(begin_capture(&capture), &result, &(struct style){ 0 });
	expect_captured(&capture, " 9 a # x\\x0ay (5,6,4), exec: 1\n"
				  " 9 b # cgroup: /web\n"
				  "10 c # +- 10.00% over 2 runs\n");
}

static void test_csv_keeps_text_as_text(void **state)
{
	static char *const cases[][2] = {
		{ "pmu/a=1,b=2/", "\"pmu/a=1,b=2/\"" },
		{ "a\"b", "\"a\"\"b\"" },
		{ "a\nb", "\"a\nb\"" },
		{ "=1+1", "'=1+1" },
		{ " +1", "' +1" },
		{ "-bash", "'-bash" },
		{ "@a,b", "\"'@a,b\"" },
		{ "\té😀\xff", "\\x09é😀\\xff" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		struct result_row row = { cases[i][0], .value = { QUANTITY_REAL, .real = -1.5 },
					  .where = place_everywhere };
		struct result result = { .rows = &row, .nr_rows = 1 };
		struct capture capture;
		char expected[128];

		snprintf(expected, sizeof(expected), "%s,-1.5,,0,,exact,,,0,0,0,,,,,,,,,\n",
			 cases[i][1]);
		format_csv.print(begin_capture(&capture), &result,
				 &(struct style){ .continues = true });
		expect_captured(&capture, expected);
	}
}

static void test_csv_has_metrics_only_on_request(void **state)
{
	struct result_metric metric = { "ipc", .value = { QUANTITY_REAL, .real = 1.25 },
					.where = place_everywhere };
	struct count_config config = { 0 };
	struct result result = { &config, .metrics = &metric, .nr_metrics = 1 };
	const struct style style = { .continues = true };
	struct capture capture;

	format_csv.print(begin_capture(&capture), &result, &style);
	expect_captured(&capture, "");
	config.metrics = "ipc";
	format_csv.print(begin_capture(&capture), &result, &style);
	expect_captured(&capture, "ipc,1.25,,,,exact,,,,,,,,,,,,,,\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_json_strings_are_always_utf8),
		cmocka_unit_test(test_json_numbers),
		cmocka_unit_test(test_text_remarks),
		cmocka_unit_test(test_text_metrics),
		cmocka_unit_test(test_a_plan_admits_a_search_cut_short),
		cmocka_unit_test(test_number_styles),
		cmocka_unit_test(test_text_places_and_spread),
		cmocka_unit_test(test_csv_keeps_text_as_text),
		cmocka_unit_test(test_csv_has_metrics_only_on_request),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
