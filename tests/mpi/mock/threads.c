// SPDX-License-Identifier: MIT
/* Has a runtime write from threads and a child.  Fails if errno changes or a ring is left. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*problem)(const char *text);

static void *say(void *text)
{
	errno = EDOM;
	problem(text);
	if (errno != EDOM)
		abort();
	return NULL;
}

static int has_ring(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[512];
	int found = 0;

	while (fgets(line, sizeof(line), maps))
		found |= !!strstr(line, "pfmon-ring");
	fclose(maps);
	return found;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int status;

	problem = dlsym(dlopen(argv[1], RTLD_NOW), "pfmon_problem");
	pthread_create(&thread, NULL, say, "from a thread");
	pthread_join(thread, NULL);
	if (has_ring())
		return 1;
	say("from the parent");
	if (!fork()) {
		say("from the child");
		_exit(0);
	}
	wait(&status);
	say("from the parent again");
	return !!status;
}
