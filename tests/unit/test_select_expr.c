// SPDX-License-Identifier: MIT
/* Machines: host */
#include <glib.h>
#include <math.h>

#include "select/filter.h"
#include "support/failure.h"

static const struct {
	const char *path;
	struct expr_value value;
} known[] = {
	{ "n", { EXPR_SIGNED, .i = 6 } },
	{ "minus", { EXPR_SIGNED, .i = -1 } },
	{ "huge", { EXPR_UNSIGNED, .u = UINT64_MAX } },
	{ "letter", { EXPR_SIGNED, .i = 'a' } },
	{ "tenth", { EXPR_FLOAT, .real = 0.1F } },
	{ "x", { EXPR_DOUBLE, .real = 2.5 } },
	{ "nan", { EXPR_DOUBLE, .real = NAN } },
	{ "this name", { EXPR_STRING, .text = "aero.wing" } },
	{ "p next size", { EXPR_UNSIGNED, .u = 3 } },
	{ "none", { EXPR_STRING, .text = NULL } },
	{ "colour", { EXPR_SIGNED, .i = 2, .text = "BLUE" } },
	{ "Colour::BLUE", { EXPR_SIGNED, .i = 2 } },
};

static bool holds(const char *text)
{
	struct expr_value values[8] = { 0 };
	struct expr_error error;
	struct expr *expr;
	bool result;

	if (expr_parse(&expr, text, 0, &error))
		fail_msg("%s: column %u: %s", text, error.column, error.reason);
	for (size_t i = 0; i < expr_nr_names(expr); i++) {
		g_autofree char *path = g_strjoinv(" ", expr_name(expr, i)->parts);

		for (size_t j = 0; j < G_N_ELEMENTS(known); j++)
			if (!strcmp(path, known[j].path))
				values[i] = known[j].value;
	}
	result = expr_holds(expr, values);
	expr_free(expr);
	return result;
}

static void assert_verdicts(const char *text, bool itself, bool opposite)
{
	g_autofree char *negated = g_strdup_printf("!(%s)", text);

	if (holds(text) != itself || holds(negated) != opposite)
		fail_msg("%s gives %d, and its opposite %d", text, holds(text), holds(negated));
}

#define assert_holds(text)	   assert_verdicts(text, true, false)
#define assert_does_not_hold(text) assert_verdicts(text, false, true)
#define assert_unknown(text)	   assert_verdicts(text, false, false)

static void assert_error(const char *text, unsigned int column, const char *words)
{
	struct expr_error error;
	struct expr *expr;

	assert_int_equal(expr_parse(&expr, text, 0, &error), -EINVAL);
	assert_null(expr);
	assert_contains(error.reason, words);
	assert_int_equal(error.column, column);
}

static void operators_bind_as_they_seem_to(void **state)
{
	assert_holds("1 + 2 * 3 == 7 && (1 + 2) * 3 == 9");
	assert_holds("n - 2 - 1 == 3 && n / 2 / 3 == 1 && n % 4 == 2");
	assert_holds("n & 4 == 4");
	assert_holds("1 | 6 ^ 3 & 1 == 7");
	assert_holds("1 << 2 + 1 == 8 && n >> 1 == 3");
	assert_holds("true || false && false");
	assert_holds("not n == 5 and n != 5 or false");
	assert_does_not_hold("!n == 5");
	assert_holds("-n < - -n && n & ~2 == 4 && ~huge == 0");
	assert_holds("n <= 6 && n >= 6 && !(n < 6) && !(n > 6)");
}

static void numbers_are_written_as_in_c(void **state)
{
	assert_holds("0x1F == 31 && 0644 == 420 && 10UL == 10 && 0xe+1 == 15");
	assert_holds("x == 2.5 && x == 25e-1 && x == 2.5f && x > .5 && 1. == 1");
	assert_holds("letter == 'a' && '\\n' == 10 && '\\0' == 0");
}

static void integers_never_wrap(void **state)
{
	assert_holds("minus < huge && minus != huge && huge == 0xffffffffffffffff");
	assert_holds("p.next.size - 4 == -1");
	assert_does_not_hold("huge - 1 == huge");
	assert_holds("-9223372036854775808 / -1 > 0");
	assert_unknown("huge + 1");
	assert_unknown("huge * huge");
	assert_unknown("1 << 64");
}

static void reals_compare_at_their_precision(void **state)
{
	assert_holds("tenth == 0.1 && -tenth == -0.1");
	assert_holds("x * 2 == 5 && n / 4. == 1.5 && n / 4 == 1");
	assert_holds("nan != nan");
	assert_does_not_hold("nan < 1 || nan >= 1");
}

