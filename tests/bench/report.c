// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "report.h"

double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void report(const char *work, double value, double peer, double target, bool relative)
{
	double judged = relative ? value / peer : value;

	printf("%-52s %8.0f ", work, value);
	if (isnan(peer))
		printf("%8s  ", "-");
	else
		printf("%8.0f  ", peer);
	printf(relative ? "%7.3f " : "%7.0f ", judged);
	if (isnan(target)) {
		printf("%7s\n", "-");
		return;
	}
	printf(relative ? "%7.2f" : "%7.0f", target);
	puts(judged <= target ? "  met" : "  MISSED");
}
