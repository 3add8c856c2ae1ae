// SPDX-License-Identifier: MIT
#include <string.h>

#include "record/instances/label.h"
#include "record/instances/path.h"

#define ELLIPSIS "..."

static const char *const member_names[] = { "name", "path", "pathname" };

struct candidate {
	struct value text;
	struct value length; /* of a std::string_view; otherwise it has no type */
};

struct label {
	size_t nr;
	struct candidate candidates[G_N_ELEMENTS(member_names)];
};

static bool is_string(const struct type *type)
{
	if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
		return type->target->kind == TYPE_CHAR;
	return type_is_string(type);
}

static bool has_string(const struct type *type, const char *name)
{
	const struct type *member = path_member_type(type, name);

	return member && is_string(member);
}

static bool bind(struct candidate *candidate, const struct type *type, int object, const char *name,
		 struct fetch_list *list)
{
	const struct type *member = path_member_type(type, name);
	const char *path[] = { name, NULL, NULL };

	if (!member)
		return false;
	if (member->kind == TYPE_REFERENCE)
		member = member->target;
	if (has_string(member, "_M_str")) { /* std::string_view */
		path[1] = "_M_len";
		path_from_object(&candidate->length, type, object, path, list);
		path[1] = "_M_str";
	} else if (has_string(member, "_M_pathname")) { /* std::filesystem::path */
		path[1] = "_M_pathname";
	} else if (!is_string(member)) {
		return false;
	}
	return path_from_object(&candidate->text, type, object, path, list);
}

struct label *label_new(const struct type *type, int object, struct fetch_list *list)
{
	struct label label = {};

	for (size_t i = 0; i < G_N_ELEMENTS(member_names); i++)
		label.nr += bind(&label.candidates[label.nr], type, object, member_names[i], list);
	return label.nr ? g_memdup2(&label, sizeof(label)) : NULL;
}

static void mark_as_cut(char *text)
{
	char *end = g_utf8_find_prev_char(text, text + VALUE_MAX_STRING - strlen(ELLIPSIS) + 1);

	memcpy(end ?: text, ELLIPSIS, sizeof(ELLIPSIS));
}

/* What has not been initialised yet is mostly pointers, which differ from run to run. */
static bool looks_like_text(const char *text)
{
	for (const char *at = text; *at; at++) {
		if (g_ascii_iscntrl(*at) && !g_ascii_isspace(*at) && *at != '\033')
			return false;
	}
	return *text && g_utf8_validate(text, -1, NULL);
}

static bool read_candidate(const struct candidate *candidate, const struct fetched *fetched,
			   struct scalar *scalar)
{
	uint64_t length = VALUE_MAX_STRING;

	if (candidate->length.type) {
		value_read(&candidate->length, fetched, scalar);
		length = scalar->kind == SCALAR_UNSIGNED ? MIN(scalar->integer, length) : 0;
	}
	value_read(&candidate->text, fetched, scalar);
	if (scalar->kind != SCALAR_STRING)
		return false;
	scalar->text[length] = '\0';
	if (strlen(scalar->text) == VALUE_MAX_STRING)
		mark_as_cut(scalar->text);
	return looks_like_text(scalar->text);
}

const char *label_read(const struct label *label, const struct fetched *fetched,
		       struct scalar *scalar)
{
	for (size_t i = 0; i < label->nr; i++) {
		if (read_candidate(&label->candidates[i], fetched, scalar))
			return scalar->text;
	}
	return "";
}
