// SPDX-License-Identifier: MIT
/* The events that the kernel lists for each PMU, which need no table of ours. */
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "event/source.h"

/* The value of a term that the user has to give. */
#define OPEN_VALUE "=?"

/* The kernel's names are in lower case, whatever the locale makes of an 'I'. */
static bool event_file(char *file, const char *name)
{
	snprintf(file, PATH_MAX, "events/%s", name);
	for (; *file; file++)
		if (*file >= 'A' && *file <= 'Z')
			*file += 'a' - 'A';
	return *name && !strpbrk(name, "./");
}

bool pmui_sysfs_has_name(const struct pmui_core_type *type, const char *name)
{
	char file[PATH_MAX];

	return event_file(file, name) && pmui_files_has(type, file);
}

/* @suffix picks the event's own file, or one such as "NAME.scale". */
static int read_file(const struct pmui_core_type *type, const char *name, const char *suffix,
		     char *text, size_t size)
{
	char file[PATH_MAX];
	int err;

	if (!event_file(file, name))
		return PMUI_NOT_MINE;
	snprintf(file + strlen(file), sizeof(file) - strlen(file), "%s", suffix);
	err = pmui_files_read(type, file, text, size);
	if (err == -ENOENT)
		return PMUI_NOT_MINE;
	return err ? pmui_fail_system(err, "read an event from sysfs") : 0;
}

int pmui_sysfs_lookup(const struct pmui_core_type *type, const char *name, uint64_t *config)
{
	char terms[256], *rest = terms, *term;
	int err = read_file(type, name, "", terms, sizeof(terms));

	while (!err && (term = strtok_r(NULL, ", ", &rest)))
		if (!strstr(term, OPEN_VALUE))
			err = pmui_format_apply(type, term, config);
	return err;
}

static bool is_given(const char *given, const char *term, size_t len)
{
	for (; *given; given += strcspn(given, ", \t"), given += strspn(given, ", \t"))
		if (!strncmp(given, term, len + 1))
			return true;
	return false;
}

int pmui_sysfs_check_parameters(const struct pmui_core_type *type, const char *name,
				const char *given)
{
	char terms[256], *rest = terms, *term;
	int err = read_file(type, name, "", terms, sizeof(terms));

	while (!err && (term = strtok_r(NULL, ", ", &rest))) {
		int len = (int)strcspn(term, "=");

		if (strstr(term, OPEN_VALUE) && !is_given(given, term, len))
			err = pmui_fail(-EINVAL,
					"'%s' needs a value for '%.*s'; write %s/%s,%.*s=N/", name,
					len, term, type->name, name, len, term);
	}
	return err;
}

/* The program's locale may have a decimal comma. */
static int parse_scale(const char *text, const char *name, double *scale)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	double value;
	char *end;

	if (!plain)
		return pmui_fail_memory();
	value = strtod_l(text, &end, plain);
	freelocale(plain);
	if (*end || !isfinite(value) || value <= 0)
		return pmui_fail(-EINVAL,
				 "sysfs gives '%s' the scale '%s', which is not a number "
				 "above 0",
				 name, text);
	*scale = value;
	return 0;
}

int pmui_sysfs_describe(struct pmui_event *event, const struct pmui_core_type *type,
			const char *name, struct pmui_topology *topology)
{
	char text[128];
	int err = read_file(type, name, ".scale", text, sizeof(text));

	if (!err)
		err = parse_scale(text, name, &event->info.scale);
	if (err >= 0)
		err = read_file(type, name, ".unit", text, sizeof(text));
	if (err || !*text)
		return err < 0 ? err : 0;
	event->info.unit = pmui_topology_keep(topology, text, strlen(text));
	return event->info.unit ? 0 : pmui_fail_memory();
}

struct number_search {
	const struct pmui_core_type *type;
	uint64_t number;
	char name[NAME_MAX + 1];
};

static int match_number(const char *name, void *data)
{
	struct number_search *search = data;
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };

	snprintf(search->name, sizeof(search->name), "%s", name);
	return !pmui_sysfs_lookup(search->type, name, config) && config[0] == search->number;
}

bool pmui_sysfs_has_number(const struct pmui_core_type *type, uint64_t number)
{
	struct number_search search = { .type = type, .number = number };

	return pmui_files_walk_events(type, match_number, &search) > 0;
}

int pmui_sysfs_describe_number(struct pmui_event *event, const struct pmui_core_type *type,
			       uint64_t number, struct pmui_topology *topology)
{
	struct number_search search = { .type = type, .number = number };
	int ret = pmui_files_walk_events(type, match_number, &search);

	return ret > 0 ? pmui_sysfs_describe(event, type, search.name, topology) : ret;
}

static int sysfs_resolve(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	int err = pmui_topology_load(topology);

	if (err)
		return err;
	for (size_t type = 0; type < topology->nr_types; type++) {
		uint64_t config[PMUI_NR_CONFIGS] = { 0 };

		err = pmui_sysfs_lookup(&topology->types[type], name, config);
		if (err == PMUI_NOT_MINE)
			continue;
		if (!err)
			err = pmui_sysfs_check_parameters(&topology->types[type], name, "");
		if (!err)
			err = pmui_sysfs_describe(event, &topology->types[type], name, topology);
		if (err)
			return err;
		event->traits |= PMUI_TRAIT_HARDWARE;
		if (!event->info.source)
			event->info.source = topology->types[type].name;
		pmui_raw_encode(event, topology, type, config);
	}
	return event->info.source ? 0 : PMUI_NOT_MINE;
}

struct walk {
	const struct pmui_topology *topology;
	const struct pmui_name_visitor *visitor;
	size_t type;
};

static int visit_if_new(const char *name, void *data)
{
	const struct walk *walk = data;

	if (pmui_generic_has(name))
		return 0;
	for (size_t type = 0; type < walk->type; type++)
		if (pmui_sysfs_has_name(&walk->topology->types[type], name))
			return 0;
	return walk->visitor->visit(name, walk->visitor->data);
}

static int sysfs_walk(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor)
{
	struct walk walk = { topology, visitor, 0 };
	int ret = 0;

	for (; !ret && walk.type < topology->nr_types; walk.type++)
		ret = pmui_files_walk_events(&topology->types[walk.type], visit_if_new, &walk);
	return ret;
}

const struct pmui_source pmui_sysfs_source = {
	.resolve = sysfs_resolve,
	.walk = sysfs_walk,
};
