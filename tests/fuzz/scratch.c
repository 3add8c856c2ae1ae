// SPDX-License-Identifier: MIT
#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "fuzz/fuzzer.h"

#define MAX_DEPTH 8

static char *directory;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return walk->level ? remove(path) : 0;
}

void scratch_clear(void)
{
	if (nftw(scratch_directory(), remove_entry, MAX_DEPTH, FTW_DEPTH | FTW_PHYS))
		err(1, "cannot empty %s", directory);
}

static void remove_directory(void)
{
	scratch_clear();
	rmdir(directory);
}

const char *scratch_directory(void)
{
	if (directory)
		return directory;
	directory = g_dir_make_tmp("pfmon-fuzz-XXXXXX", NULL);
	if (!directory || atexit(remove_directory))
		err(1, "cannot make a temporary directory");
	return directory;
}

void scratch_put(const char *name, const void *data, size_t size)
{
	g_autofree char *path = g_build_filename(scratch_directory(), name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	int fd = g_mkdir_with_parents(parent, 0700) ?: open(path, O_WRONLY | O_CREAT, 0600);

	/* To empty a file and write it again would make ext4 wait for the disk. */
	if (fd < 0 || write(fd, data, size) != (ssize_t)size || ftruncate(fd, (off_t)size))
		err(1, "cannot write %s", path);
	close(fd);
}
