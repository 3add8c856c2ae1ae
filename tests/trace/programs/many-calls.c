// SPDX-License-Identifier: MIT
/* many-calls N [peaks]: calls a tiny function, and may print its own and its parent's peak memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long leaf(long n);

static volatile long total;

/* uftrace patches nothing that is shorter than a call. */
__attribute__((noinline)) long leaf(long n)
{
	long square = n * n;

	__asm__ volatile("" : "+r"(square));
	return (square ^ n >> 3) + 12345;
}

static void print_peak(pid_t pid)
{
	char text[256];
	FILE *status;

	snprintf(text, sizeof(text), "/proc/%d/status", pid);
	status = fopen(text, "r");
	if (!status)
		exit(1);
	while (fgets(text, sizeof(text), status))
		if (!strncmp(text, "VmHWM:", 6))
			fputs(text, stdout);
	fclose(status);
}

int main(int argc, char **argv)
{
	long nr_calls = argc > 1 ? atol(argv[1]) : 0;

	for (long i = 0; i < nr_calls; i++)
		total += leaf(i);
	if (argc > 2) {
		print_peak(getpid());
		print_peak(getppid());
	}
	return 0;
}
