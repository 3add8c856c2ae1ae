// SPDX-License-Identifier: MIT
/* Runs a library's main(), having opened it as Python opens a module. */
#include <dlfcn.h>

int main(int argc, char **argv)
{
	int (*run)(void) = dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "main");

	return run();
}
