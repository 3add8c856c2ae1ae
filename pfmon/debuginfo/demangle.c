// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "debuginfo/demangle.h"

typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);

/* Loading libstdc++ takes a millisecond, which a program in C should not pay. */
static demangler *load_demangler(void)
{
	static demangler *function;
	static bool has_tried;

	if (!has_tried) {
		void *library = dlopen("libstdc++.so.6", RTLD_LAZY);

		function = library ? dlsym(library, "__cxa_demangle") : NULL;
		has_tried = true;
	}
	return function;
}

char *demangle(const char *symbol)
{
	const char *suffix = strchrnul(symbol, '@');
	g_autofree char *mangled = NULL, *name = NULL;
	int status;

	/* It would take "f" for the type float. */
	if (!g_str_has_prefix(symbol, "_Z") || !load_demangler())
		return NULL;
	mangled = g_strndup(symbol, suffix - symbol);
	name = load_demangler()(mangled, NULL, NULL, &status);
	return name ? g_strconcat(name, suffix, NULL) : NULL;
}
