/* SPDX-License-Identifier: MIT */
/* C and C++ names, in the shorter forms that people type. */
#ifndef PFMON_SELECT_NAME_H
#define PFMON_SELECT_NAME_H

#include <stdbool.h>

struct name {
	char *symbol;	 /* without a version, or a clone's suffix */
	char *signature; /* ns::List<int>::add(int) const */
	char *qualified; /* ns::List<int>::add */
	char *plain;	 /* ns::List::add */
};

void name_of_function(struct name *name, const char *symbol);
void name_of_class(struct name *name, const char *class_name);
void name_clear(struct name *name);

/* @glob may leave out outer scopes, unless it starts with "::". */
bool name_matches(const struct name *name, const char *glob);

bool name_is_scoped(const struct name *name);
bool name_is_constructor_or_destructor(const struct name *name);

/* Whether the word "operator" starts at @at, after which brackets need not be in pairs. */
bool name_has_operator_at(const char *text, const char *at);

/* 1 if @c opens a bracket of any kind, -1 if it closes one, or else 0. */
int name_nesting_of(char c);

#endif /* PFMON_SELECT_NAME_H */
