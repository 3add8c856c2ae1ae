// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "format/json_writer.h"

static void put_string(FILE *out, const char *text)
{
	fputc('"', out);
	while (*text) {
		struct utf8_char c = utf8_decode(text);

		if (c.code == UTF8_INVALID)
			fputs("\\ufffd", out);
		else if (utf8_is_control(c.code))
			fprintf(out, "\\u%04" PRIx32, c.code);
		else if (c.code == '"' || c.code == '\\')
			fprintf(out, "\\%c", *text);
		else
			fwrite(text, 1, c.length, out);
		text += c.length;
	}
	fputc('"', out);
}

static void begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		fputs(", ", json->out);
	json->needs_comma = true;
	if (key) {
		put_string(json->out, key);
		fputs(": ", json->out);
	}
}

void json_open(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	fputc(bracket, json->out);
	json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
	fputc(bracket, json->out);
	json->needs_comma = true;
}

void json_null(struct json *json, const char *key)
{
	begin_value(json, key);
	fputs("null", json->out);
}

void json_bool(struct json *json, const char *key, bool value)
{
	begin_value(json, key);
	fputs(value ? "true" : "false", json->out);
}

void json_int(struct json *json, const char *key, int64_t value)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, value);
}

void json_uint(struct json *json, const char *key, uint64_t value)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRIu64, value);
}

void json_string(struct json *json, const char *key, const char *text)
{
	begin_value(json, key);
	if (text)
		put_string(json->out, text);
	else
		fputs("null", json->out);
}

void json_real(struct json *json, const char *key, double value)
{
	char text[32];

	/* pfmon never calls setlocale(), so the decimal mark is a point. */
	snprintf(text, sizeof(text), "%.15g", value);
	begin_value(json, key);
	if (isfinite(value))
		fprintf(json->out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
	else
		fputs("null", json->out);
}
