// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/message.h"
#include "base/strings.h"
#include "format/output.h"
#include "record/destination.h"

/* A recording holds command lines and addresses, perhaps the kernel's. */
#define PRIVATE 0600

static int take_copy(struct destination *destination, int fd)
{
	destination->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return destination->fd < 0 ? fail_errno("cannot write the recording") : 0;
}

int destination_adopt(struct destination *destination, int fd)
{
	return string_copy(&destination->name, "a temporary file") ?: take_copy(destination, fd);
}

/* Both may be /dev/null, and then there is nothing to keep apart. */
static bool is_standard_output(const char *name)
{
	struct stat named, standard;

	return !stat(name, &named) && !fstat(STDOUT_FILENO, &standard) &&
	       named.st_dev == standard.st_dev && named.st_ino == standard.st_ino &&
	       !S_ISCHR(named.st_mode);
}

static int take_standard_output(struct destination *destination)
{
	free(destination->name);
	if (string_copy(&destination->name, "standard output") ||
	    take_copy(destination, STDOUT_FILENO))
		return -EIO;
	if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return fail_errno("cannot keep the command's output out of the recording");
	return 0;
}

int destination_choose(struct destination *destination, const char *pattern, bool is_named_in_full)
{
	int err = is_named_in_full ? output_expand_name(&destination->name, pattern) :
				     output_expand_own_name(&destination->name, pattern);

	if (err)
		return err;
	if (!strcmp(pattern, "-") || is_standard_output(destination->name))
		return take_standard_output(destination);
	return 0;
}

static int create(const char *path)
{
	return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE);
}

/* A new file is empty for a moment, in which another pfmon must not take it. */
static bool claim(int fd)
{
	return !flock(fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
}

/* A pipe, a device, or an empty file such as mktemp leaves. */
static bool is_usable_as_it_is(int fd)
{
	struct stat file;

	if (!claim(fd) || fstat(fd, &file))
		return !fstat(fd, &file) && !S_ISREG(file.st_mode);
	if (!S_ISREG(file.st_mode))
		return true;
	return !file.st_size && file.st_uid == geteuid() && !fchmod(fd, PRIVATE);
}

/* The name is taken first, since not every file system can rename without replacing. */
static int keep(struct destination *destination, const char *path)
{
	g_autofree char *copy = NULL;
	int fd, err, number = 0;

	do {
		g_free(copy);
		copy = g_strdup_printf("%s.old.%d", path, ++number);
		fd = create(copy);
	} while (fd < 0 && errno == EEXIST);
	if (fd < 0)
		return -errno;
	close(fd);
	if (rename(path, copy)) {
		err = -errno;
		unlink(copy);
		return err == -ENOENT ? 0 : err;
	}
	g_free(destination->kept);
	destination->kept = g_steal_pointer(&copy);
	return 0;
}

static int replace(struct destination *destination, const char *path)
{
	for (;;) {
		int fd = create(path), err;

		if (fd >= 0 && claim(fd))
			return fd;
		if (fd < 0 && errno != EEXIST)
			return fail(-EIO, "cannot write to '%s': %m", destination->name);
		if (fd >= 0)
			close(fd);
		err = keep(destination, path);
		if (err)
			return fail(err, "cannot keep a copy of the earlier '%s': %s; use -o FILE",
				    destination->name, strerror(-err));
	}
}

static int open_by_name(struct destination *destination)
{
	const char *name = destination->name;
	int fd = open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	g_autofree char *path = NULL;

	if (fd < 0 && errno != ENOENT)
		return fail(-EIO, "cannot write to '%s': %m", name);
	if (fd >= 0 && is_usable_as_it_is(fd))
		return fd;
	if (fd >= 0)
		close(fd);
	/* A link goes on pointing at the latest recording. */
	if (g_file_test(name, G_FILE_TEST_IS_SYMLINK))
		path = realpath(name, NULL);
	path = path ?: g_strdup(name);
	fd = replace(destination, path);
	if (fd >= 0)
		destination->created = g_steal_pointer(&path);
	return fd;
}

/* The shell has made the file, with the user's usual mode. */
static void make_private(int fd)
{
	struct stat file;

	if (!fstat(fd, &file) && S_ISREG(file.st_mode))
		fchmod(fd, file.st_mode & PRIVATE);
}

int destination_open(struct destination *destination)
{
	if (destination->fd)
		make_private(destination->fd);
	else
		destination->fd = open_by_name(destination);
	if (destination->fd < 0)
		return destination->fd;
	if (isatty(destination->fd))
		return fail(-EINVAL, "a recording is not for a terminal; use -o FILE, or a pipe");
	return 0;
}

void destination_undo(struct destination *destination)
{
	if (!destination->created)
		return;
	if (!destination->kept)
		unlink(destination->created);
	else if (rename(destination->kept, destination->created))
		message("the earlier recording is now '%s'", destination->kept);
}

int destination_close(struct destination *destination)
{
	int fd = destination->fd;

	destination->fd = 0;
	if (fd > 0 && close(fd))
		return fail(-EIO, "cannot write the recording to %s: %m", destination->name);
	return 0;
}

void destination_free(struct destination *destination)
{
	destination_close(destination);
	free(destination->name);
	g_free(destination->created);
	g_free(destination->kept);
}
