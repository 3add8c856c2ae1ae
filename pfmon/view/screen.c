// SPDX-License-Identifier: MIT
#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>

#include <glib.h>

#include "view/screen.h"

#define EIGHTHS 8

/* pfmon itself stays in the C locale. */
static bool user_reads_utf8(void)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	bool is_utf8;

	if (!locale)
		return false;
	is_utf8 = g_str_equal(nl_langinfo_l(CODESET, locale), "UTF-8");
	freelocale(locale);
	return is_utf8;
}

struct screen screen_of(FILE *stream)
{
	struct winsize size;

	if (ioctl(fileno(stream), TIOCGWINSZ, &size))
		return (struct screen){ 0 };
	return (struct screen){ size.ws_col, user_reads_utf8() };
}

char *screen_bar(const struct screen *screen, double fraction, size_t width)
{
	static const char *const ends[EIGHTHS] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	size_t length = MAX((size_t)(fraction * (double)(width * EIGHTHS)), 1);
	GString *bar;

	if (!screen->has_blocks)
		return length < EIGHTHS / 2 ? g_strdup(".") :
					      g_strnfill((length + EIGHTHS / 2) / EIGHTHS, '#');
	bar = g_string_new(NULL);
	for (; length >= EIGHTHS; length -= EIGHTHS)
		g_string_append(bar, "█");
	return g_string_free(g_string_append(bar, ends[length]), false);
}

const char *screen_shade(const struct screen *screen, unsigned int level)
{
	static const char *const shades[][SCREEN_NR_SHADES + 1] = {
		{ " ", ".", ":", "-", "=", "+", "*", "#", "@" },
		{ " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	};

	return shades[screen->has_blocks][level];
}
