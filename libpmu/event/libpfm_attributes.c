// SPDX-License-Identifier: MIT
/* What follows the event in one of libpfm4's names: its unit masks and modifiers. */
#include <string.h>

#include "base/error.h"
#include "event/libpfm_library.h"

#define DELIMITERS ":."

/* libpfm4 4.13 writes past its array of 64, and an alias stands for up to 16. */
#define MAX_ATTRIBUTES 32

/* The attribute after the one, or the event, that @text begins with; or NULL. */
static const char *next(const char *text)
{
	text = strpbrk(text, DELIMITERS);
	return text ? text + 1 : NULL;
}

static const char *first(const char *typed)
{
	const char *prefix_end = strstr(typed, "::");

	return next(prefix_end ? prefix_end + 2 : typed);
}

static bool is_repeated(const char *attribute)
{
	size_t len = strcspn(attribute, DELIMITERS);

	for (const char *later = next(attribute); later; later = next(later))
		if (!strncasecmp(later, attribute, len) && strchr(DELIMITERS, later[len]))
			return true;
	return false;
}

bool pmui_libpfm_can_parse(const char *typed)
{
	size_t nr = 0;

	for (const char *attribute = first(typed); attribute; attribute = next(attribute))
		if (++nr > MAX_ATTRIBUTES || is_repeated(attribute))
			return false;
	return true;
}

/* What follows @modifier's name in @typed; or NULL. */
static const char *find_modifier(const char *typed, const char *modifier)
{
	size_t len = strlen(modifier);

	for (const char *attribute = first(typed); attribute; attribute = next(attribute))
		if (!strncasecmp(attribute, modifier, len) &&
		    strchr(DELIMITERS "=", attribute[len]))
			return attribute + len;
	return NULL;
}

static bool is_on(const char *typed, const char *modifier)
{
	const char *value = find_modifier(typed, modifier);

	return value && (*value != '=' || strchr("1yYtT", value[1]));
}

bool pmui_libpfm_names_levels(const char *typed)
{
	return find_modifier(typed, "u") || find_modifier(typed, "k");
}

/* AMD's "g" leaves no trace in @attr. */
static bool tells_guests_apart(const char *typed, const struct perf_event_attr *attr)
{
	return is_on(typed, "g") || ((attr->exclude_host || attr->exclude_guest) &&
				     (find_modifier(typed, "mg") || find_modifier(typed, "mh")));
}

int pmui_libpfm_check_filters(const char *typed, const struct perf_event_attr *attr,
			      uint32_t levels)
{
	if (tells_guests_apart(typed, attr))
		return pmui_fail(-EINVAL,
				 "'g', 'mg' or 'mh' in '%s' is not supported: a host and its "
				 "guests are counted together; drop it",
				 typed);
	if (is_on(typed, "h") && attr->exclude_kernel && !(levels & PMU_LEVEL_KERNEL))
		return pmui_fail(-EINVAL,
				 "modifier 'h' in '%s' is not supported: the hypervisor is counted "
				 "with the kernel; use ':k'",
				 typed);
	if (attr->exclude_user && attr->exclude_kernel && !levels)
		return pmui_fail(-EINVAL,
				 "'%s' counts at neither user nor kernel level; use ':u' or ':k'",
				 typed);
	return 0;
}

static const struct pmu_unit_mask *find_mask(const struct pmu_event *event, const char *attribute)
{
	size_t len = strcspn(attribute, DELIMITERS);

	for (size_t i = 0; i < event->nr_unit_masks; i++) {
		const struct pmu_unit_mask *mask = &event->unit_masks[i];

		if (!strncasecmp(mask->name, attribute, len) && !mask->name[len])
			return mask;
	}
	return NULL;
}

const struct pmu_unit_mask *pmui_libpfm_named_mask(const struct pmu_event *event, const char *typed)
{
	const struct pmu_unit_mask *found = NULL;

	for (const char *attribute = first(typed); attribute; attribute = next(attribute)) {
		const struct pmu_unit_mask *mask = find_mask(event, attribute);

		if (mask && found)
			return NULL;
		if (mask)
			found = mask;
	}
	return found;
}
