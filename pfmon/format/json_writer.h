/* SPDX-License-Identifier: MIT */
/* Writes JSON on one line.  Whatever it is given, the output is valid and is UTF-8. */
#ifndef PFMON_FORMAT_JSON_WRITER_H
#define PFMON_FORMAT_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
	FILE *out;
	bool needs_comma;
};

/* In all of these, @key is NULL outside an object. */

/* @bracket is that of an object or an array. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_int(struct json *json, const char *key, int64_t value);
void json_uint(struct json *json, const char *key, uint64_t value);

/* Null for NULL.  Bytes that are not UTF-8 become U+FFFD. */
void json_string(struct json *json, const char *key, const char *text);

/* Null unless it is finite. */
void json_real(struct json *json, const char *key, double value);

#endif /* PFMON_FORMAT_JSON_WRITER_H */
