/* SPDX-License-Identifier: MIT */
/* The self-test's report, a line for each thing that it looked at. */
#ifndef PFMON_CHECKUP_FINDINGS_H
#define PFMON_CHECKUP_FINDINGS_H

#include <stdio.h>

enum verdict {
	VERDICT_OK,
	VERDICT_NOTE,  /* it limits what can be counted; the line has the fix */
	VERDICT_WRONG, /* a count that claims to be exact is not */
};

struct findings {
	FILE *out;
	unsigned int nr_counts; /* the known counts that could be made */
	unsigned int nr_wrong;
};

void findings_add(struct findings *findings, enum verdict verdict, const char *topic,
		  const char *format, ...) __attribute__((format(printf, 4, 5)));

#endif /* PFMON_CHECKUP_FINDINGS_H */
