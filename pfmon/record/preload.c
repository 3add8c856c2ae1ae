// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/message.h"
#include "record/preload.h"

#define SEPARATORS " :"

/* What is there already stays.  A runtime passes calls on to it, and a later option wins. */
static int prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable) ?: "";
	g_auto(GStrv) items = g_strsplit_set(old, SEPARATORS, -1);
	g_autofree char *new = g_strconcat(item, *old ? ":" : "", old, NULL);

	if (g_strv_contains((const char *const *)items, item))
		return 0;
	return setenv(variable, new, true) ? fail_no_memory() : 0;
}

/* LD_PRELOAD has no quoting, so such a path is spelled through a descriptor that stays open. */
static int prepend_by_descriptor(const char *path, const char *name)
{
	g_autofree char *directory = g_path_get_dirname(path), *alias = NULL;
	int fd = open(directory, O_PATH | O_CLOEXEC);

	if (fd < 0)
		return fail_errno("cannot open the directory of pfmon's runtimes");
	alias = g_strdup_printf("/proc/%d/fd/%d/%s", getpid(), fd, name);
	return prepend("LD_PRELOAD", alias);
}

int preload_add(const char *name)
{
	g_autofree char *path = installation_find(name);
	int err;

	if (!path)
		return -ENOENT;
	err = strpbrk(path, SEPARATORS "$") ? prepend_by_descriptor(path, name) :
					      prepend("LD_PRELOAD", path);
	/* AddressSanitizer otherwise refuses to start behind another library. */
	return err ?: prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

bool preload_is_runtime(const char *path)
{
	g_autofree char *directory = g_path_get_dirname(path);

	return g_str_has_suffix(directory, "/pfmon") && g_str_has_suffix(path, ".so");
}
