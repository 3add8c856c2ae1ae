// SPDX-License-Identifier: MIT
// A small model whose trace is known.  Its argument adds a crash, a thread, a child or a wait.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

struct Part {
	char room[40];
	Part()
	{
	}
};

struct System {
	const char *name;
	System(const char *name) : name(name)
	{
	}
	virtual int setup(int size);
};

struct Group : System {
	Group(const char *name) : System(name)
	{
	}
};

int System::setup(int size)
{
	new Part;
	return size + 1;
}

void *kept;

void *scratch(void *)
{
	free(malloc(1000));
	return kept = malloc(24);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	Group top("top"), aero("aero");
	pthread_t thread;

	top.setup(1);
	aero.setup(2);
	aero.setup(3);
	if (!strcmp(mode, "crash"))
		raise(SIGSEGV);
	if (!strcmp(mode, "wait"))
		getchar();
	if (!strcmp(mode, "thread") && !pthread_create(&thread, NULL, scratch, NULL))
		pthread_join(thread, NULL);
	if (!strcmp(mode, "child") && !fork())
		_exit(!scratch(NULL));
	wait(NULL);
	scratch(NULL);
	puts("done");
	return 3;
}
