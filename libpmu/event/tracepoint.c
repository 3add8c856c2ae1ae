// SPDX-License-Identifier: MIT
/* The kernel's tracepoints, "SUBSYSTEM:NAME", whose numbers are in tracefs. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "base/array.h"
#include "base/error.h"
#include "base/file.h"
#include "event/list.h"
#include "event/source.h"
#include "event/suggest.h"

#define ROOT_SIZE (PATH_MAX / 2)

/* Without tracefs, only these tell a tracepoint from libpfm4's EVENT:UMASK. */
static const char *const usual_subsystems[] = {
	"block", "exceptions", "ext4",	 "filemap", "ftrace",	"irq",	     "kmem",
	"kvm",	 "net",	       "power",	 "rcu",	    "sched",	"signal",    "raw_syscalls",
	"task",	 "tcp",	       "vmscan", "timer",   "syscalls", "workqueue", "writeback",
};

static int check_root(const char *root)
{
	char events[PATH_MAX];

	snprintf(events, sizeof(events), "%s/events", root);
	/* Unlike access(), this goes by the process's capabilities too. */
	return faccessat(AT_FDCWD, events, X_OK, AT_EACCESS) ? -errno : 0;
}

static int find_mounted(char *root)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char line[PATH_MAX];
	struct mntent mount;
	int err = -ENOENT;

	if (!mounts)
		return errno == ENOMEM ? -ENOMEM : err;
	while (err && getmntent_r(mounts, &mount, line, sizeof(line))) {
		if (strcmp(mount.mnt_type, "tracefs") != 0)
			continue;
		snprintf(root, ROOT_SIZE, "%s", mount.mnt_dir);
		err = check_root(root);
	}
	endmntent(mounts);
	return err;
}

static int find_root(const struct pmui_topology *topology, char *root)
{
	int err;

	snprintf(root, ROOT_SIZE, "%s/kernel/tracing", topology->sysfs);
	err = check_root(root);
	return err == -ENOENT && !strcmp(topology->sysfs, PMUI_SYSFS) ? find_mounted(root) : err;
}

static int fail_tracefs(int err, const char *root)
{
	if (err == -ENOENT)
		return pmui_fail(-EOPNOTSUPP,
				 "tracefs, which names the tracepoints, is not mounted; "
				 "run 'mount -t tracefs nodev /sys/kernel/tracing' as root");
	if (err == -EACCES || err == -EPERM)
		return pmui_fail(-EACCES,
				 "you may not read tracefs, which names the tracepoints; run as "
				 "root, or have root run 'mount -o remount,mode=750,gid=%u %.200s'",
				 getgid(), root);
	return pmui_fail_system(err, "read tracefs");
}

static bool has_the_form(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon && colon != name && colon[1] && !strchr(colon + 1, ':') &&
	       !strpbrk(name, "./=");
}

static bool is_in(const char *name, const char *subsystem)
{
	return !strncasecmp(name, subsystem, strlen(subsystem)) && name[strlen(subsystem)] == ':';
}

static bool is_in_usual_subsystem(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(usual_subsystems); i++)
		if (is_in(name, usual_subsystems[i]))
			return true;
	return false;
}

int pmui_tracepoint_check_tracefs(const char *name, const struct pmui_topology *topology)
{
	char root[ROOT_SIZE];
	int err = has_the_form(name) ? find_root(topology, root) : 0;

	return err ? fail_tracefs(err, root) : 0;
}

/* Appends to @path its entry that is called @name, in any letter case.  Sets no message. */
static int descend(char *path, const char *name)
{
	size_t len = strlen(path);
	const struct dirent *entry;
	DIR *dir;

	if (pmui_file_exists(path, name)) {
		snprintf(path + len, PATH_MAX - len, "/%s", name);
		return 0;
	}
	dir = opendir(path);
	if (!dir)
		return errno == ENOMEM ? -ENOMEM : -ENOENT;
	while ((entry = readdir(dir)) && strcasecmp(entry->d_name, name) != 0)
		;
	if (entry)
		snprintf(path + len, PATH_MAX - len, "/%s", entry->d_name);
	closedir(dir);
	return path[len] ? 0 : -ENOENT;
}

