// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "format/number.h"

static struct number punctuate(struct number plain, enum number_style style)
{
	const char *from = plain.text;
	struct number number = { "" };
	char *to = number.text;

	if (style != NUMBERS_US && style != NUMBERS_EU)
		return plain;
	if (*from == '-')
		*to++ = *from++;
	for (size_t digits = strspn(from, "0123456789"); digits--;) {
		*to++ = *from++;
		if (digits && digits % 3 == 0)
			*to++ = style == NUMBERS_US ? ',' : '.';
	}
	memcpy(to, from, strlen(from) + 1);
	if (*to == '.' && style == NUMBERS_EU)
		*to = ',';
	return number;
}

struct number number_spell(struct quantity quantity, enum number_style style)
{
	struct number number = { "-" };

	if (quantity.kind == QUANTITY_WHOLE)
		snprintf(number.text, sizeof(number.text),
			 style == NUMBERS_HEX ? "0x%" PRIx64 : "%" PRIu64, quantity.whole);
	else if (quantity.kind == QUANTITY_REAL && isfinite(quantity.real))
		snprintf(number.text, sizeof(number.text), "%.9g", quantity.real);
	return punctuate(number, style);
}

struct number number_spell_ratio(struct quantity quantity, enum number_style style)
{
	double size = fabs(quantity.real);
	struct number number = { "-" };

	if (quantity.kind == QUANTITY_REAL && isfinite(size))
		snprintf(number.text, sizeof(number.text),
			 size == 0 || (size >= 0.1 && size < 1e15) ? "%.3f" : "%.3g",
			 quantity.real);
	return punctuate(number, style);
}

struct number number_spell_time(uint64_t ns)
{
	static const char *const units[] = { "us", "ms", "s " };
	double time = (double)ns / 1000;
	struct number number;
	size_t unit = 0;

	for (; time >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		time /= 1000;
	snprintf(number.text, sizeof(number.text), "%.3f %s", time, units[unit]);
	return number;
}
