// SPDX-License-Identifier: MIT
/* Machines: host */
#include <math.h>
#include <stdio.h>

#include "metric/formula.h"
#include "metric/group.h"
#include "support/failure.h"

static struct pmui_metrics metrics;

static int release(void **state)
{
	pmui_metrics_release(&metrics);
	return 0;
}

static int parse(const char *formula)
{
	char text[2 * PMUI_MAX_LINE];
	const struct pmui_group group = { "own", "own.metrics", text };

	snprintf(text, sizeof(text), "m = %s", formula);
	pmui_metrics_release(&metrics);
	return pmui_group_add(&metrics, &group, NULL);
}

/* The events are worth 24, 4 and 2, in order of appearance. */
static void assert_value(const char *formula, double expected)
{
	double value;

	assert_ok(parse(formula));
	assert_true(pmui_metric_evaluate(metrics.all, (double[]){ 24, 4, 2 }, &value));
	if (value != expected || !signbit(value) != !signbit(expected))
		fail_msg("%s is %g, not %g", formula, value, expected);
}

static void assert_undefined(const char *formula)
{
	double value = 1;

	assert_ok(parse(formula));
	assert_false(pmui_metric_evaluate(metrics.all, (double[]){ 24, 0 }, &value));
	assert_true(value == 0);
}

static void assert_inputs(const char *formula, const char *expected)
{
	char names[PMUI_MAX_LINE];
	int len = 0;

	assert_ok(parse(formula));
	for (size_t i = 0; i < metrics.all->nr_inputs; i++)
		len += snprintf(names + len, sizeof(names) - len, " %s", metrics.all->inputs[i]);
	assert_string_equal(names + 1, expected);
}

static void arithmetic_follows_the_usual_rules(void **state)
{
	assert_value("a + b * c", 32);
	assert_value("(a + b) * c", 56);
	assert_value("a - b - c", 18);
	assert_value("a / b / c", 3);
	assert_value("a/b/c", 3);
	assert_value("a/b/2", 3);
	assert_value("a/b/(c)", 3);
	assert_value("a / -b * c", -12);
	assert_value("1-a/b", -5);
	assert_value("a-(b)", 20);
	assert_value("1.5e2*a + .5 + 010", 3610.5);
	assert_value("a / (A + b + a - 4)", 0.5);
	assert_value("-a * 0", 0);
}

static void no_step_may_leave_the_finite_numbers(void **state)
{
	assert_undefined("a / zero");
	assert_undefined("0 * a / zero");
	assert_undefined("1 / (a / zero)");
	assert_undefined("1e308 * a");
	assert_undefined("1 / (1e308 * a)");
}

static void events_are_spelt_as_in_a_list(void **state)
{
	assert_inputs("branch-misses/branches", "branch-misses branches");
	assert_inputs("a-b - c", "a-b c");
	assert_inputs("r00c0:u/cycles:k/CYCLES:K", "r00c0:u cycles:k");
	assert_inputs("skl::UOPS_ISSUED.ANY:c=1:i=1*2", "skl::UOPS_ISSUED.ANY:c=1:i=1");
	assert_inputs("cpu/event=0xc0,umask=1/u/cycles", "cpu/event=0xc0,umask=1/u cycles");
	assert_inputs("cycles/cpu/event=1/-a", "cycles cpu/event=1/ a");
	assert_inputs("cpu_atom/cycles/ / cpu_core/cycles/k", "cpu_atom/cycles/ cpu_core/cycles/k");
	assert_inputs("cpu/a//cpu/b/:u", "cpu/a/ cpu/b/:u");
	assert_inputs("a/b/khz", "a b khz");
	assert_inputs("\"cpu/a=1, b=2/\"/'4k-pages'", "cpu/a=1, b=2/ 4k-pages");
	assert_inputs("inf + nan", "inf nan");
}

static void a_fault_has_a_column_and_a_cause(void **state)
{
	assert_fails(parse(""), -EINVAL, "own.metrics:1:5: expected an event");
	assert_fails(parse("a / * b"), -EINVAL,
		     ":1:9: expected an event, a number or '(', not '*'");
	assert_fails(parse("a b"), -EINVAL, ":1:7: expected one of + - * /, not 'b'");
	assert_fails(parse("(a"), -EINVAL, "')', but the line ends");
	assert_fails(parse("a)"), -EINVAL, "not ')'");
	assert_fails(parse("1,5 * a"), -EINVAL, "decimal point");
	assert_fails(parse("a/1,5/b"), -EINVAL, "decimal point");
	assert_fails(parse("1.2.3 * a"), -EINVAL, "'1.2.3' is not a number");
	assert_fails(parse("4k-pages"), -EINVAL, "quote it");
	assert_fails(parse("1e999 * a"), -EINVAL, "out of range");
	assert_fails(parse("cpu/event=1"), -EINVAL, "stray '='");
	assert_fails(parse("'a"), -EINVAL, "never closed");
	assert_fails(parse("''"), -EINVAL, "between the quotes");
	assert_fails(parse("a \u2212 b"), -EINVAL, "non-ASCII");
	assert_fails(parse("1 + 2"), -EINVAL, "no event");
}

static void limits_are_exact(void **state)
{
	char text[PMUI_MAX_LINE];

	assert_value("((((((((((((((((a))))))))))))))))", 24);
	assert_fails(parse("(((((((((((((((((a)))))))))))))))))"), -EINVAL, "at most 16 deep");
	assert_ok(parse("a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+a"));
	assert_fails(parse("a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q"), -EINVAL, "at most 16 events");

	snprintf(text, sizeof(text), "a%0254d", 0);
	assert_inputs(text, text);
	snprintf(text, sizeof(text), "a%0255d", 0);
	assert_fails(parse(text), -EINVAL, "at most 255 characters");

	snprintf(text, sizeof(text), "%1020s", "a");
	assert_value(text, 24);
	snprintf(text, sizeof(text), "%1021s", "a");
	assert_fails(parse(text), -EINVAL, "at most 1024 bytes");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arithmetic_follows_the_usual_rules),
		cmocka_unit_test(no_step_may_leave_the_finite_numbers),
		cmocka_unit_test(events_are_spelt_as_in_a_list),
		cmocka_unit_test(a_fault_has_a_column_and_a_cause),
		cmocka_unit_test(limits_are_exact),
	};

	return cmocka_run_group_tests(tests, NULL, release);
}
