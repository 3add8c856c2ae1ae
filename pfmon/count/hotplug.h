/* SPDX-License-Identifier: MIT */
/* The kernel's notices of CPUs that come online. */
#ifndef PFMON_COUNT_HOTPLUG_H
#define PFMON_COUNT_HOTPLUG_H

#include <stdbool.h>

/* A descriptor to wait on, or -1 where there are no notices, as in some containers. */
int hotplug_listen(void);

/* Takes one notice, which may be of any device. */
bool hotplug_cpu_came_online(int fd);

#endif /* PFMON_COUNT_HOTPLUG_H */
