/* SPDX-License-Identifier: MIT */
/* A typed value in the program: which fetches get it, and what their results mean. */
#ifndef PFMON_RECORD_CALLS_VALUE_H
#define PFMON_RECORD_CALLS_VALUE_H

#include <glib.h>

#include "debuginfo/signature/signature.h"
#include "record/calls/fetches.h"

#define VALUE_MAX_STRING 128 /* of a longer one, only so much is kept */

/* Plain data, which needs no freeing.  An index of a fetch is negative if there is none. */
struct value {
	const struct type *type; /* of a reference, that which it refers to */
	struct place place;
	int pieces[PLACE_MAX_PIECES];
	int contents; /* if the place is indirect */
	int text;     /* of a string */
	uint8_t bit_offset;
	uint8_t bit_size;
	bool is_reference;
};

/* These add to @list what the value needs. */
void value_of_parameter(struct value *value, const struct parameter *parameter,
			struct fetch_list *list);
/* @object is the fetch of the address from which @member's offset counts. */
void value_of_member(struct value *value, int object, const struct member *member,
		     struct fetch_list *list);

/* Adds only a fetch of a pointer or reference itself.  Returns its index, or -errno. */
int value_pointer(const struct parameter *parameter, struct fetch_list *list);

enum scalar_kind {
	SCALAR_NONE, /* it is a struct, is optimised out, or could not be read */
	SCALAR_SIGNED,
	SCALAR_UNSIGNED, /* also a pointer, unless to a string that could be read */
	SCALAR_REAL,
	SCALAR_STRING, /* char *, char[] or std::string */
};

struct scalar {
	enum scalar_kind kind;
	uint64_t integer; /* sign-extended */
	double real;
	char text[VALUE_MAX_STRING + 1]; /* raw bytes */
};

void value_read(const struct value *value, const struct fetched *fetched, struct scalar *scalar);

/* Appends it to @text, with no address.  Returns that of a pointer or a reference, or 0. */
uint64_t value_format(const struct value *value, const struct fetched *fetched, GString *text);

#endif /* PFMON_RECORD_CALLS_VALUE_H */
