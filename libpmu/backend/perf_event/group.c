// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/perf_event/group.h"
#include "backend/syscall.h"

#define MAX_READ_TRIES 1000
#define READ_RETRY_US  100

const struct perf_event_attr pmui_perf_dummy = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_DUMMY,
	.exclude_kernel = 1,
	.exclude_hv = 1,
};

static size_t values_size(size_t nr)
{
	return sizeof(struct pmui_perf_values) + nr * sizeof(uint64_t);
}

int pmui_perf_group_init(struct pmui_perf_group *group, const struct pmui_target *target,
			 size_t capacity)
{
	*group = (struct pmui_perf_group){
		.target = *target,
		.is_alone = capacity == 1,
		.fds = calloc(capacity, sizeof(*group->fds)),
		.latest = calloc(1, values_size(2 * capacity)),
	};
	return group->fds && group->latest ? 0 : -ENOMEM;
}

/* The leader goes last, or its members would become groups of their own and start counting. */
void pmui_perf_group_empty(struct pmui_perf_group *group)
{
	if (group->nr)
		memset(group->latest, 0, values_size(group->nr));
	while (group->nr)
		close(group->fds[--group->nr]);
	group->severed = false;
}

void pmui_perf_group_release(struct pmui_perf_group *group)
{
	pmui_perf_group_empty(group);
	free(group->latest);
	free(group->fds);
}

/* Only a leader is ever disabled, which stops its whole group at once. */
static int open_event(const struct perf_event_attr *event, const struct pmui_target *target,
		      int leader, bool is_alone)
{
	struct perf_event_attr attr = *event;
	pid_t pid = target->cpu < 0 || target->tid ? target->tid : -1;
	long fd;

	attr.size = sizeof(attr);
	attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			    (is_alone ? 0 : PERF_FORMAT_GROUP);
	attr.disabled = leader < 0;
	attr.enable_on_exec = leader < 0 && (target->flags & PMU_SESSION_START_ON_EXEC);
	attr.inherit = !!(target->flags & PMU_SESSION_INHERIT);

	if (target->cgroup)
		pid = target->cgroup->fd;
	fd = syscall(SYS_perf_event_open, &attr, pid, target->cpu, leader,
		     PERF_FLAG_FD_CLOEXEC | (target->cgroup ? PERF_FLAG_PID_CGROUP : 0));
	return fd < 0 ? -errno : (int)fd;
}

int pmui_perf_group_add(struct pmui_perf_group *group, const struct perf_event_attr *event)
{
	int fd = open_event(event, &group->target, group->nr ? group->fds[0] : -1, group->is_alone);

	if (fd < 0)
		return fd;
	if (!group->nr)
		group->tells_losses = event->read_format & PERF_FORMAT_LOST;
	group->fds[group->nr++] = fd;
	return 0;
}

int pmui_perf_open_own(const struct perf_event_attr *event, int cpu)
{
	return open_event(event, &(struct pmui_target){ .cpu = cpu, .tid = gettid() }, -1, true);
}

int pmui_perf_try_alone(const struct perf_event_attr *event, const struct pmui_target *target)
{
	int fd = open_event(event, target, -1, true);

	if (fd < 0)
		return fd;
	close(fd);
	return 0;
}

int pmui_perf_group_enable(const struct pmui_perf_group *group, bool enable)
{
	if (!group->nr)
		return 0;
	return (int)pmui_syscall(SYS_ioctl, group->fds[0],
				 enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* ECHILD lasts while a child that is starting or exiting has only part of its copy of the group. */
static int read_values(int fd, struct pmui_perf_values *values, size_t nr)
{
	for (int tries = 1;; tries++) {
		long len = pmui_syscall(SYS_read, fd, (long)values, (long)values_size(nr));

		if (len >= 0)
			return len ? 0 : -ENODATA;
		if (len != -ECHILD || tries == MAX_READ_TRIES)
			return (int)len;
		usleep(READ_RETRY_US);
	}
}

static int read_former_members(struct pmui_perf_group *group)
{
	union {
		struct pmui_perf_values member;
		char space[sizeof(struct pmui_perf_values) + 2 * sizeof(uint64_t)];
	} buffer;

	for (size_t i = 1; i < group->nr; i++) {
		int err = read_values(group->fds[i], &buffer.member, 2);

		if (err)
			return err;
		group->latest->values[i] = buffer.member.values[0];
	}
	return 0;
}

/* Each value is followed by its event's losses. */
static void take_out_losses(struct pmui_perf_group *group)
{
	uint64_t *values = group->latest->values;

	group->lost = group->is_alone ? values[0] : 0;
	for (size_t i = 0; !group->is_alone && i < group->latest->nr; i++) {
		group->lost += values[2 * i + 1];
		values[i] = values[2 * i];
	}
}

int pmui_perf_group_read(struct pmui_perf_group *group)
{
	int err;

	if (!group->nr)
		return 0;
	err = read_values(group->fds[0], group->latest, 2 * group->nr);
	if (err)
		return err;
	if (group->tells_losses)
		take_out_losses(group);
	if (group->is_alone) {
		group->latest->values[0] = group->latest->nr;
		group->latest->nr = 1;
	}
	group->severed = group->latest->nr < group->nr;
	return group->severed ? read_former_members(group) : 0;
}
