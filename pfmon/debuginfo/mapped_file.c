// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "debuginfo/elf/elf_file.h"
#include "debuginfo/mapped_file.h"

#define DELETED " (deleted)"

enum route {
	ROUTE_OWN_ROOT, /* the process's, which may be a container's */
	ROUTE_OUR_ROOT,
	ROUTE_PROGRAM, /* reaches a deleted program */
	ROUTE_MAPPING, /* reaches any deleted file, but takes privilege */
	NR_ROUTES,
};

static bool is_deleted(const struct mapped_code *code)
{
	return g_str_has_suffix(code->path, DELETED);
}

char *mapped_file_path(const struct mapped_code *code)
{
	return g_strndup(code->path, strlen(code->path) - (is_deleted(code) ? strlen(DELETED) : 0));
}

static char *path_by(enum route route, const struct mapped_code *code)
{
	switch (route) {
	case ROUTE_OWN_ROOT:
		return g_strdup_printf("/proc/%d/root%s", code->pid, code->path);
	case ROUTE_OUR_ROOT:
		return g_strdup(code->path);
	case ROUTE_PROGRAM:
		return g_strdup_printf("/proc/%d/exe", code->pid);
	default:
		return g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, code->pid,
				       code->start, code->start + code->length);
	}
}

/* A time that is yet to come tells of a file server's clock, not of a change. */
static bool is_since_mapping(const struct mapped_code *code, const struct timespec *time)
{
	uint64_t date_ns = time->tv_sec * NSEC_PER_SEC + time->tv_nsec;
	uint64_t age_ns = g_get_real_time() * UINT64_C(1000) - date_ns;

	return code->time_ns && age_ns < clock_now_ns() - code->time_ns;
}

static bool is_on_overlay(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) && system.f_type == OVERLAYFS_SUPER_MAGIC;
}

static bool is_mapped_file(const struct mapped_code *code, enum route route, int fd,
			   const struct stat *status)
{
	/* A file can be written over, and a new one often gets the inode that was just freed. */
	if (is_since_mapping(code, &status->st_mtim))
		return false;
	if (!code->inode)
		return route != ROUTE_PROGRAM;
	/* An overlay keeps the layer in the high bits, and after a copy-up has another number. */
	if ((uint32_t)status->st_ino == (uint32_t)code->inode)
		return true;
	return route == ROUTE_OWN_ROOT && is_on_overlay(fd) &&
	       !is_since_mapping(code, &status->st_ctim);
}

static int open_by(enum route route, const struct mapped_code *code, struct stat *status)
{
	g_autofree char *path = path_by(route, code);
	int fd = open_regular(path, status);

	if (fd < 0 || is_mapped_file(code, route, fd, status))
		return fd;
	close(fd);
	return -ESTALE;
}

int mapped_file_open(const struct mapped_code *code, struct stat *status)
{
	int err = -ENOENT;

	for (enum route route = 0; route < NR_ROUTES; route++) {
		int fd = open_by(route, code, status);

		if (fd >= 0)
			return fd;
		if (route == ROUTE_OUR_ROOT)
			err = fd;
	}
	return err;
}
