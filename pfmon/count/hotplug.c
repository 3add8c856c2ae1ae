// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/netlink.h>

#include "count/hotplug.h"

#define KERNEL_GROUP 1
#define CPU_ONLINE   "online@/devices/system/cpu/"

int hotplug_listen(void)
{
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = KERNEL_GROUP };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
			NETLINK_KOBJECT_UEVENT);

	if (fd >= 0 && bind(fd, (const struct sockaddr *)&address, sizeof(address))) {
		close(fd);
		return -1;
	}
	return fd;
}

bool hotplug_cpu_came_online(int fd)
{
	char start[sizeof(CPU_ONLINE)] = "";

	/* If notices were dropped, one of them may have been that. */
	if (recv(fd, start, sizeof(start) - 1, 0) < 0)
		return errno == ENOBUFS;
	return !strcmp(start, CPU_ONLINE);
}
