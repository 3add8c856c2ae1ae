// SPDX-License-Identifier: MIT
/* Any argument of -f is refused at one of its columns, or evaluates with any values. */
#include <assert.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "fuzz/fuzzer.h"
#include "select/filter.h"

static const struct expr_value extremes[] = {
	{ .type = EXPR_UNKNOWN },
	{ EXPR_SIGNED, .i = INT64_MIN },
	{ EXPR_SIGNED, .i = -1, .text = "NONE" },
	{ EXPR_UNSIGNED, .u = 0 },
	{ EXPR_UNSIGNED, .u = UINT64_MAX },
	{ EXPR_FLOAT, .real = NAN },
	{ EXPR_DOUBLE, .real = 1e308 },
	{ EXPR_STRING, .text = NULL },
	{ EXPR_STRING, .text = "aero" },
};

static void evaluate(const struct expr *expr)
{
	size_t nr_names = expr_nr_names(expr);
	g_autofree struct expr_value *values = g_new(struct expr_value, nr_names);

	for (size_t round = 0; round < G_N_ELEMENTS(extremes); round++) {
		for (size_t i = 0; i < nr_names; i++)
			values[i] = extremes[(round + g_str_hash(expr_name(expr, i)->text)) %
					     G_N_ELEMENTS(extremes)];
		expr_holds(expr, values);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = input_text(data, size);
	struct call_filter filter;
	struct expr_error error;
	struct expr *expr;

	if (expr_parse(&expr, text, 0, &error))
		assert(*error.reason && error.column >= 1 && error.column <= strlen(text) + 1);
	expr_free(expr);

	if (!call_filter_parse(&filter, text)) {
		call_filter_is_for(&filter, "geo::Mesh<int>");
		evaluate(filter.expr);
		call_filter_clear(&filter);
	}
	return 0;
}