static void strings_compare_and_match(void **state)
{
	assert_holds("this->name == \"aero.wing\" && self.name == 'aero.wing'");
	assert_holds("this.name ~ 'aero*' && this.name !~ 'wing*' && this.name ~ '*'");
	assert_holds("this.name < 'b' && this.name && this.name != NULL");
	assert_holds("'a*' ~ 'a\\*' && 'ab' !~ 'a\\*' && \"\\\"\" == '\"'");
	assert_holds("none == nullptr && none != 'text' && !none && none !~ '*'");
	assert_holds("colour == 2 && colour == 'BLUE' && colour == Colour::BLUE && colour ~ 'B*'");
}

static void what_is_unknown_decides_nothing(void **state)
{
	assert_unknown("gone == 1");
	assert_unknown("gone != 1");
	assert_unknown("gone && true");
	assert_unknown("gone || false");
	assert_holds("gone || true");
	assert_does_not_hold("gone && false");
	assert_unknown("n / 0");
	assert_unknown("n % 0");
	assert_unknown("this.name + 1");
	assert_unknown("this.name == 3");
}

static void each_name_is_listed_once(void **state)
{
	struct expr_error error;
	struct expr *expr;

	assert_int_equal(expr_parse(&expr, "A:n < p->x && p.x < n", 2, &error), 0);
	assert_int_equal(expr_nr_names(expr), 2);
	assert_string_equal(expr_name(expr, 1)->text, "p->x");
	assert_int_equal(expr_name(expr, 1)->column, 7);
	expr_free(expr);
}

static void errors_have_a_column(void **state)
{
	assert_error("", 1, "is missing");
	assert_error("n >", 4, "is missing");
	assert_error("n > > 3", 5, "is missing");
	assert_error("n = 3", 3, "write ==");
	assert_error("n 3", 3, "operator");
	assert_error("n && (x > 1", 6, "never closed");
	assert_error("n)", 2, "closes nothing");
	assert_error("n == 'abc\\", 6, "no closing '");
	assert_error("1 < n < 9", 7, "do not chain");
	assert_error("p->", 4, "member");
	assert_error("v.size() > 1", 7, "cannot call");
	assert_error("v[0]", 2, "index");
	assert_error("n > 10k", 5, "no number");
	assert_error("n > 09", 5, "no number");
	assert_error("n > 18446744073709551616", 5, "too large");
	assert_error("n > 1e999", 5, "too large");
	assert_error("'größe' == “a”", 12, "plain quotes");
}

static char *nest(const char *opening, const char *closing, int depth)
{
	GString *text = g_string_new("1");

	for (int i = 0; i < depth; i++)
		g_string_append(g_string_prepend(text, opening), closing);
	return g_string_free(text, FALSE);
}

static void nesting_has_a_limit_and_length_has_none(void **state)
{
	g_autofree char *fullest = nest("1 || 1 && 1 == 1 | 1 ^ 1 & 1 << 1 + 1 * (", ")",
					EXPR_MAX_NESTING);
	g_autofree char *parentheses = nest("(", ")", EXPR_MAX_NESTING + 1);
	g_autofree char *prefixes = nest("!", "", 10000);
	g_autofree char *sum = nest("", " + 1", 100000);

	assert_true(holds(fullest));
	assert_true(holds(sum));
	assert_error(parentheses, 33, "at most 32 deep");
	assert_error(prefixes, 33, "at most 32 deep");
}

static void a_filter_names_a_class(void **state)
{
	struct call_filter filter;

	assert_int_equal(
		call_filter_parse(&filter, " geo::Mesh : kind == Kind::A || name == 'a:b'"), 0);
	assert_true(call_filter_is_for(&filter, "geo::Mesh"));
	assert_true(call_filter_is_for(&filter, "app::geo::Mesh<std::pair<int, int> >"));
	assert_false(call_filter_is_for(&filter, "Mesh"));
	assert_false(call_filter_is_for(&filter, "List<geo::Mesh>"));
	assert_false(call_filter_is_for(&filter, NULL));
	call_filter_clear(&filter);

	assert_int_equal(call_filter_parse(&filter, "*:n"), 0);
	assert_true(call_filter_is_for(&filter, "Mesh") && call_filter_is_for(&filter, NULL));
	call_filter_clear(&filter);

	assert_int_equal(call_filter_parse(&filter, "name == 'a:b'"), -EINVAL);
	assert_int_equal(call_filter_parse(&filter, ":n"), -EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_bind_as_they_seem_to),
		cmocka_unit_test(numbers_are_written_as_in_c),
		cmocka_unit_test(integers_never_wrap),
		cmocka_unit_test(reals_compare_at_their_precision),
		cmocka_unit_test(strings_compare_and_match),
		cmocka_unit_test(what_is_unknown_decides_nothing),
		cmocka_unit_test(each_name_is_listed_once),
		cmocka_unit_test(errors_have_a_column),
		cmocka_unit_test(nesting_has_a_limit_and_length_has_none),
		cmocka_unit_test(a_filter_names_a_class),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
