// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "event/list.h"
#include "event/modifier.h"

/* p, P and S concern samples, and W and b how perf goes about it; none changes a count. */
#define LETTERS "ukUKhpPSWbGHIDe"

/* The same goes for these. */
static const char *const sampling_terms[] = { "period=", "freq=", "call-graph=", "metric-id=" };

static bool are_modifiers(const char *text)
{
	return *text && !text[strspn(text, LETTERS)];
}

/* In "mem:0x1000:W", that is the access. */
static bool is_access(const char *name, const char *mark)
{
	return pmui_name_is_breakpoint(name) && strchr(name + strlen("mem:"), ':') == mark &&
	       strchr(mark, 'W');
}

void pmui_modifiers_cut(char *name, char *letters)
{
	char *mark;

	*letters = '\0';
	while ((mark = strrchr(name, ':')) && are_modifiers(mark + 1) && !is_access(name, mark)) {
		letters = stpcpy(letters, mark + 1);
		*mark = '\0';
	}
	mark = strrchr(name, '/');
	if (mark && are_modifiers(mark + 1)) {
		stpcpy(letters, mark + 1);
		mark[1] = '\0';
	}
}

static int refuse(const struct pmui_event *event, char letter, const char *why)
{
	return pmui_fail(-EINVAL, "modifier '%c' in '%s' is not supported: %s", letter,
			 event->info.name, why);
}

int pmui_modifiers_apply(struct pmui_event *event, const char *letters)
{
	bool guest = strchr(letters, 'G'), host = strchr(letters, 'H');

	event->levels |= (strpbrk(letters, "uU") ? PMU_LEVEL_USER : 0) |
			 (strpbrk(letters, "kK") ? PMU_LEVEL_KERNEL : 0);
	if (strchr(letters, 'h') && !(event->levels & PMU_LEVEL_KERNEL))
		return refuse(event, 'h', "the hypervisor is counted with the kernel; use ':k'");
	if (guest != host)
		return refuse(event, guest ? 'G' : 'H',
			      "a host and its guests are counted together; drop it");
	if (strchr(letters, 'I'))
		return refuse(event, 'I', "the idle task cannot be left out; drop it");
	if (strpbrk(letters, "De"))
		return refuse(event, *strpbrk(letters, "De"),
			      "the plan shares out the counters; drop it, and use --multi-pass "
			      "if events must not take turns");
	return 0;
}

static int take_label(struct pmui_event *event, const char *label, struct pmui_topology *topology)
{
	size_t len = strlen(label);
	const char *copy;

	if (len >= 2 && strchr("'\"", *label) && label[len - 1] == *label) {
		label++;
		len -= 2;
	}
	if (!len)
		return pmui_fail(-EINVAL, "the name= in '%s' is empty", event->info.name);
	copy = pmui_topology_keep(topology, label, len);
	if (!copy)
		return pmui_fail_memory();
	event->info.name = copy;
	return 0;
}

static bool is_for_sampling(const char *term)
{
	for (size_t i = 0; i < ARRAY_SIZE(sampling_terms); i++)
		if (!strncasecmp(term, sampling_terms[i], strlen(sampling_terms[i])))
			return true;
	return false;
}

/* The first slash of the "/.../" that @name ends with; or NULL. */
static char *find_terms(char *name)
{
	size_t len = strlen(name);

	return len && name[len - 1] == '/' ? memrchr(name, '/', len - 1) : NULL;
}

int pmui_modifiers_take_terms(struct pmui_event *event, char *name, struct pmui_topology *topology)
{
	char copy[PMUI_MAX_NAME + 1], *rest = copy, *start = find_terms(name), *end = start, *term;
	int err = 0;

	if (!start || !strchr(start, '='))
		return 0;
	snprintf(copy, sizeof(copy), "%.*s", (int)strlen(start) - 2, start + 1);
	while (!err && (term = strsep(&rest, ","))) {
		term += strspn(term, " \t");
		if (!strncasecmp(term, "name=", strlen("name=")))
			err = take_label(event, term + strlen("name="), topology);
		else if (!is_for_sampling(term))
			end += sprintf(end, "%c%s", end == start ? '/' : ',', term);
	}
	stpcpy(end, end == start ? "" : "/");
	return err;
}
