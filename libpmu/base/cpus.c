// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpus.h"
#include "base/error.h"

#define BLANKS " \t\r\n"

static bool parse_number(const char **text, unsigned long *number)
{
	char *end;

	*text += strspn(*text, BLANKS);
	if (!isdigit((unsigned char)**text))
		return false;
	*number = strtoul(*text, &end, 10);
	*text = end + strspn(end, BLANKS);
	return true;
}

static bool parse_range(const char **text, unsigned long *first, unsigned long *last)
{
	if (!parse_number(text, first))
		return false;
	*last = *first;
	if (**text != '-')
		return true;
	++*text;
	return parse_number(text, last) && *first <= *last;
}

int pmui_cpus_parse(struct pmui_cpus *cpus, const char *list)
{
	const char *text = list;
	unsigned long first, last;

	memset(cpus, 0, sizeof(*cpus));
	while (*(text += strspn(text, "," BLANKS))) {
		if (!parse_range(&text, &first, &last))
			return pmui_fail(-EINVAL,
					 "malformed CPU list '%.200s'; "
					 "give numbers and rising ranges, such as 0,2-3",
					 list);
		if (last >= PMUI_MAX_CPUS)
			return pmui_fail(-ENXIO, "CPU %lu does not exist", last);
		while (first <= last)
			CPU_SET_S(first++, sizeof(cpus->set), cpus->set);
	}
	return 0;
}

int pmui_cpus_next(const struct pmui_cpus *cpus, int cpu)
{
	for (; cpu < PMUI_MAX_CPUS; cpu++)
		if (pmui_cpus_has(cpus, cpu))
			return cpu;
	return -1;
}

char *pmui_cpus_format(const struct pmui_cpus *cpus)
{
	char *list = calloc(pmui_cpus_count(cpus) + 1, sizeof("8191,"));
	char *end = list;

	if (!list)
		return NULL;
	pmui_cpus_for_each(cpu, cpus) {
		if (!cpu || !pmui_cpus_has(cpus, cpu - 1))
			end += sprintf(end, "%s%d", end == list ? "" : ",", cpu);
		else if (!pmui_cpus_has(cpus, cpu + 1))
			end += sprintf(end, "-%d", cpu);
	}
	return list;
}