void pmui_tracepoint_encode(struct pmui_event *event, uint64_t id)
{
	event->traits = PMUI_TRAIT_KERNEL_ONLY;
	event->info.source = "tracepoint";
	event->encodings[0] = (struct pmui_encoding){
		.valid = true,
		.perf_type = PERF_TYPE_TRACEPOINT,
		.config = { id },
	};
}

static int refuse(struct pmui_event *event, int err)
{
	pmui_tracepoint_encode(event, 0);
	event->encodings[0].valid = false;
	return err;
}

static int look_up(struct pmui_event *event, const char *name, const char *root,
		   struct pmui_topology *topology)
{
	char path[PATH_MAX], subsystem[PMUI_MAX_NAME + 1];
	int id, err;

	snprintf(path, sizeof(path), "%s/events", root);
	snprintf(subsystem, sizeof(subsystem), "%.*s", (int)strcspn(name, ":"), name);
	err = descend(path, subsystem);
	if (err)
		return err == -ENOMEM ? pmui_fail_memory() : PMUI_NOT_MINE;
	if (strpbrk(name, "*?"))
		return pmui_fail(-EINVAL, "'%s' is a pattern; name each event: 'pfmon -l^%s:'",
				 name, subsystem);
	err = descend(path, strchr(name, ':') + 1) ?: pmui_file_read_int(path, "id", &id);
	/* A subsystem can share its name with an event of libpfm4's, as "dev" does. */
	if (err == -ENOENT || err == -ENOTDIR)
		return is_in_usual_subsystem(name) ? pmui_fail_unknown_tracepoint(name, topology) :
						     PMUI_NOT_MINE;
	if (err)
		return refuse(event, fail_tracefs(err, root));
	if (is_in(name, "ftrace"))
		return refuse(event, pmui_fail(-EOPNOTSUPP, "it is one of ftrace's own records, "
							    "and not a tracepoint"));
	pmui_tracepoint_encode(event, id);
	/* These fire with the caller's registers, so no level filters them. */
	if (is_in(name, "syscalls"))
		event->traits = PMUI_TRAIT_CLOCK;
	return 0;
}

static int tracepoint_resolve(struct pmui_event *event, const char *name,
			      struct pmui_topology *topology)
{
	char root[ROOT_SIZE];
	int err;

	/* A model's names come by the thousand, and are not worth a search of tracefs. */
	if (!has_the_form(name) || (topology->pretended && !is_in_usual_subsystem(name)))
		return PMUI_NOT_MINE;
	err = find_root(topology, root);
	if (!err)
		return look_up(event, name, root, topology);
	if (err == -ENOMEM)
		return pmui_fail_memory();
	return is_in_usual_subsystem(name) ? refuse(event, fail_tracefs(err, root)) : PMUI_NOT_MINE;
}

/* That file leaves out ftrace's own records. */
int pmui_event_walk_tracepoints(const struct pmui_topology *topology,
				const struct pmui_name_visitor *visitor)
{
	char root[ROOT_SIZE], path[PATH_MAX], name[PMUI_MAX_NAME + 2];
	FILE *file;
	int ret = find_root(topology, root);

	if (ret)
		return ret == -ENOMEM ? pmui_fail_memory() : 0;
	snprintf(path, sizeof(path), "%s/available_events", root);
	file = fopen(path, "re");
	if (!file)
		return errno == ENOENT || errno == EACCES || errno == EPERM ?
			       0 :
			       pmui_fail_system(-errno, "list the tracepoints");
	while (!ret && fgets(name, sizeof(name), file)) {
		*strchrnul(name, '\n') = '\0';
		ret = visitor->visit(name, visitor->data);
	}
	fclose(file);
	return ret;
}

const struct pmui_source pmui_tracepoint_source = {
	.resolve = tracepoint_resolve,
};
